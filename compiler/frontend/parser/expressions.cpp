// The syntax of expressions. Their types are the Typer's business.
#include "compiler/frontend/lexer/numbers.h"
#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/parser/xc/refusals.h"
#include "compiler/frontend/source/spelling.h"

namespace xcc::c {

using Kind = Expr::Kind;

// expression: assignment ("," assignment)*
const Expr* Parser::expression() {
  const Expr* left = assignment();
  while (peek().is(",")) {
    const Location where = next().location;
    left = typer_.comma(left, assignment(), where);
  }
  return left;
}

// assignment: conditional [("=" | "+=" | "<<=" | ...) assignment]
const Expr* Parser::assignment() {
  const Expr* target = conditional();
  const Token& op = peek();
  if (!op.is(Token::Kind::punctuator) || !op.text.ends_with('=')) return target;
  if (target->is(Kind::comma) && op.is_in_xc()) refuse_tuple(target->location, diagnostics_);
  const Nested level = nest();
  next();
  const Expr* source = assignment();
  if (op.is("=")) return typer_.assign(target, source, op.location);
  return typer_.update(*binary_operator(op.text.substr(0, op.text.size() - 1)), target, source,
                       op.location);
}

static bool is_known(const Expr& test, bool truth) {
  return test.is(Kind::constant) && !test.type->is_floating() && (test.value != 0) == truth;
}

// conditional: binary ["?" [expression] ":" conditional]
const Expr* Parser::conditional() {
  const Expr* test = binary(0);
  if (!peek().is("?")) return test;
  const Location where = next().location;
  if (accept(":")) return kept_test(test->bits ? typer_.promote(test) : typer_.value(test), where);
  test = typer_.condition(test);
  const Expr* yes = arm(is_known(*test, false), &Parser::expression);
  expect(":");
  const Expr* no = arm(is_known(*test, true), &Parser::conditional);
  return typer_.conditional(test, yes, no, where);
}

// `test ?: other` gives the test's own value, unless that is zero.
const Expr* Parser::kept_test(const Expr* test, Location where) {
  diagnostics_.extension(where, "'?:' without its middle");
  const Expr* other = arm(is_known(*test, true), &Parser::conditional);
  if (test->is(Kind::constant))
    return typer_.conditional(typer_.condition(test), test, other, where);
  const Expr* kept = typer_.temporary(test->type, where);
  return typer_.conditional(typer_.condition(typer_.assign(kept, test, where)), kept, other, where);
}

const Expr* Parser::arm(bool is_skipped, const Expr* (Parser::*rule)()) {
  const Nested level = nest();
  const Raised skipped(diagnostics_.unevaluated, is_skipped);
  return (this->*rule)();
}

// constant-expression: conditional
const Expr* Parser::integer_constant() {
  const Expr* value = conditional();
  if (!value->is_integer_constant()) {
    diagnostics_.fail(value->location, "this is not an integer constant expression");
  }
  return value;
}

// binary: cast (operator cast)*
const Expr* Parser::binary(int weaker) {
  const Expr* left = cast();
  for (;;) {
    const BinaryOperator* op = binary_operator(peek().text);
    if (!op || op->precedence <= weaker) return left;
    const Location where = next().location;
    const Raised skipped(diagnostics_.unevaluated,
                         op->is_logical() && is_known(*left, op->spelling == "||"));
    const Expr* right = binary(op->precedence);
    const bool is_bitwise = op->spelling == "&" || op->spelling == "|" || op->spelling == "^";
    if (is_bitwise && right->is_comparison() && !left->is_comparison() && !previous().is(")")) {
      diagnostics_.warning(Warning::parentheses, where, "the comparison is made before this '{}'",
                           op->spelling);
    }
    left = typer_.binary(*op, left, right, where);
  }
}

// cast: "(" type-name ")" (cast | compound-literal postfix) | unary
const Expr* Parser::cast() {
  const Nested level = nest();
  if (!peek().is("(") || !starts_type(1)) return unary();
  const Location where = next().location;
  Exprs sizes;
  const Type* type = type_name(&sizes);
  if (peek().is_in_xc() && peek().is_word() && peek(1).is(",")) refuse_tuple(where, diagnostics_);
  expect(")");
  if (peek().is("{")) return postfix(after(sizes, compound_literal(type)));
  const Expr* operand = cast();
  if (const Expr* whole = union_of(operand, type, where)) return whole;
  return after(sizes, typer_.cast(operand, type, where));
}

// GNU C casts a value to a union that has a member of its type.
const Expr* Parser::union_of(const Expr* value, const Type* type, Location where) {
  if (!type->is_union()) return nullptr;
  value = typer_.value(value);
  for (const Member& member : type->tag->members) {
    if (member.bits || !compatible_unqualified(*member.type, *value->type)) continue;
    diagnostics_.extension(where, "a cast to a union");
    Expr literal = *typer_.temporary(type, where);
    literal.entity->initialiser = {{member, value}};
    literal.kind = Kind::compound_literal;
    literal.has_call = true;
    literal.depth = value->depth + 1;
    return typer_.value(typer_.make(std::move(literal)));
  }
  return nullptr;
}

// unary: ("++" | "--" | "&" | "*" | "+" | "-" | "~" | "!") cast | size-query | "&&" label-address
//      | primary postfix
const Expr* Parser::unary() {
  const Token& op = peek();
  if (op.is("sizeof") || op.is("_Alignof")) return size_query();
  if (accept("__extension__")) return cast();
  if (accept("&&")) return label_address(op.location);
  if (accept("++") || accept("--")) return increment(op, cast(), false);
  if (op.text.size() != 1 || op.text.find_first_of("&*+-~!") != 0) return postfix(primary());
  next();
  return typer_.unary(op, cast());
}

// size-query: ("sizeof" | "_Alignof") ("(" type-name ")" | unary)
const Expr* Parser::size_query() {
  const Nested level = nest();
  const Raised skipped(diagnostics_.unevaluated);
  const Token& keyword = next();
  const Type* type = nullptr;
  Exprs sizes;
  if (starts_type(1) && accept("(")) {
    type = type_name(&sizes);
    expect(")");
  }
  if (!type || peek().is("{")) {
    const Expr* operand = type ? postfix(compound_literal(type)) : unary();
    if (operand->bits && operand->is(Kind::member)) {
      diagnostics_.fail(keyword.location, "'{}' cannot be applied to a bit-field", keyword.text);
    }
    type = typer_.sized(operand)->type;
    sizes.push_back(operand);
  }
  if (keyword.is("sizeof") || !type->is_void())
    typer_.require_sized(*type, keyword.location,
                         fmt::format("'{}' cannot be applied to", keyword.text));
  if (!keyword.is("sizeof"))
    return typer_.constant(basic(TypeKind::unsigned_), type->alignment(), keyword.location);
  const Expr* size = typer_.size_of(*type, keyword.location);
  return type->variable_size ? after(sizes, size) : size;
}

// arguments: "(" [assignment ("," assignment)*] ")"
Exprs Parser::arguments() {
  expect("(");
  Exprs found;
  while (found.empty() ? !peek().is(")") : accept(",")) found.push_back(assignment());
  expect(")");
  return found;
}

// postfix: ("[" expression "]" | arguments | ("." | "->") identifier | "++" | "--")*
const Expr* Parser::postfix(const Expr* operand) {
  for (;;) {
    const Token& op = peek();
    if (accept("[")) {
      if (!at_range()) operand = typer_.subscript(operand, expression(), op.location);
      if (at_range())
        diagnostics_.fail(here(), "slices are not supported; loop over a range of indices");
      expect("]");
    } else if (op.is("(")) {
      operand = typer_.call(operand, arguments(), operand->location);
    } else if (accept(".")) {
      operand =
          unit_.is_xc ? xc_member(operand, identifier()) : typer_.member(operand, identifier());
    } else if (accept("->")) {
      operand = typer_.member_through(operand, identifier());
    } else if (accept("++") || accept("--")) {
      operand = increment(op, operand, true);
    } else {
      return operand;
    }
  }
}

const Expr* Parser::increment(const Token& op, const Expr* target, bool is_postfix) {
  const Expr* one = typer_.constant(basic(TypeKind::int_), 1, op.location);
  return typer_.update(*binary_operator(op.text.substr(1)), target, one, op.location, is_postfix);
}

// compound-literal: initialiser
const Expr* Parser::compound_literal(const Type* type) {
  const Location where = here();
  Entity& object = unit_.entities.emplace_back(Entity{.type = type,
                                                      .location = where,
                                                      .alignment = type->alignment(),
                                                      .is_automatic = function_.entity != nullptr,
                                                      .is_defined = true});
  const uint32_t deepest_outside = std::exchange(typer_.deepest, 0);
  initialiser(object);
  const uint32_t depth = std::exchange(typer_.deepest, deepest_outside) + 1;
  return typer_.make({.kind = object.is_automatic ? Kind::compound_literal : Kind::entity,
                      .type = object.type,
                      .location = where,
                      .entity = &object,
                      .has_call = true,
                      .depth = depth});
}

// primary: identifier | number | character | string+ | "_Generic" generic-selection
//        | "(" expression ")" | "(" statement-expression ")"
const Expr* Parser::primary() {
  const Token& token = peek();
  if (token.is(Token::Kind::identifier) && !typedef_named(token)) return name_use(next());
  if (token.is(Token::Kind::number)) return typer_.number(next());
  if (at_binary_literal() && accept("%"))
    return typer_.integer(read_binary(next(), diagnostics_), previous().location);
  if (token.is(Token::Kind::character)) return typer_.character(next());
  if (token.is(Token::Kind::string)) return typer_.string(string_pieces());
  if (accept("_Generic")) return generic_selection();
  if (!accept("(")) expected("an expression");
  const Expr* inner = peek().is("{") ? statement_expression(token.location) : expression();
  expect(")");
  return inner;
}

std::span<const Token> Parser::string_pieces() {
  const Token* first = &peek();
  if (!first->is(Token::Kind::string)) expected("a string");
  while (peek().is(Token::Kind::string)) next();
  return {first, &peek()};
}

// `int printf();` says too little, since variadic arguments are passed in a way of their own.
static bool needs_library_prototype(const Entity& entity) {
  return entity.type->is_function() && !entity.type->has_prototype && !entity.is_defined &&
         (entity.name.ends_with("printf") || entity.name.ends_with("scanf"));
}

const Expr* Parser::name_use(const Token& name) {
  const Location where = name.location;
  if (const Expr* call = stdio_use(name)) return call;
  const Name* meaning = scopes_.find(name.text);
  if (!meaning && declare_ahead(name)) meaning = scopes_.find(name.text);
  if (meaning && meaning->enumerator) {
    Expr value = *meaning->enumerator;
    value.location = where;
    return typer_.make(std::move(value));
  }
  Entity* entity = meaning && meaning->entity->type ? meaning->entity : nullptr;
  const bool is_called = peek().is("(");
  if (is_called && name.is("alloca") &&
      (!entity || (entity->is_external() && !entity->is_defined))) {
    return alloca_call(where);
  }
  if (entity) {
    const Expr* known =
        needs_library_prototype(*entity) ? library_function(name.text, where) : nullptr;
    return known ? known : typer_.reference(*entity, where);
  }
  if (const Expr* value = built_in(name)) return value;
  if (!is_called || name.is_in_xc())
    unknown_name(name, fmt::format("'{}' is undeclared", name.text));
  if (!library_functions_.contains(name.text)) {
    const Entity* declared = library_.find(name.text);
    diagnostics_.warning(
        declared ? Warning::implicit_library_declaration : Warning::implicit_function_declaration,
        where, "implicit declaration of function '{}'", name.text);
    if (declared) {
      diagnostics_.note(declared->location, "the library declares it here");
    } else {
      suggest(name.text, scopes_.all_names(), diagnostics_);
    }
  }
  const Expr* known = library_function(name.text, where);
  return known ? known : typer_.reference(declare_implicitly(name), where);
}

// generic-selection: "(" assignment ("," (type-name | "default") ":" assignment)+ ")"
const Expr* Parser::generic_selection() {
  expect("(");
  const Expr* control = typer_.value(arm(true, &Parser::assignment));
  const Expr *chosen = nullptr, *fallback = nullptr;
  while (accept(",")) {
    const Location where = here();
    const Type* type = accept("default") ? nullptr : type_name();
    const bool applies =
        !type || (type->kind == control->type->kind && compatible(*type, *control->type));
    expect(":");
    const Expr* value = arm(!applies, &Parser::assignment);
    if (applies && std::exchange(type ? chosen : fallback, value)) {
      diagnostics_.fail(where, "this association of '_Generic' repeats an earlier one");
    }
  }
  expect(")");
  if (!chosen && !fallback) {
    diagnostics_.fail(control->location, "no association of '_Generic' matches '{}'",
                      control->type->name());
  }
  return chosen ? chosen : fallback;
}

}  // namespace xcc::c
