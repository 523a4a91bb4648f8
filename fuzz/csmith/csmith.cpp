#include "fuzz/csmith/csmith.h"

#include <fmt/core.h>

#include "semantics/support/files.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {

static constexpr std::string_view kProfile =
    "--no-argc --no-hash-value-printf --no-packed-struct --max-funcs 4 --max-block-depth 3 "
    "--max-array-dim 2 --max-array-len-per-dim 4";

static constexpr std::string_view kInclude = "#include \"csmith.h\"\n";
static constexpr const char* kHeader =
#include <csmith_header.inc>
    ;

std::optional<std::string> generate_with_csmith(uint64_t seed) {
  const Workspace workspace;
  // Without this file Csmith silently generates for the host.
  write_file(workspace.path_of("platform.info"), "integer size = 2\npointer size = 2\n");
  const std::string_view narrow = seed % 2 == 0 ? "--no-longlong --no-math64" : "";
  auto [succeeded, source] =
      workspace.run("csmith", fmt::format("--seed {} {} {}", seed, kProfile, narrow));
  const size_t include = source.find(kInclude);
  if (!succeeded || include == std::string::npos) return std::nullopt;
  return source.replace(include, kInclude.size(), kHeader);
}

}  // namespace xcc::fuzz
