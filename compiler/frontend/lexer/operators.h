// C's binary operators, for the parser and for #if.
#pragma once

#include <string_view>

#include "semantics/ir/ir.h"

namespace xcc::c {

struct BinaryOperator {
  std::string_view spelling;
  int precedence;  // higher binds tighter
  ir::Op signed_op{}, unsigned_op{};
  bool swaps_operands = false;

  constexpr bool is_logical() const { return precedence <= 2; }
  constexpr ir::Op op(bool is_signed) const { return is_signed ? signed_op : unsigned_op; }
};

inline constexpr BinaryOperator kBinaryOperators[] = {
    {"||", 1},
    {"&&", 2},
    {"|", 3, ir::Op::or_, ir::Op::or_},
    {"^", 4, ir::Op::xor_, ir::Op::xor_},
    {"&", 5, ir::Op::and_, ir::Op::and_},
    {"==", 6, ir::Op::eq, ir::Op::eq},
    {"!=", 6, ir::Op::ne, ir::Op::ne},
    {"<", 7, ir::Op::slt, ir::Op::ult},
    {"<=", 7, ir::Op::sle, ir::Op::ule},
    {">", 7, ir::Op::slt, ir::Op::ult, true},
    {">=", 7, ir::Op::sle, ir::Op::ule, true},
    {"<<", 8, ir::Op::shl, ir::Op::shl},
    {">>", 8, ir::Op::ashr, ir::Op::lshr},
    {"+", 9, ir::Op::add, ir::Op::add},
    {"-", 9, ir::Op::sub, ir::Op::sub},
    {"*", 10, ir::Op::mul, ir::Op::mul},
    {"/", 10, ir::Op::sdiv, ir::Op::udiv},
    {"%", 10, ir::Op::srem, ir::Op::urem},
};

constexpr const BinaryOperator* binary_operator(std::string_view spelling) {
  for (const BinaryOperator& candidate : kBinaryOperators) {
    if (candidate.spelling == spelling) return &candidate;
  }
  return nullptr;
}

}  // namespace xcc::c
