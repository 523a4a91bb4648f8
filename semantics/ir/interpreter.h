// Runs a whole IR program on machine integers, and stops where its behaviour is undefined.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "semantics/image/ports.h"
#include "semantics/ir/ir.h"

namespace xcc::ir {

// A byte of an object or, with no object, an absolute address.
struct Location {
  SymbolId object;
  uint16_t offset = 0;
  bool operator==(const Location&) const = default;
};

// One byte of a volatile load or store.
struct VolatileAccess {
  enum class Content : uint8_t {
    data,          // `value`
    pointer_low,   // the low byte of the address of `points_to`, wherever that is placed
    pointer_high,  // and its high byte
    unspecified,   // uninitialised, or a stray part of an address
  };

  Location place;
  bool is_write = false;
  uint8_t value = 0;
  Content content = Content::data;
  Location points_to;
  bool operator==(const VolatileAccess&) const = default;
};

struct Execution {
  enum class End : uint8_t {
    exited,
    undefined,
    step_limit,
    out_of_memory,
    opaque,  // it reached an asm block, or a symbol that the module does not define
  };

  End end = End::exited;
  uint8_t status = 0;
  std::string reason;  // why it did not exit, after "FILE:LINE: " where that is known
  std::string output;
  std::vector<VolatileAccess> trace;
  // Uninitialised bits decided a branch, an address, the output or the status.
  bool used_uninitialised = false;
  uint64_t steps = 0;
};

// What a program cannot count on.
struct Surroundings {
  uint8_t unset_byte = kUnsetByte;  // what locals start with
  // Just before the volatile read with this place in the trace, these bits of its byte flip.
  size_t disturbed_access = SIZE_MAX;
  uint8_t disturbance = 0;
};

// Runs a checked module from its entry, whose arguments are zero and whose result is the status.
// It knows the simulator's ports, `__xcc_putchar(i8)` and `__xcc_exit(i16)`. `__xcc_getchar()`
// finds no input.
Execution interpret(const Module& module, uint64_t step_limit = 100'000'000,
                    const Surroundings& surroundings = {});

}  // namespace xcc::ir
