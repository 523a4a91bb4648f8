#include "fuzz/csmith/csmith.h"

#include <fmt/core.h>

#include <array>

#include "fuzz/support/dice.h"
#include "fuzz/support/words.h"
#include "semantics/support/files.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {

static constexpr std::string_view kInclude = "#include \"csmith.h\"\n";
static constexpr std::string_view kHeader =
#include <csmith_header.inc>
    ;

// Leaving a feature out makes the others denser.
static constexpr std::array kOmissions{
    "--no-arrays",           "--no-bitfields", "--no-comma-operators",
    "--no-consts",           "--no-divs",      "--no-muls",
    "--no-embedded-assigns", "--no-jumps",     "--no-pointers",
    "--no-structs",          "--no-unions",    "--no-volatiles",
    "--no-volatile-pointers"};

static std::string options_of(uint64_t seed) {
  Dice dice(seed);
  std::string options = "--concise --no-argc --no-hash-value-printf --no-packed-struct";
  const auto add_limit = [&](std::string_view name, size_t least, size_t most) {
    options += fmt::format(" --max-{} {}", name, least + dice.below(most - least + 1));
  };
  add_limit("funcs", 2, 4);
  add_limit("block-depth", 2, 3);
  add_limit("expr-complexity", 4, 10);
  add_limit("array-dim", 1, 2);
  add_limit("array-len-per-dim", 3, 6);
  add_limit("struct-fields", 3, 8);
  if (!dice.one_in(4)) options += " --no-longlong --no-math64";
  for (const char* omission : kOmissions) {
    if (dice.one_in(6)) options += fmt::format(" {}", omission);
  }
  return options;
}

// Without the functions of safe_math.h that the program does not call, which are most of the text.
static std::string header_for(const std::string& program) {
  constexpr std::string_view kStart = "\nSTATIC ", kName = "FUNC_NAME(";
  size_t start = kHeader.find(kStart);
  std::string header(kHeader.substr(0, start));
  for (size_t end = 0; start != kHeader.npos; start = kHeader.find(kStart, end)) {
    end = kHeader.find("\n}", start) + 2;
    const std::string_view function = kHeader.substr(start, end - start);
    const std::string_view name = function.substr(function.find(kName) + kName.size());
    if (program.find(name.substr(0, name.find(')'))) != std::string::npos) header += function;
  }
  return header + "\n#endif\n";
}

std::optional<std::string> generate_with_csmith(uint64_t seed) {
  const Workspace workspace;
  // Without this file Csmith silently generates for the host.
  write_file(workspace.path_of("platform.info"), "integer size = 2\npointer size = 2\n");
  auto [succeeded, source] =
      workspace.run(words_of(fmt::format("csmith --seed {} {}", seed, options_of(seed))));
  const size_t include = source.find(kInclude);
  if (!succeeded || include == std::string::npos) return std::nullopt;
  return source.replace(include, kInclude.size(), header_for(source));
}

}  // namespace xcc::fuzz
