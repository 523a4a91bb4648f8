#include "semantics/mir/syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "semantics/mir/effects.h"
#include "semantics/support/text.h"

namespace xcc::mir {
namespace {

using ir::Token;
using Kind = Token::Kind;
using Part = Operand::Part;

constexpr int32_t kLargestNumber = 0xFFFF;

bool is_number(const Operand& operand) { return !operand.symbol && !operand.label; }

class InstructionParser {
 public:
  InstructionParser(ir::Lexer& in, const NameParser& name, bool shortens_numbers)
      : in_(in), name_(name), shortens_numbers_(shortens_numbers) {}

  // mnemonic ['a' | '#' immediate | '(' indirect | direct]
  Inst instruction() {
    const Token& mnemonic = in_.expect(Kind::word, "an instruction");
    const auto op = cpu::op_named(lower_case(mnemonic.text));
    if (!op || *op > Op::tya)
      in_.fail(mnemonic, fmt::format("'{}' is not a documented 6502 instruction", mnemonic.text));
    inst_.op = *op;
    const Token& start = in_.peek();
    if (at_register("a") && at_end(1) && has_mode(*op, Mode::absolute) &&
        has_mode(*op, Mode::implied)) {
      in_.expect(Kind::word, "a");
    } else if (in_.accept("#")) {
      immediate();
    } else if (in_.accept("(")) {
      indirect();
    } else if (!at_end(0)) {
      direct();
    } else if (!has_mode(*op, Mode::implied)) {
      in_.fail(start, fmt::format("'{}' needs an operand", mnemonic.text));
    }
    if (!has_mode(inst_.op, inst_.mode))
      in_.fail(start, fmt::format("'{}' has no such addressing mode", mnemonic.text));
    check_range(start);
    return inst_;
  }

 private:
  bool at_end(size_t ahead) const {
    const Kind kind = in_.peek(ahead).kind;
    return kind == Kind::newline || kind == Kind::end || in_.at("[", ahead) || in_.at("!", ahead);
  }

  bool at_register(std::string_view name) const {
    return in_.at(Kind::word) && lower_case(in_.peek().text) == name;
  }

  void expect_register(std::string_view name, std::string_view what) {
    if (!at_register(name)) in_.fail(in_.peek(), fmt::format("expected {}", what));
    in_.expect(Kind::word, what);
  }

  // ['<' | '>'] (sum | '(' sum ')')
  void immediate() {
    const Part part = in_.accept("<") ? Part::low : in_.accept(">") ? Part::high : Part::whole;
    const bool has_brackets = in_.accept("(");
    Operand& operand = inst_.operand = sum(part != Part::whole);
    if (has_brackets) in_.expect(")");
    inst_.mode = Mode::immediate;
    if (!is_number(operand)) {
      operand.part = part;
    } else if (part != Part::whole || (operand.offset < 0 && operand.offset >= -128)) {
      operand.offset = (part == Part::high ? operand.offset >> 8 : operand.offset) & 0xFF;
    }
  }

  // sum (',' 'x' ')' | ')' [',' 'y'])
  void indirect() {
    inst_.operand = sum(false);
    inst_.mode = in_.accept(",") ? Mode::indirect_x : Mode::indirect;
    if (inst_.mode == Mode::indirect_x) expect_register("x", "X");
    in_.expect(")");
    if (inst_.mode == Mode::indirect && in_.accept(",")) {
      expect_register("y", "Y");
      inst_.mode = Mode::indirect_y;
    }
  }

  // [('a' | 'z') ':'] sum [',' ('x' | 'y')]
  void direct() {
    const bool is_short = at_register("z") && in_.at(":", 1);
    const bool is_long = at_register("a") && in_.at(":", 1);
    if (is_short || is_long) {
      in_.expect(Kind::word, "a prefix");
      in_.expect(":");
    }
    const Operand operand = inst_.operand = sum(false);
    inst_.mode = is_branch(inst_.op) ? Mode::relative : Mode::absolute;
    if (in_.accept(",")) {
      inst_.mode = at_register("x") ? Mode::absolute_x : Mode::absolute_y;
      expect_register(at_register("x") ? "x" : "y", "X or Y");
    }
    if (is_short || (shortens_numbers_ && !is_long && is_number(operand) && operand.offset <= 0xFF))
      inst_.mode = shortened(inst_.op, inst_.mode);
  }

  // ['-'] term {('+' | '-') term}, where one term that is added can be ['&'] name
  Operand sum(bool takes_byte) {
    Operand total;
    for (bool is_negative = in_.accept("-");; is_negative = in_.accept("-")) {
      const Token& token = in_.peek();
      Operand term;
      if (!number(term.offset)) term = name_(!in_.accept("&") && takes_byte);
      if (!is_number(term)) {
        if (is_negative || !is_number(total))
          in_.fail(token, "an operand can only be one name plus or minus numbers");
        total.symbol = term.symbol;
        total.label = term.label;
      }
      total.offset += is_negative ? -term.offset : term.offset;
      if (std::abs(total.offset) > kLargestNumber)
        in_.fail(token, "the sum does not fit in 16 bits");
      if (!in_.at("-") && !in_.accept("+")) return total;
    }
  }

  // 42, 0x2A, $2A or %10_1010; the lexer has turned '*' into 42.
  bool number(int32_t& value) {
    const Token& token = in_.peek();
    const bool has_dollar = token.kind == Kind::word && token.text.starts_with('$');
    if (!has_dollar && token.kind != Kind::number && token.kind != Kind::value) return false;
    std::string digits = lower_case(in_.expect(token.kind, "a number").text);
    std::erase(digits, '_');
    const size_t prefix = has_dollar ? 1 : digits.starts_with("0x") ? 2 : 0;
    const int base = token.kind == Kind::value ? 2 : prefix != 0 ? 16 : 10;
    const char* last = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data() + prefix, last, value, base);
    if (stop != last || error != std::errc{} || value < 0 || value > kLargestNumber)
      in_.fail(token, "expected a number from 0 to 65535");
    return true;
  }

  void check_range(const Token& start) const {
    const Operand& operand = inst_.operand;
    if (inst_.mode == Mode::relative) {
      if (!operand.label || operand.offset != 0) in_.fail(start, "a branch must go to a label");
    } else if (inst_.mode == Mode::immediate && !is_number(operand)) {
      if (operand.part == Part::whole)
        in_.fail(start, "an address has two bytes: choose one with '#<' or '#>'");
    } else if (is_number(operand) && operand.offset < 0) {
      in_.fail(start, "the operand is out of range");
    } else if (size_of(inst_, false) == 2 &&
               (operand.label || (is_number(operand) && operand.offset > 0xFF))) {
      in_.fail(start, inst_.mode == Mode::immediate ? "the value does not fit in a byte"
                                                    : "this mode needs an address in page zero");
    }
  }

  ir::Lexer& in_;
  const NameParser& name_;
  bool shortens_numbers_;
  Inst inst_;
};

}  // namespace

Inst parse_instruction(ir::Lexer& in, const NameParser& name, bool shortens_numbers) {
  return InstructionParser(in, name, shortens_numbers).instruction();
}

std::string show_instruction(Op op, Mode mode, const std::string& operand) {
  // In the order of Mode.
  static constexpr auto kForms = std::to_array<std::string_view>(
      {"{}", "{} #{}", "{} z:{}", "{} z:{},x", "{} z:{},y", "{} {}", "{} {},x", "{} {},y",
       "{} ({})", "{} ({},x)", "{} ({}),y", "{} {}"});
  return fmt::format(fmt::runtime(kForms[static_cast<size_t>(mode)]), cpu::name_of(op), operand);
}

}  // namespace xcc::mir
