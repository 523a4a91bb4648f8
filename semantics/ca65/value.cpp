#include "semantics/ca65/value.h"

#include <fmt/core.h>

#include "semantics/ca65/line.h"

namespace xcc::ca65 {
namespace {

using Part = Relocation::Part;

[[noreturn]] void refuse(std::string_view op) {
  throw Mistake{fmt::format(
      "'{}' needs a number here: an address can only be offset, and have a byte taken", op)};
}

int64_t divide(std::string_view op, int64_t a, int64_t b) {
  if (b == 0) throw Mistake{"division by zero"};
  if (b == -1) return op == "/" ? -static_cast<uint64_t>(a) : 0;
  return op == "/" ? a / b : a % b;
}

bool compare(std::string_view op, int64_t a, int64_t b) {
  return op.find(a < b ? '<' : a > b ? '>' : '=') != std::string_view::npos;
}

bool is_comparison(std::string_view op) {
  return op == "=" || op == "<>" || op == "<" || op == ">" || op == "<=" || op == ">=";
}

int64_t compute(std::string_view op, int64_t a, int64_t b) {
  const uint64_t x = a, y = b;
  if (op == "+") return x + y;
  if (op == "-") return x - y;
  if (op == "*") return x * y;
  if (op == "/" || op == ".mod") return divide(op, a, b);
  if (op == "&") return a & b;
  if (op == "|") return a | b;
  if (op == "^") return a ^ b;
  if (op == "<<") return y < 64 ? x << y : 0;
  if (op == ">>") return y < 64 ? x >> y : 0;
  if (op == "&&") return a != 0 && b != 0;
  if (op == "||") return a != 0 || b != 0;
  if (op == ".xor") return (a != 0) != (b != 0);
  if (op == ".min") return std::min(a, b);
  if (op == ".max") return std::max(a, b);
  return compare(op, a, b);
}

}  // namespace

Value apply_operator(std::string_view op, Value operand) {
  if (op == "+" || (op == ".loword" && operand.base)) return operand;
  if (operand.base) {
    if (op == "<" && operand.part != Part::word) return operand;
    if ((op != "<" && op != ">") || operand.part != Part::word) refuse(op);
    return {operand.offset, operand.base, op == "<" ? Part::low : Part::high};
  }
  const int64_t a = operand.offset;
  if (op == "-") return {compute(op, 0, a)};
  if (op == "~") return {~a};
  if (op == "!") return {a == 0};
  if (op == ".loword" || op == ".hiword") return {(op == ".loword" ? a : a >> 16) & 0xFFFF};
  return {(op == "<" ? a : op == ">" ? a >> 8 : a >> 16) & 0xFF};
}

Value apply_operator(std::string_view op, Value left, Value right) {
  const bool are_whole = left.part == Part::word && right.part == Part::word;
  if (left.base == right.base && are_whole && (!left.base || op == "-" || is_comparison(op)))
    return {compute(op, left.offset, right.offset)};
  if (right.base && (op == "+" || op == "&")) std::swap(left, right);
  if (right.base) refuse(op);
  const int64_t number = right.offset;
  if (op == "+" || op == "-") {
    left.offset = compute(op, left.offset, compute("*", number, left.part == Part::high ? 256 : 1));
    return left;
  }
  if ((op == "&" && number == 255) || (op == ".mod" && number == 256))
    return apply_operator("<", left);
  if ((op == ">>" && number == 8) || (op == "/" && number == 256)) return apply_operator(">", left);
  refuse(op);
}

}  // namespace xcc::ca65
