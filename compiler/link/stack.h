#pragma once

#include <optional>

#include "compiler/link/storage.h"

namespace xcc::linker {

// The most hardware stack that a run can use, or nothing if calls form a cycle. Throws DoesNotFit
// if some chain of calls needs more than the target has even without going round a cycle.
std::optional<uint32_t> measure_stack(const mir::Program& program, const Survey& survey,
                                      const Storage& storage, const Target& target);

}  // namespace xcc::linker
