// C's rules for expressions. Each method checks its operands, makes their conversions explicit, and
// folds constants, so a constant expression is just one that comes out as Expr::Kind::constant.
#pragma once

#include <map>

#include "compiler/frontend/ast/ast.h"
#include "compiler/frontend/lexer/operators.h"
#include "compiler/frontend/lexer/token.h"
#include "compiler/frontend/typing/intervals.h"

namespace xcc::c {

class Typer {
 public:
  Typer(Unit& unit, Diagnostics& diagnostics)
      : unit_(unit), types_(unit.types), diagnostics_(diagnostics) {}

  // operands.cpp
  const Expr* make(Expr expr);
  const Expr* constant(const Type* type, uint64_t bits, Location where);
  const Expr* number(const Token& token);
  const Expr* integer(const struct IntegerLiteral& read, Location where);
  const Expr* character(const Token& token);
  const Expr* string(std::span<const Token> pieces);
  const Expr* reference(Entity& entity, Location where);
  const Expr* dereference(const Expr* pointer, Location where);
  const Expr* address_of(const Expr* lvalue, Location where);
  const Expr* subscript(const Expr* base, const Expr* index, Location where);
  const Expr* member(const Expr* record, const Token& name);
  const Expr* member_through(const Expr* pointer, const Token& name);
  size_t member_index(const Type& record, const Token& name);
  const Expr* call(const Expr* callee, std::vector<const Expr*> arguments, Location where);
  const Expr* size_of(const Type& type, Location where);
  // An automatic variable with no name.
  const Expr* temporary(const Type* type, Location where);
  void require_sized(const Type& type, Location where, std::string_view use);

  // conversions.cpp
  // An operand as a value: lvalues are read, and arrays and functions become pointers.
  const Expr* value(const Expr* expr);
  const Expr* promote(const Expr* expr);
  const Expr* convert(const Expr* value, const Type* type);
  const Expr* cast(const Expr* expr, const Type* type, Location where);
  // Converts as assignment does. `use` names the construct in messages.
  const Expr* assigned(const Expr* expr, const Type* type, std::string_view use);
  // An integer or a pointer, to be tested against zero.
  const Expr* condition(const Expr* expr);

  // operators.cpp
  const Expr* unary(const Token& op, const Expr* operand);
  const Expr* binary(const BinaryOperator& op, const Expr* left, const Expr* right, Location where);
  const Expr* conditional(const Expr* test, const Expr* yes, const Expr* no, Location where);
  const Expr* comma(const Expr* left, const Expr* right, Location where);
  const Expr* assign(const Expr* target, const Expr* source, Location where);
  const Expr* update(const BinaryOperator& op, const Expr* target, const Expr* operand,
                     Location where, bool is_postfix = false);

  // fixed_width.cpp
  const Expr* literal(Exact number, Location where, Expr::Literal kind = Expr::Literal::number);
  // A literal in the smallest fixed-width type that holds it. Anything else is left as it is.
  const Expr* sized(const Expr* value);
  // The same value, which can now be widened without a warning.
  const Expr* settled(const Expr* value);

  // The greatest depth of any expression made since this was last reset.
  uint32_t deepest = 0;
  // A const variable with a constant initialiser stands for that, as it does for gcc in the
  // initialiser of a static object.
  bool folds_const_objects = false;

 private:
  const Expr* pointer_to(const Expr* lvalue, const Type* type);
  const Expr* argument(const Expr* expr, const Type& function, size_t index);

  void note_read(const Expr& lvalue) const;
  const Type* common_type(const Expr* left, const Expr* right);
  void check_pointer_conversion(const Expr& from, const Type& to, std::string_view use);

  const Expr* operation(ir::Op op, const Type* type, const Expr* left, const Expr* right,
                        Location where, bool is_reversed = false);
  const Expr* arithmetic(const BinaryOperator& op, const Expr* left, const Expr* right,
                         Location where);
  void check_divisor(ir::Op op, const Expr& divisor, Location where);
  const Expr* shift(const BinaryOperator& op, const Expr* left, const Expr* right, Location where);
  const Expr* logical(bool is_and, const Expr* left, const Expr* right, Location where);
  void require_steps(const Type& element, Location where);
  const Expr* pointer_sum(const Expr* left, const Expr* right, bool subtracts, Location where);
  const Expr* stepped_bytes(const Expr* left, const Expr* right, unsigned shift, Location where);
  const Expr* pointer_difference(const Expr* left, const Expr* right, Location where);
  const Type* common_pointer_type(const Expr& left, const Expr& right, Location where);
  void require_modifiable(const Expr& target, Location where);

  const Expr* truth(bool holds, const Type* type, bool is_literal, Location where);
  const Expr* fixed_unary(const Token& op, const Expr* operand);
  const Expr* fixed_binary(const BinaryOperator& op, const Expr* left, const Expr* right,
                           Location where);
  const Expr* literal_binary(const BinaryOperator& op, const Expr& left, const Expr& right,
                             Location where);
  const Expr* sized_beside(const Expr* value, const Type& other);
  const Expr* fixed_operation(const BinaryOperator& op, const Expr* left, const Expr* right,
                              Location where);
  const Expr* fixed_comparison(const BinaryOperator& op, const Expr* left, const Expr* right,
                               Location where);
  const Expr* compare_as(const Type* type, const BinaryOperator& op, const Expr* left,
                         const Expr* right, Location where);
  const Expr* compare_with_u64(const BinaryOperator& op, const Expr* left, const Expr* right,
                               Location where);

  Unit& unit_;
  Types& types_;
  Diagnostics& diagnostics_;
  std::map<std::pair<unsigned, std::vector<uint32_t>>, Entity*> strings_;
};

bool is_null_pointer(const Expr& expr);
// Whether the dialect's rules hold for these operands: each has a fixed width or is a literal.
bool follows_xc(const Expr& left, const Expr& right);
// For mixing pointers to two types that are `alike`. To take `char` for signed is the worst.
Warning warning_of_alike(const Type& a, const Type& b);

}  // namespace xcc::c
