// The first contents of a scalar, byte by byte, so that it can hold half of an address.
#pragma once

#include "compiler/frontend/ast/ast.h"

namespace xcc::c {

// A number, or one half of an address.
struct StaticByte {
  StaticValue value;
  bool is_high = false;
};

// Whether they are the two halves of one address.
bool make_address(const StaticByte& low, const StaticByte& high);

// Lowest first, if the linker can work them all out. The item must have a value.
std::optional<std::vector<StaticByte>> static_bytes(const InitialItem& item);

// Whether it can be part of an object's first contents.
bool is_static(const InitialItem& item);

}  // namespace xcc::c
