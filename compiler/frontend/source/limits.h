// Input past one of these limits is refused. docs/language.md states them.
#pragma once

#include <cstddef>

namespace xcc::c {

inline constexpr size_t kMaxErrors = 20;
inline constexpr size_t kMaxIncludeDepth = 200;
inline constexpr size_t kMaxIncludes = 20'000;
inline constexpr size_t kMaxSourceBytes = size_t{32} << 20;
// Those read from files, and apart from them those that macros copy or make.
inline constexpr size_t kMaxTokens = 4'000'000;
inline constexpr size_t kMaxNesting = 1024;
inline constexpr size_t kMaxExpressionDepth = 4096;
inline constexpr size_t kMaxTypeComplexity = 4096;
inline constexpr size_t kMaxObjectSize = 0xF000;  // as far as `ir::index_limit` lets an index reach

}  // namespace xcc::c
