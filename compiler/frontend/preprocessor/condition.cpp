#include "compiler/frontend/preprocessor/condition.h"

#include "compiler/frontend/lexer/numbers.h"
#include "compiler/frontend/lexer/operators.h"
#include "compiler/frontend/lexer/strings.h"

namespace xcc::c {
namespace {

// Every number here is an intmax_t or a uintmax_t.
struct Number {
  uint64_t bits = 0;
  bool is_signed = true;
};

class ConditionReader : TokenReader {
 public:
  ConditionReader(Tokens tokens, const MacroExpander& macros, Diagnostics& diagnostics)
      : TokenReader(std::move(tokens), diagnostics), macros_(macros) {}

  uint64_t condition() {
    const Number value = conditional();
    if (!at_end()) expected("an operator");
    return value.bits;
  }

 private:
  // conditional: binary ["?" conditional ":" conditional]
  Number conditional() {
    const Number test = binary(0);
    if (!accept("?")) return test;
    const Number yes = arm(test.bits != 0);
    expect(":");
    const Number no = arm(test.bits == 0);
    return {test.bits != 0 ? yes.bits : no.bits, yes.is_signed && no.is_signed};
  }

  Number arm(bool is_taken) {
    const Nested level(depth_, diagnostics_, here());
    const Raised skipped(diagnostics_.unevaluated, !is_taken);
    return conditional();
  }

  // binary: unary (operator unary)*
  Number binary(int weaker) {
    Number left = unary();
    for (;;) {
      const BinaryOperator* op = binary_operator(peek().text);
      if (!op || op->precedence <= weaker) return left;
      const Location where = next().location;
      const bool is_decided = op->is_logical() && (left.bits != 0) == (op->spelling == "||");
      const Raised skipped(diagnostics_.unevaluated, is_decided);
      const Number right = binary(op->precedence);
      left = op->is_logical() ? Number{(is_decided ? left : right).bits != 0}
                              : apply(*op, left, right, where);
    }
  }

  Number apply(const BinaryOperator& op, Number left, Number right, Location where) {
    const bool is_signed = left.is_signed && (right.is_signed || ir::is_shift(op.signed_op));
    if (op.swaps_operands) std::swap(left, right);
    const auto result = fold(op.op(is_signed), {left.bits, 64}, {right.bits, 64}, is_signed);
    if (!result && diagnostics_.unevaluated == 0) {
      diagnostics_.fail(where, "{} in a preprocessor condition",
                        ir::is_shift(op.signed_op) ? "shift out of range" : "division by zero");
    }
    return {result ? result->bits : 0, is_signed || ir::is_comparison(op.signed_op)};
  }

  // unary: ("+" | "-" | "~" | "!") unary | primary
  Number unary() {
    const Nested level(depth_, diagnostics_, here());
    if (accept("+")) return unary();
    if (accept("!")) return {unary().bits == 0};
    if (!peek().is("-") && !peek().is("~")) return primary();
    const bool negates = next().is("-");
    const Number operand = unary();
    return {negates ? -operand.bits : ~operand.bits, operand.is_signed};
  }

  // primary: "(" conditional ")" | "defined" defined | identifier | character | number
  Number primary() {
    if (accept("(")) {
      const Number inner = conditional();
      expect(")");
      return inner;
    }
    if (accept("defined")) return defined();
    if (peek().is(Token::Kind::character)) return {read_character(next(), diagnostics_).value};
    if (peek().is(Token::Kind::number) || at_binary_literal()) {
      const IntegerLiteral literal =
          accept("%") ? read_binary(next(), diagnostics_) : read_integer(next(), diagnostics_);
      return {literal.value, !literal.is_unsigned && literal.value <= INT64_MAX};
    }
    if (!peek().is_word()) expected("an expression");
    return {next().is("true")};
  }

  // defined: identifier | "(" identifier ")"
  Number defined() {
    const bool is_bracketed = accept("(");
    if (!peek().is_word()) expected("a macro name");
    const bool is_defined = macros_.is_defined(next().text);
    if (is_bracketed) expect(")");
    return {is_defined};
  }

  const MacroExpander& macros_;
  unsigned depth_ = 0;
};

}  // namespace

uint64_t evaluate_condition(Tokens tokens, const MacroExpander& macros, Diagnostics& diagnostics) {
  return ConditionReader(std::move(tokens), macros, diagnostics).condition();
}

}  // namespace xcc::c
