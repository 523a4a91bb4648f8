#include "fuzz/oracles/avr.h"

#include <fmt/core.h>

#include <algorithm>

#include "fuzz/oracles/builder.h"
#include "fuzz/support/words.h"
#include "semantics/support/files.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {

// Sends each byte of output, and last the status, as a line "=XX" on the serial port. simavr ends
// when the processor sleeps with interrupts off.
static constexpr const char* kHarness = R"(
#include <stdio.h>
#undef main
#undef putchar
static void avr_send(char c) {
  *(volatile char *)0xC1 = 8;
  while (!(*(volatile char *)0xC0 & 32)) {}
  *(volatile char *)0xC6 = c;
}
int putchar(int c) {
  avr_send('=');
  avr_send("0123456789ABCDEF"[c >> 4 & 15]);
  avr_send("0123456789ABCDEF"[c & 15]);
  avr_send('\n');
  return c;
}
static int avr_put(char c, FILE *stream) { return putchar(c), 0; }
int program_main(void);
int main(void) {
  static FILE stream = FDEV_SETUP_STREAM(avr_put, 0, _FDEV_SETUP_WRITE);
  stdout = &stream;
  putchar(program_main());
  __asm__ volatile("cli\n sleep");
}
)";

static std::optional<std::string> run_on_avr(const Case& program, const char* level) {
  constexpr unsigned kSecondsToRun = 10;
  const Workspace workspace;
  write_file(workspace.path_of("program.c"), program.text);
  write_file(workspace.path_of("harness.c"), kHarness);
  // The errors keep a reduction from ending at a program whose meaning C leaves open.
  Flags command = words_of(
      "avr-gcc -mmcu=atmega1284p -pipe -funsigned-char -fwrapv -fno-strict-aliasing -fno-builtin"
      " -Werror=sequence-point -Werror=return-type -Dmain=program_main -D__zeropage="
      " program.c harness.c -o program.elf");
  command.emplace_back(level);
  std::ranges::copy(flags_for_gcc(program), std::back_inserter(command));
  if (!workspace.run(command).succeeded) return std::nullopt;
  const auto [succeeded, log] =
      workspace.run(words_of("simavr -m atmega1284p -f 16000000 program.elf"), kSecondsToRun);
  std::string bytes;
  for (size_t at = 0; succeeded && (at = log.find('=', at)) != std::string::npos;)
    bytes += static_cast<char>(std::strtol(log.substr(++at, 2).c_str(), nullptr, 16));
  return bytes.empty() ? std::nullopt : std::optional(bytes);
}

bool is_avr_installed() { return find_tool("avr-gcc") && find_tool("simavr"); }

AvrVerdict compare_with_avr(const Case& program, const ir::Execution& expected) {
  std::optional<std::string> theirs = run_on_avr(program, "-O0");
  if (theirs == expected.output + static_cast<char>(expected.status)) return {.has_run = true};
  if (!theirs || theirs != run_on_avr(program, "-O1")) return {};
  const auto status = static_cast<uint8_t>(theirs->back());
  theirs->pop_back();
  return {true, fmt::format("built by avr-gcc it prints {} and returns {}, but its IR prints {} "
                            "and returns {}",
                            quoted_bytes(*theirs), status, quoted_bytes(expected.output),
                            expected.status)};
}

}  // namespace xcc::fuzz
