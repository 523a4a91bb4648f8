#include "fuzz/oracles/avr.h"

#include "semantics/support/files.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {

std::optional<std::string> output_on_avr(const std::string& source) {
  const Workspace workspace;
  write_file(workspace.path_of("program.c"), source);
  if (!workspace
           .run("avr-gcc",
                "-mmcu=atmega1284p -O0 -w -funsigned-char -fwrapv program.c -o program.elf")
           .succeeded) {
    return std::nullopt;
  }
  // simavr decorates each line from the serial port, so pick out the checksum.
  constexpr size_t kChecksumSize = sizeof "=01234567" - 1;
  const auto [succeeded, log] = workspace.run("simavr", "-m atmega1284p -f 16000000 program.elf");
  const size_t start = log.rfind('=');
  if (!succeeded || start == std::string::npos) return std::nullopt;
  return log.substr(start, kChecksumSize) + "\n";
}

}  // namespace xcc::fuzz
