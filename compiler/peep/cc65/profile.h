// What we know of the code that cc65 writes, and of its runtime library. All of it is trusted, and
// the tests hold it against the installed library.
#pragma once

#include <span>

#include "compiler/peep/reading/listing.h"

namespace xcc::peep {

// A variable of the runtime in page zero.
struct Area {
  std::string_view name;
  uint32_t size = 0;
  bool is_temporary = true;  // a C function neither needs it nor keeps it
};

// These come first in the symbols of lifted code. `ptr4` and `tmp4` are left out, since they
// carry the arguments of wrapped calls.
inline constexpr Area kAreas[] = {
    {"sp", 2, false}, {"regbank", 6, false}, {"sreg", 2}, {"regsave", 4}, {"ptr1", 2},
    {"ptr2", 2},      {"ptr3", 2},           {"tmp1", 1}, {"tmp2", 1},    {"tmp3", 1}};
inline constexpr SymbolId kStackPointer{0};

SymbolId area_named(std::string_view name);

// From words such as "a x c sreg ptr1+1". The name of an area stands for all its bytes.
std::vector<mir::Location> locations_in(std::string_view words);

// Besides these, a routine may read and write any memory but the temporaries.
struct Routines {
  std::string_view names, reads, changes;
};
std::span<const Routines> runtime_routines();

inline constexpr std::string_view kEverything =
    "a x y c z n v sreg regsave ptr1 ptr2 ptr3 tmp1 tmp2 tmp3";
inline constexpr std::string_view kArguments = "a x y sreg", kResult = "a x sreg";

// Code that does exactly what a routine does, for the checker. Empty for most routines.
std::string model_of(std::string_view routine);

// Sets `is_cc65` and `has_known_runtime`.
void choose_profile(Listing& listing, const Dialect& dialect);

}  // namespace xcc::peep
