// The limits on an assembly file, which docs/assembly.md states.
#pragma once

#include <cstddef>

namespace xcc::ca65 {

// Of brackets, scopes, macros, includes, and names that wait for one another.
inline constexpr unsigned kMaxNesting = 256;
// The tokens and characters that macros, `.repeat` and `.include` may produce.
inline constexpr size_t kMaxExpansion = size_t{1} << 23;
inline constexpr size_t kMaxSegmentSize = 0xFFFF;
inline constexpr size_t kMaxErrors = 20;

}  // namespace xcc::ca65
