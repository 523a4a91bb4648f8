// Reads the text of an `__asm` block: what stands between its braces, with its line breaks.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/mir/effects.h"
#include "semantics/support/error.h"

namespace xcc::mir {

// The message leaves out the place, which counts from line 1, column 1 of the block's text.
struct AsmError : InputError {
  AsmError(const std::string& message, unsigned at_line, unsigned at_column)
      : InputError(message), line(at_line), column(at_column) {}
  unsigned line, column;
};

// A name that a block uses and that is not one of its labels, and where it first does so.
// A use as a bare immediate comes before any other.
struct OutsideName {
  std::string name;
  unsigned line = 0, column = 0;
  bool is_bare_immediate = false;  // written somewhere as `#<name` or `#>name`, without `&`
};

// The 16-bit value of a name that stands for a number, such as an enumerator.
using NumberOf = std::function<std::optional<uint16_t>(const std::string& name)>;

struct AsmScan {
  std::vector<OutsideName> names;  // once each, in order of first use
  Registers written;               // by the block's own instructions
  bool calls_out = false;          // it runs code that is not its own
};

// Checks a block. Throws AsmError.
AsmScan scan_assembly(std::string_view text, const NumberOf& number_of = {});

// addresses[k] is what outside name k stands for: a symbol plus an offset, or a number.
AsmBlock assemble(std::string_view text, std::span<const Operand> addresses);

}  // namespace xcc::mir
