// An oracle that shares nothing with xcc: avr-gcc has our data model, and simavr runs its code.
#pragma once

#include <optional>
#include <string>

#include "semantics/ir/interpreter.h"

namespace xcc::fuzz {

bool is_avr_installed();

struct AvrVerdict {
  bool has_run = false;  // false if it does not compile or finish, or its levels disagree
  std::optional<std::string> difference;
};

// Compares the status, and what the program prints with putchar.
AvrVerdict compare_with_avr(const std::string& source, const ir::Execution& expected);

}  // namespace xcc::fuzz
