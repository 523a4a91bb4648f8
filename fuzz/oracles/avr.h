// An oracle that shares nothing with xcc: avr-gcc has our data model, and simavr runs its code.
#pragma once

#include <optional>
#include <string>

#include "fuzz/oracles/case.h"
#include "semantics/ir/interpreter.h"

namespace xcc::fuzz {

bool is_avr_installed();

struct AvrVerdict {
  bool has_run = false;  // false if it does not compile or finish, or its levels disagree
  std::optional<std::string> difference;
};

// Compares the status and the output.
AvrVerdict compare_with_avr(const Case& program, const ir::Execution& expected);

}  // namespace xcc::fuzz
