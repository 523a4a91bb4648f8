// The files that ship inside the tools.
#pragma once

#include <map>
#include <string_view>

namespace xcc {

// The files under compiler/runtime and compiler/targets, by paths such as "targets/atari.toml".
// They are built into the tools, so that those run from anywhere.
const std::map<std::string_view, std::string_view>& embedded_files();

// How messages and debug information begin the path of one of xcc's own headers or sources.
inline constexpr std::string_view kOwnFolder = "<xcc>/";

}  // namespace xcc
