// The syntax of one instruction, for the text form, `__asm` blocks and ca65 output.
#pragma once

#include <functional>
#include <string>

#include "semantics/ir/lexer.h"
#include "semantics/mir/mir.h"

namespace xcc::mir {

// Reads a label or a symbol, and gives what it stands for. The flag is set after `#<` and `#>`.
using NameParser = std::function<Operand(bool is_bare_immediate)>;

// A mnemonic and its operand. A mode is a zero-page one only with the prefix `z:`, or if its
// address is a number below 256 and `shortens_numbers` is set.
Inst parse_instruction(ir::Lexer& in, const NameParser& name, bool shortens_numbers);

// The mnemonic, with the operand's text dressed in its mode.
std::string show_instruction(Op op, Mode mode, const std::string& operand);

}  // namespace xcc::mir
