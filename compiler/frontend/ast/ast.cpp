#include "compiler/frontend/ast/ast.h"

#include <algorithm>

namespace xcc::c {

using Kind = Expr::Kind;

static std::optional<StaticValue> moved(std::optional<StaticValue> value, uint64_t distance) {
  if (value) value->bits = (value->bits + distance) & 0xFFFF;
  return value;
}

std::optional<StaticValue> static_address(const Expr& lvalue) {
  if (lvalue.is(Kind::entity) && !lvalue.entity->is_automatic) return StaticValue{lvalue.entity};
  if (lvalue.is(Kind::dereference)) return static_value(lvalue[0]);
  if (lvalue.is(Kind::member)) return moved(static_address(lvalue[0]), lvalue.value);
  return std::nullopt;
}

std::optional<StaticValue> static_value(const Expr& expr) {
  if (expr.is(Kind::constant)) return StaticValue{nullptr, expr.value};
  if (!expr.type->is_scalar() || expr.type->size() != 2) return std::nullopt;
  if (expr.is(Kind::address_of)) return static_address(expr[0]);
  if (expr.is(Kind::convert)) return static_value(expr[0]);
  if (!expr.is(Kind::binary)) return std::nullopt;
  const bool adds = expr.op == ir::Op::add || expr.op == ir::Op::ptr_add;
  if (expr[1].is(Kind::constant) && (adds || expr.op == ir::Op::sub)) {
    return moved(static_value(expr[0]), adds ? expr[1].value : -expr[1].value);
  }
  if (expr[0].is(Kind::constant) && adds) return moved(static_value(expr[1]), expr[0].value);
  return std::nullopt;
}

std::string text_of(const Entity& string) {
  std::string text;
  for (const InitialItem& item : *string.initialiser) text += static_cast<char>(item.value->value);
  return text.substr(0, text.find('\0'));
}

const Expr& without_conversions(const Expr& expr) {
  return expr.is(Kind::convert) ? without_conversions(expr[0]) : expr;
}

const Entity* addressed(const Expr& expr) {
  const Expr& address = without_conversions(expr);
  return address.is(Kind::address_of) ? address[0].entity : nullptr;
}

bool has_effects(const Expr* expr) {
  return expr->has_call || expr->is(Kind::assign) || expr->is(Kind::update) ||
         std::ranges::any_of(expr->operands, has_effects);
}

uint32_t extent_of(const Initialiser& initialiser) {
  uint32_t extent = 0;
  for (const InitialItem& item : initialiser) {
    extent = std::max(extent, item.part.offset + item.part.size());
  }
  return extent;
}

}  // namespace xcc::c
