#pragma once

#include <map>
#include <string_view>

namespace xcc {

// The files under compiler/runtime and compiler/targets, by paths such as "targets/atari.toml".
// They are built into the tools, so that those run from anywhere.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace xcc
