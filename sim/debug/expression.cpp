#include "sim/debug/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "semantics/support/error.h"
#include "sim/debug/words.h"

namespace xcc::sim {
namespace {

using Kind = debug::Type::Kind;

struct Operator {
  std::string_view text;
  int precedence;
  int64_t (*apply)(int64_t left, int64_t right);
};

int64_t divisor(int64_t right) {
  if (right == 0) throw InputError("Division by zero.");
  return right;
}

// Those of two characters come first. Signed overflow wraps.
// clang-format off
constexpr Operator kOperators[] = {
    {"||", 1, [](int64_t a, int64_t b) -> int64_t { return a != 0 || b != 0; }},
    {"&&", 2, [](int64_t a, int64_t b) -> int64_t { return a != 0 && b != 0; }},
    {"==", 6, [](int64_t a, int64_t b) -> int64_t { return a == b; }},
    {"!=", 6, [](int64_t a, int64_t b) -> int64_t { return a != b; }},
    {"<=", 7, [](int64_t a, int64_t b) -> int64_t { return a <= b; }},
    {">=", 7, [](int64_t a, int64_t b) -> int64_t { return a >= b; }},
    {"<<", 8, [](int64_t a, int64_t b) { return a << (b & 63); }},
    {">>", 8, [](int64_t a, int64_t b) { return a >> (b & 63); }},
    {"|", 3, [](int64_t a, int64_t b) { return a | b; }},
    {"^", 4, [](int64_t a, int64_t b) { return a ^ b; }},
    {"&", 5, [](int64_t a, int64_t b) { return a & b; }},
    {"<", 7, [](int64_t a, int64_t b) -> int64_t { return a < b; }},
    {">", 7, [](int64_t a, int64_t b) -> int64_t { return a > b; }},
    {"@", 9, nullptr},
    {"+", 10, [](int64_t a, int64_t b) -> int64_t { return static_cast<uint64_t>(a) + b; }},
    {"-", 10, [](int64_t a, int64_t b) -> int64_t { return static_cast<uint64_t>(a) - b; }},
    {"*", 11, [](int64_t a, int64_t b) -> int64_t { return static_cast<uint64_t>(a) * b; }},
    {"/", 11, [](int64_t a, int64_t b) -> int64_t { return b == -1 ? -static_cast<uint64_t>(a) : a / divisor(b); }},
    {"%", 11, [](int64_t a, int64_t b) { return b == -1 ? 0 : a % divisor(b); }},
};
// clang-format on

// As in C, a leading 0 makes it octal.
uint64_t number_in(std::string_view text) {
  if (text.size() < 2 || text[0] != '0' || std::isdigit(text[1]) == 0) return count_in(text, 0);
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, 8);
  if (error != std::errc{} || end != text.end())
    throw InputError(fmt::format("Invalid number \"{}\".", text));
  return number;
}

class Evaluator {
 public:
  Evaluator(std::string_view text, Values& values, Scope scope)
      : rest_(text), values_(values), scope_(scope) {}

  // whole: (register | conditional) ['=' conditional]
  Value whole() {
    skip_spaces();
    const std::string_view start = rest_;
    const Value left = conditional();
    std::string_view target = start.substr(0, start.size() - rest_.size());
    if (!accept("=")) return at_end(left);
    const int64_t number = values_.number_of(at_end(conditional()));
    target = target.substr(0, target.find_last_not_of(" \t") + 1);
    if (target == "$pc") return values_.integer(values_.machine().cpu.pc = number);
    if (uint8_t* byte = register_named(target)) return values_.integer(*byte = number);
    values_.assign(left, number);
    return left;
  }

 private:
  static constexpr unsigned kDeepest = 200;

  [[noreturn]] void refuse() const {
    throw InputError(fmt::format("A syntax error in expression, near `{}'.", rest_));
  }

  Value at_end(const Value& value) const {
    if (!rest_.empty()) refuse();
    return value;
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t")));
  }

  bool accept(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    skip_spaces();
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse();
  }

  std::string_view word() {
    const auto is_part = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c == '$';
    };
    const std::string_view found(rest_.begin(), std::ranges::find_if_not(rest_, is_part));
    accept(found);
    return found;
  }

  // Reads an operand whose value is not used unless `is_needed`, so it may divide by zero.
  template <class Read>
  Value operand(bool is_needed, Read read) {
    if (++depth_ > kDeepest) throw InputError("The expression is nested too deeply.");
    const bool was_needed = std::exchange(is_needed_, is_needed_ && is_needed);
    const Value value = read();
    is_needed_ = was_needed;
    --depth_;
    return value;
  }

  // conditional: binary ['?' conditional ':' conditional]
  Value conditional() {
    const Value test = binary(0);
    if (!accept("?")) return test;
    const bool holds = values_.number_of(test) != 0;
    const Value yes = operand(holds, [&] { return conditional(); });
    expect(":");
    const Value no = operand(!holds, [&] { return conditional(); });
    return holds ? yes : no;
  }

  Value binary(int least_precedence) {
    Value left = unary();
    while (true) {
      const auto* op = std::ranges::find_if(
          kOperators, [&](const Operator& candidate) { return rest_.starts_with(candidate.text); });
      if (op == std::end(kOperators) || op->precedence < least_precedence) return left;
      accept(op->text);
      const bool is_settled = (op->text == "&&" || op->text == "||") &&
                              (values_.number_of(left) != 0) == (op->text == "||");
      const Value right = operand(!is_settled, [&] { return binary(op->precedence + 1); });
      left = combine(*op, left, right);
    }
  }

  bool points(const Value& value) const {
    return values_.type_of(value).kind == Kind::pointer ||
           values_.type_of(value).kind == Kind::array;
  }

  Value combine(const Operator& op, Value left, const Value& right) {
    const int64_t second = is_needed_ ? values_.number_of(right) : 1;
    if (op.text == "@") {
      if (!left.is_object || left.width != 0 || second < 1 || second > UINT16_MAX)
        throw InputError("'@' needs an object in memory, and a count from 1 to 65535.");
      left.type = values_.array_of(left.type, second);
      return left;
    }
    const int64_t first = values_.number_of(left);
    if ((op.text != "+" && op.text != "-") || !points(left))
      return values_.integer(op.apply(first, second));
    const int64_t stride = std::max(values_.target_size(left), 1U);
    if (points(right)) return values_.integer(op.apply(first, second) / stride);
    return values_.converted(op.apply(first, static_cast<int16_t>(second) * stride),
                             values_.pointer_to(values_.type_of(left).target));
  }

  // An element of a split array has no address, but can be read. A plain number points to a byte.
  Value element(Value base, int16_t index) const {
    if (!points(base)) return values_.byte_at(values_.number_of(base) + index);
    const debug::Type& type = values_.type_of(base);
    const int64_t distance = int64_t{index} * values_.target_size(base);
    if (type.kind == Kind::pointer) return {type.target, true, values_.number_of(base) + distance};
    base.type = type.target;
    base.number += distance;
    return base;
  }

  // unary: ('-' | '+' | '!' | '~' | '*' | '&' | 'sizeof' | cast) unary | 'sizeof' cast | postfix
  Value unary() {
    return operand(true, [&] { return prefixed(); });
  }

  bool accept_word(std::string_view wanted) {
    const std::string_view start = rest_;
    if (word() == wanted) return true;
    rest_ = start;
    return false;
  }

  Value prefixed() {
    if (accept("-")) return values_.integer(~values_.number_of(unary()) + uint64_t{1});
    if (accept("!")) return values_.integer(values_.number_of(unary()) == 0 ? 1 : 0);
    if (accept("~")) return values_.integer(~values_.number_of(unary()));
    if (accept("+")) return unary();
    if (accept("*")) return element(unary(), 0);
    if (accept("&")) {
      const Value object = unary();
      return values_.converted(values_.address_of(object), values_.pointer_to(object.type));
    }
    if (accept_word("sizeof")) {
      const std::optional<uint32_t> type = cast();
      return values_.integer(values_.type_of(type ? Value{*type} : unary()).size);
    }
    if (const auto type = cast()) return values_.converted(values_.number_of(unary()), *type);
    return postfix(primary());
  }

  // cast: '(' word+ '*'* ')', if the words name a type
  std::optional<uint32_t> cast() {
    const std::string_view start = rest_;
    if (!accept("(")) return std::nullopt;
    std::string name(word());
    for (std::string_view more = word(); !more.empty(); more = word())
      name.append(" ").append(more);
    std::optional<uint32_t> type = values_.type_named(name);
    while (type && accept("*")) type = values_.pointer_to(*type);
    if (type && accept(")")) return type;
    rest_ = start;
    return std::nullopt;
  }

  // postfix: primary ('[' conditional ']' | ('.' | '->') word)*
  Value postfix(Value value) {
    while (true) {
      if (accept("[")) {
        value = element(value, static_cast<int16_t>(values_.number_of(conditional())));
        expect("]");
      } else if (accept(".") || accept("->")) {
        const std::string_view name = word();
        if (name.empty()) refuse();
        value = values_.member_of(points(value) ? element(value, 0) : value, name);
      } else {
        return value;
      }
    }
  }

  uint8_t* register_named(std::string_view name) const {
    auto& r = values_.machine().cpu.registers;
    if (name == "$s" || name == "$sp") return &r.s;
    return name == "$a" ? &r.a : name == "$x" ? &r.x : name == "$y" ? &r.y : nullptr;
  }

  // After its first quote.
  Value character() {
    constexpr std::string_view kEscapes = "0abtnvfr", kMeanings{"\0\a\b\t\n\v\f\r", 8};
    const bool is_escaped = rest_.starts_with('\\');
    if (is_escaped) rest_.remove_prefix(1);
    if (rest_.empty()) refuse();
    const size_t escape = is_escaped ? kEscapes.find(rest_[0]) : std::string_view::npos;
    const uint8_t code = escape != std::string_view::npos ? kMeanings[escape] : rest_[0];
    rest_.remove_prefix(1);
    expect("'");
    return values_.integer(code);
  }

  // primary: '(' conditional ')' | character | register | number | name
  Value primary() {
    if (accept("(")) {
      const Value inner = conditional();
      expect(")");
      return inner;
    }
    if (rest_.starts_with('\'')) {
      rest_.remove_prefix(1);
      return character();
    }
    const std::string_view text = word();
    if (text.empty()) refuse();
    if (text == "$pc")
      return values_.converted(scope_.pc, values_.pointer_to(*values_.type_named("code")));
    if (text == "$p") return values_.integer(values_.machine().cpu.registers.status(false));
    if (const uint8_t* byte = register_named(text)) return values_.integer(*byte);
    if (text[0] != '$' && std::isdigit(text[0]) == 0) return values_.named(text, scope_);
    return values_.integer(static_cast<int64_t>(number_in(text)));
  }

  std::string_view rest_;
  Values& values_;
  Scope scope_;
  unsigned depth_ = 0;
  bool is_needed_ = true;
};

}  // namespace

Value evaluate(std::string_view text, Values& values, Scope scope) {
  return Evaluator(text, values, scope).whole();
}

}  // namespace xcc::sim
