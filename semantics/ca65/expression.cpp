// Reads expressions, with ca65's operators and their precedence.
#include <algorithm>

#include "semantics/ca65/limits.h"
#include "semantics/ca65/names.h"

namespace xcc::ca65 {
namespace {

using Kind = Token::Kind;

// The binary operators come first, from the loosest.
enum Level : uint8_t { kOr, kAnd, kComparison, kSum, kProduct, kUnary, kFunction, kFunctionOfTwo };

struct Operator {
  std::string_view spelling, op;
  Level level;
};

// clang-format off
constexpr Operator kOperators[] = {
    {"||", "||", kOr}, {".or", "||", kOr},
    {"&&", "&&", kAnd}, {".and", "&&", kAnd}, {".xor", ".xor", kAnd},
    {"=", "=", kComparison}, {"<>", "<>", kComparison}, {"<", "<", kComparison},
    {">", ">", kComparison}, {"<=", "<=", kComparison}, {">=", ">=", kComparison},
    {"+", "+", kSum}, {"-", "-", kSum}, {"|", "|", kSum}, {".bitor", "|", kSum},
    {"*", "*", kProduct}, {"/", "/", kProduct}, {".mod", ".mod", kProduct},
    {"&", "&", kProduct}, {".bitand", "&", kProduct}, {"^", "^", kProduct}, {".bitxor", "^", kProduct},
    {"<<", "<<", kProduct}, {".shl", "<<", kProduct}, {">>", ">>", kProduct}, {".shr", ">>", kProduct},
    {"+", "+", kUnary}, {"-", "-", kUnary}, {"~", "~", kUnary}, {".bitnot", "~", kUnary},
    {"<", "<", kUnary}, {">", ">", kUnary}, {"^", "^", kUnary},
    {".lobyte", "<", kFunction}, {".hibyte", ">", kFunction}, {".bankbyte", "^", kFunction},
    {".loword", ".loword", kFunction}, {".hiword", ".hiword", kFunction},
    {".min", ".min", kFunctionOfTwo}, {".max", ".max", kFunctionOfTwo},
};
// clang-format on

class ExpressionParser {
 public:
  ExpressionParser(Cursor& in, const Context& context) : in_(in), context_(context) {}

  // ('!' | '.not') expression | binary
  void expression(unsigned depth) {
    check_depth(depth);
    if (!in_.accept("!") && !in_.accept(".not")) return binary(kOr, depth);
    expression(depth + 1);
    terms.push_back({Term::Kind::unary, "!"});
  }

  Expression terms;

 private:
  static void check_depth(unsigned depth) {
    if (depth > kMaxNesting) throw Mistake{"the expression is nested too deeply"};
  }

  const Operator* accept(Level level) {
    if (!in_.at(Kind::punctuation) && !in_.at(Kind::directive)) return nullptr;
    for (const Operator& row : kOperators) {
      if (row.level == level && in_.accept(row.spelling)) return &row;
    }
    return nullptr;
  }

  void binary(Level level, unsigned depth) {
    if (level == kUnary) return unary(depth);
    const auto tighter = static_cast<Level>(level + 1);
    binary(tighter, depth);
    while (const Operator* found = accept(level)) {
      binary(tighter, depth);
      terms.push_back({Term::Kind::binary, found->op});
    }
  }

  // operator unary | [function] '(' expression [',' expression] ')' | primary
  void unary(unsigned depth) {
    check_depth(depth);
    if (const Operator* found = accept(kUnary)) {
      unary(depth + 1);
      return terms.push_back({Term::Kind::unary, found->op});
    }
    const Operator* of_one = accept(kFunction);
    const Operator* of_two = of_one ? nullptr : accept(kFunctionOfTwo);
    if (!of_one && !of_two && !in_.at("(")) return terms.push_back(primary(depth));
    in_.expect("(");
    expression(depth + 1);
    if (of_two) {
      in_.expect(",");
      expression(depth + 1);
      terms.push_back({Term::Kind::binary, of_two->op});
    }
    in_.expect(")");
    if (of_one) terms.push_back({Term::Kind::unary, of_one->op});
  }

  Term primary(unsigned depth) {
    Names& names = context_.names;
    if (in_.at(Kind::number)) return {.value = {in_.take().value}};
    if (in_.at(Kind::character)) return {.value = {context_.character_map[in_.take().value]}};
    if (in_.accept("*")) return {.value = context_.here};
    if (in_.at(Kind::directive)) return {.value = {question(depth)}};
    if (!in_.at(Kind::name) && !in_.at("::") && !in_.at(Kind::unnamed)) in_.fail("an expression");
    Reference reference = in_.at(Kind::unnamed) ? names.refer_to_unnamed(in_.take().value)
                                                : parse_reference(in_, names);
    // A variable stands for the value that it has now.
    const Names::Definition* definition = names.find(reference);
    if (definition && definition->is_variable) return {.value = *definition->value};
    return {.kind = Term::Kind::reference, .reference = std::move(reference)};
  }

  // ('.sizeof' | '.defined') '(' reference ')' | '.const' '(' expression ')'
  int64_t question(unsigned depth) {
    Names& names = context_.names;
    if (!in_.at(".sizeof") && !in_.at(".defined") && !in_.at(".def") && !in_.at(".const"))
      throw Mistake{"'" + in_.take().text + "' is not supported in an expression"};
    const Token& asked = in_.take();
    in_.expect("(");
    int64_t answer = 0;
    if (asked.is(".const")) {
      ExpressionParser inner(in_, context_);
      inner.expression(depth + 1);
      answer = is_number(inner.terms);
    } else {
      const Reference reference = parse_reference(in_, names);
      answer = asked.is(".sizeof") ? names.size_of(reference) : names.find(reference) != nullptr;
    }
    in_.expect(")");
    return answer;
  }

  // What the linker could not finish is no number either.
  bool is_number(const Expression& expression) const {
    try {
      const std::optional<Value> value = context_.names.evaluate(expression);
      return value && !value->base;
    } catch (const Mistake& mistake) {
      if (mistake.is_fatal) throw;
      return false;
    }
  }

  Cursor& in_;
  const Context& context_;
};

}  // namespace

Expression parse_expression(Cursor& in, const Context& context) {
  ExpressionParser parser(in, context);
  parser.expression(0);
  return std::move(parser.terms);
}

Reference parse_reference(Cursor& in, const Names& names) {
  const bool from_top = in.accept("::");
  std::vector<std::string> path{in.name()};
  while (in.accept("::")) path.push_back(in.name());
  return names.refer_to(std::move(path), from_top);
}

}  // namespace xcc::ca65
