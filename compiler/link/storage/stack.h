// How much of the hardware stack a program can use.
#pragma once

#include <optional>
#include <string>

#include "compiler/link/storage/storage.h"

namespace xcc::linker {

inline constexpr int kReturnAddress = 2;  // in bytes

struct StackUse {
  std::optional<uint32_t> bytes;  // the most that a run can use, or nothing if calls form a cycle
  HandlerStacks by_handlers;
  std::string deepest_calls;  // outside the handlers, as "main -> f -> g"
};

// Throws DoesNotFit if the calls need more than the target has even without going round a cycle.
StackUse measure_stack(const mir::Program& program, const Survey& survey, const Storage& storage,
                       const Target& target);

}  // namespace xcc::linker
