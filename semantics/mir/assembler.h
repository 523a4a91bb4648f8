// Reads the text of an `__asm` block: what stands between its braces, with its line breaks.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/mir/mir.h"
#include "semantics/support/error.h"

namespace xcc::mir {

// The message leaves out the place, which counts from line 1, column 1 of the block's text.
struct AsmError : InputError {
  AsmError(const std::string& message, unsigned at_line, unsigned at_column)
      : InputError(message), line(at_line), column(at_column) {}
  unsigned line, column;
};

// A name that a block uses and that is not one of its labels, and where it first does so.
struct OutsideName {
  std::string name;
  unsigned line = 0, column = 0;
  bool is_bare_immediate = false;  // written somewhere as `#<name` or `#>name`, without `&`
};

// The 16-bit value of a name that stands for a number, such as an enumerator.
using NumberOf = std::function<std::optional<uint16_t>(const std::string& name)>;

// Checks a block, and lists its outside names once each, in order of first use. Throws AsmError.
std::vector<OutsideName> outside_names(std::string_view text, const NumberOf& number_of = {});

// addresses[k] is what outside name k stands for: a symbol plus an offset, or a number.
AsmBlock assemble(std::string_view text, std::span<const Operand> addresses);

}  // namespace xcc::mir
