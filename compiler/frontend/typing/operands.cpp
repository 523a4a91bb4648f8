// Literals, lvalues and calls.
#include "compiler/frontend/lexer/numbers.h"
#include "compiler/frontend/lexer/strings.h"
#include "compiler/frontend/source/limits.h"
#include "compiler/frontend/source/spelling.h"
#include "compiler/frontend/typing/floats.h"
#include "compiler/frontend/typing/suspicions.h"
#include "compiler/frontend/typing/typer.h"

namespace xcc::c {

using Kind = Expr::Kind;

const Expr* Typer::make(Expr expr) {
  for (const Expr* operand : expr.operands) {
    expr.depth = std::max(expr.depth, operand->depth + 1);
    expr.has_call |= operand->has_call;
  }
  if (expr.depth > kMaxExpressionDepth) {
    diagnostics_.fatal(expr.location, "expression is too deep: the limit is {} operations",
                       kMaxExpressionDepth);
  }
  deepest = std::max(deepest, expr.depth);
  return &unit_.expressions.emplace_back(std::move(expr));
}

const Expr* Typer::constant(const Type* type, uint64_t bits, Location where) {
  return make({.type = type, .location = where, .value = bits & low_mask(type->width())});
}

static TypeKind kind_of(const IntegerLiteral& literal) {
  using enum TypeKind;
  const TypeKind kinds[] = {int_, unsigned_, long_, unsigned_long, long_long};
  for (const TypeKind kind : std::span(kinds).subspan(2 * literal.longs)) {
    const Type& type = *basic(kind);
    const bool is_allowed =
        type.is_signed() ? !literal.is_unsigned : literal.is_unsigned || !literal.is_decimal;
    if (is_allowed && literal.value <= low_mask(type.width() - type.is_signed())) return kind;
  }
  return unsigned_long_long;
}

const Expr* Typer::number(const Token& token) {
  if (is_floating_literal(token.text)) {
    const std::optional<FloatLiteral> literal = read_float(plain_spelling(token));
    if (!literal) {
      diagnostics_.fail(token.location, "'{}' is not a valid floating constant", token.text);
    }
    if (literal->overflowed) {
      diagnostics_.warning(Warning::overflow, token.location,
                           "this is too large for '{}', and becomes infinity",
                           literal->type->name());
    }
    return constant(literal->type, literal->bits, token.location);
  }
  return integer(read_integer(token, diagnostics_), token.location);
}

// A suffix asks for one of C's types.
const Expr* Typer::integer(const IntegerLiteral& read, Location where) {
  const bool is_literal = unit_.is_xc && !read.is_unsigned && read.longs == 0;
  return make({.type = basic(kind_of(read)),
               .location = where,
               .value = read.value,
               .literal = is_literal ? Expr::Literal::number : Expr::Literal::none});
}

static const Type* wide_character(unsigned bits) {
  return basic(bits == 16 ? TypeKind::unsigned_ : TypeKind::unsigned_long);
}

const Expr* Typer::character(const Token& token) {
  const auto [bits, code] = read_character(token, diagnostics_);
  if (unit_.is_xc && bits == 8) return literal(code, token.location);
  return constant(bits == 8 ? basic(TypeKind::int_) : wide_character(bits), code, token.location);
}

const Expr* Typer::string(std::span<const Token> pieces) {
  const Location where = pieces[0].location;
  auto [bits, units] = read_string(pieces, diagnostics_);
  units.push_back(0);
  const Type* byte = unit_.is_xc ? fixed(8, false) : basic(TypeKind::char_);
  const Type* element = bits == 8 ? byte : wide_character(bits);
  if (units.size() * element->size() > kMaxObjectSize) {
    diagnostics_.fail(where, "string is too large: the limit is {} bytes", kMaxObjectSize);
  }
  Entity*& entity = strings_[{bits, units}];
  if (!entity) {
    Initialiser items;
    for (uint32_t i = 0; i < units.size(); ++i) {
      items.push_back({{element, i * element->size()}, constant(element, units[i], where)});
    }
    entity = &unit_.entities.emplace_back(Entity{.type = types_.array_of(element, units.size()),
                                                 .location = where,
                                                 .is_string = true,
                                                 .is_defined = true,
                                                 .initialiser = std::move(items)});
  }
  return reference(*entity, where);
}

const Expr* Typer::reference(Entity& entity, Location where) {
  entity.is_used = true;
  if (entity.room) return dereference(entity.room, where);
  return make({.kind = Kind::entity, .type = entity.type, .location = where, .entity = &entity});
}

const Expr* Typer::dereference(const Expr* pointer, Location where) {
  pointer = value(pointer);
  if (!pointer->type->is_pointer()) {
    diagnostics_.fail(where, "cannot dereference '{}': it is not a pointer", pointer->type->name());
  }
  return make({Kind::dereference, pointer->type->target, where, {pointer}});
}

const Expr* Typer::pointer_to(const Expr* lvalue, const Type* type) {
  const std::optional<StaticValue> address = static_address(*lvalue);
  if (address && !address->base) return constant(type, address->bits, lvalue->location);
  return make({Kind::address_of, type, lvalue->location, {lvalue}});
}

const Expr* Typer::address_of(const Expr* lvalue, Location where) {
  if (!lvalue->is_lvalue()) {
    diagnostics_.fail(where, "cannot take the address of a value that is not an lvalue");
  }
  if (lvalue->bits) diagnostics_.fail(where, "cannot take the address of a bit-field");
  if (lvalue->is(Kind::entity) && lvalue->entity->is_register) {
    diagnostics_.fail(where, "cannot take the address of register variable '{}'",
                      lvalue->entity->name);
  }
  if (lvalue->entity) lvalue->entity->may_be_set = true;
  return pointer_to(lvalue, types_.pointer_to(lvalue->type));
}

const Expr* Typer::subscript(const Expr* base, const Expr* index, Location where) {
  index = value(index);
  // An index that can reach every element loses nothing by its width.
  if (index->type->is_fixed && base->type->length &&
      *base->type->length - 1 <= low_mask(index->type->width())) {
    index = settled(index);
  }
  base = value(base);
  if (!base->type->is_pointer() && !index->type->is_pointer()) {
    diagnostics_.fail(where, "cannot subscript '{}': it is not an array or a pointer",
                      base->type->name());
  }
  if (!base->type->is_integer() && !index->type->is_integer()) {
    diagnostics_.fail(index->location, "a subscript must be an integer, not '{}'",
                      index->type->name());
  }
  return dereference(pointer_sum(base, index, false, where), where);
}

size_t Typer::member_index(const Type& record, const Token& name) {
  if (!record.is_record()) {
    diagnostics_.error(name.location, "'{}' is not a struct or a union, so it has no member '{}'",
                       record.name(), name.text);
    if (record.is_pointer() && record.target->is_record()) diagnostics_.note("did you mean '->'?");
    throw Abandoned{};
  }
  require_sized(record, name.location, "access to a member of");
  const auto found = record.tag->member_index.find(name.text);
  if (found == record.tag->member_index.end()) {
    diagnostics_.error(name.location, "'{}' has no member named '{}'", record.name(), name.text);
    std::vector<std::string_view> names;
    names.reserve(record.tag->member_index.size());
    for (const auto& entry : record.tag->member_index) names.push_back(entry.first);
    suggest(name.text, names, diagnostics_);
    throw Abandoned{};
  }
  return found->second;
}

const Expr* Typer::member(const Expr* record, const Token& name) {
  const size_t index = member_index(*record->type, name);
  const Member& found = record->type->tag->members[index];
  const Expr* part = make({.kind = Kind::member,
                           .type = types_.qualified(found.type, record->type->qualifiers),
                           .location = name.location,
                           .operands = {record},
                           .value = found.offset,
                           .bits = found.bits});
  return found.name.empty() ? member(part, name) : part;
}

const Expr* Typer::member_through(const Expr* pointer, const Token& name) {
  if (pointer->type->is_record()) {
    diagnostics_.error(name.location, "'{}' is not a pointer", pointer->type->name())
        .note("did you mean '.'?");
    throw Abandoned{};
  }
  return member(dereference(pointer, name.location), name);
}

const Expr* Typer::size_of(const Type& type, Location where) {
  const Type* size_type = basic(TypeKind::unsigned_);
  return type.variable_size ? convert(type.variable_size, size_type)
                            : constant(size_type, type.size(), where);
}

const Expr* Typer::temporary(const Type* type, Location where) {
  return reference(
      unit_.entities.emplace_back(Entity{.type = type, .location = where, .is_automatic = true}),
      where);
}

void Typer::require_sized(const Type& type, Location where, std::string_view use) {
  if (type.is_complete()) return;
  diagnostics_.fail(where, "{} {} type '{}'", use, type.is_function() ? "function" : "incomplete",
                    type.name());
}

const Expr* Typer::argument(const Expr* expr, const Type& function, size_t index) {
  if (index < function.parameters.size()) {
    return assigned(expr, function.parameters[index], fmt::format("argument {}", index + 1));
  }
  expr = promote(expr);
  require_sized(*expr->type, expr->location, "argument of");
  return convert(expr, promoted_argument(expr->type));
}

const Expr* Typer::call(const Expr* callee, std::vector<const Expr*> arguments, Location where) {
  const Entity* named = callee->is(Kind::entity) ? callee->entity : nullptr;
  callee = value(callee);
  if (!callee->type->is_pointer() || !callee->type->target->is_function()) {
    diagnostics_.fail(where, "cannot call '{}': it is not a function", callee->type->name());
  }
  const Type& function = *callee->type->target;
  const size_t wanted = function.parameters.size(), given = arguments.size();
  if (given < wanted || (given > wanted && function.has_prototype && !function.is_variadic)) {
    diagnostics_.error(where, "too {} arguments: expected {}, got {}",
                       given < wanted ? "few" : "many", wanted, given);
    if (named) {
      diagnostics_.note(named->location, fmt::format("'{}' is declared here", named->name));
    }
    throw Abandoned{};
  }
  if (!function.target->is_void()) require_sized(*function.target, where, "result of");
  for (size_t i = 0; i < given; ++i) arguments[i] = argument(arguments[i], function, i);
  arguments.insert(arguments.begin(), callee);
  const Expr* call = make({.kind = Kind::call,
                           .type = function.target,
                           .location = where,
                           .operands = std::move(arguments),
                           .has_call = true});
  check_format(*call, diagnostics_);
  return call;
}

}  // namespace xcc::c
