// Declarators are read as a list of steps, which are then applied to the specifiers' type.
#include <algorithm>

#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/parser/xc/refusals.h"
#include "compiler/frontend/source/limits.h"

namespace xcc::c {

// declarator: derivations attributes
Declarator Parser::declarator(const Specifiers& specifiers, Naming naming) {
  Declarator result{
      .location = here(), .type = specifiers.type, .attributes = specifiers.attributes};
  std::vector<Derivation> steps;
  derivations(naming, result, steps);
  attributes(result.attributes);
  if (naming == Naming::required && !steps.empty() && steps[0].kind == TypeKind::function) {
    annotations(result.attributes);
  }

  // A parameter that is declared as an array is a pointer, so its length need not be constant.
  const bool decays =
      naming == Naming::parameter && !steps.empty() && steps[0].kind == TypeKind::array;
  const Expr* length = decays ? steps[0].length : nullptr;
  if (length && !length->is(Expr::Kind::constant) && !has_effects(length)) {
    steps[0].length = nullptr;
  }
  for (size_t i = steps.size(); i-- > 0;) result.type = derive(result.type, steps[i]);
  result.type = types_.aligned(with_mode(result.type, result), result.attributes.alignment);
  if (naming == Naming::parameter && (result.type->is_array() || result.type->is_function())) {
    const Type* pointer =
        types_.pointer_to(result.type->is_array() ? result.type->target : result.type);
    result.type = types_.qualified(pointer, decays ? steps[0].qualifiers : 0);
  }
  if (result.type->is_function() && !steps.empty()) {
    result.parameters = std::move(steps[0].parameters);
  }
  return result;
}

// derivations: ("*" qualifiers)* [identifier | "(" derivations ")"] suffix*
// suffix: array-suffix | function-suffix
// The steps are listed from the name outwards.
void Parser::derivations(Naming naming, Declarator& result, std::vector<Derivation>& steps) {
  const Nested level = nest();
  attributes(result.attributes);
  if (accept("*")) {
    const Derivation pointer{TypeKind::pointer, previous().location, qualifiers(result.attributes)};
    derivations(naming, result, steps);
    steps.push_back(pointer);
    return;
  }
  if (starts_inner_declarator(naming)) {
    next();
    derivations(naming, result, steps);
    expect(")");
  } else if (naming == Naming::required ||
             (naming == Naming::parameter && peek().is(Token::Kind::identifier))) {
    if (peek().is(",") && peek().is_in_xc() && starts_type(1)) refuse_tuple(here(), diagnostics_);
    result.location = here();
    result.name = identifier().text;
  }
  while (peek().is("[") || peek().is("(")) {
    steps.push_back(peek().is("[") ? array_suffix(naming) : function_suffix());
  }
}

bool Parser::starts_inner_declarator(Naming naming) const {
  return peek().is("(") && (naming == Naming::required || peek(1).is("__attribute__") ||
                            !(peek(1).is(")") || starts_type(1)));
}

// array-suffix: "[" ["static"] qualifiers ["static"] [assignment | "*"] "]"
Derivation Parser::array_suffix(Naming naming) {
  Derivation step{TypeKind::array, next().location};
  if (naming == Naming::parameter) {
    accept("static");
    Attributes ignored;
    step.qualifiers = qualifiers(ignored);
    accept("static");
    step.is_star = peek(1).is("]") && accept("*");
  }
  if (!peek().is("]")) step.length = typer_.value(assignment());
  expect("]");
  return step;
}

// function-suffix: "(" ["void" | identifier ("," identifier)* | parameters] ")"
// parameters: parameter ("," parameter)* ["," "..."]
Derivation Parser::function_suffix() {
  Derivation step{TypeKind::function, next().location};
  ParameterList& list = step.parameters;
  list.has_prototype = peek().is_in_xc();
  if (accept(")")) return step;
  const Scopes::Open scope(scopes_);
  const Overridden sizes(sizes_, {});
  list.has_prototype = starts_type() || !(peek(1).is(",") || peek(1).is(")"));
  do {
    list.is_variadic = list.has_prototype && !list.entities.empty() && accept("...");
    if (list.is_variadic) break;
    Entity* entity =
        list.has_prototype
            ? parameter()
            : &unit_.entities.emplace_back(Entity{identifier().text, nullptr, previous().location});
    entity->is_automatic = true;
    if (entity->type && entity->type->is_void()) {
      if (list.entities.empty() && entity->name.empty() && peek().is(")")) break;
      diagnostics_.fail(entity->location, "a parameter cannot have type 'void'");
    }
    if (!entity->name.empty()) bind(entity->name, {entity->location, entity});
    list.entities.push_back(entity);
  } while (accept(","));
  expect(")");
  list.scope = std::move(scopes_.innermost());
  list.sizes = sizes_;
  return step;
}

// parameter: specifiers declarator
Entity* Parser::parameter() {
  const Location where = here();
  const Specifiers common = specifiers(true);
  if (!common.storage.empty() && common.storage != "register") {
    diagnostics_.error(where, "a parameter cannot be '{}'", common.storage);
  }
  const Declarator found = declarator(common, Naming::parameter);
  if (found.attributes.placement.is_pinned()) refuse_placement(found, "a parameter");
  return &unit_.entities.emplace_back(
      Entity{.name = found.name,
             .type = found.type,
             .location = found.location,
             .is_register = common.storage == "register",
             .is_used = found.attributes.may_be_unused || found.name.empty(),
             .placement = found.attributes.placement});
}

const Type* Parser::derive(const Type* base, const Derivation& step) {
  if (base->complexity >= kMaxTypeComplexity) {
    diagnostics_.fatal(step.location, "type is too complex: the limit is {} parts",
                       kMaxTypeComplexity);
  }
  if (step.kind == TypeKind::pointer) {
    return types_.qualified(types_.pointer_to(base), step.qualifiers);
  }
  if (step.kind == TypeKind::array) return array_type(base, step);
  if (base->is_array() || base->is_function()) {
    diagnostics_.fail(step.location, "a function cannot return '{}'", base->name());
  }
  const ParameterList& list = step.parameters;
  Type function{.kind = TypeKind::function,
                .target = types_.unqualified(base),
                .has_prototype = list.has_prototype,
                .is_variadic = list.is_variadic};
  if (list.has_prototype) {
    for (const Entity* entity : list.entities) {
      function.parameters.push_back(types_.unqualified(entity->type));
    }
  }
  return types_.add(std::move(function));
}

const Type* Parser::array_type(const Type* element, const Derivation& step) {
  typer_.require_sized(*element, step.location, "array of");
  const Expr* length =
      step.is_star ? typer_.constant(basic(TypeKind::int_), 1, step.location) : step.length;
  if (!length) return types_.array_of(element, std::nullopt);
  if (!length->type->is_integer()) {
    diagnostics_.fail(length->location, "an array's length must be an integer, not '{}'",
                      length->type->name());
  }
  if (length->is_integer_constant() && length->is_negative()) {
    diagnostics_.fail(length->location, "an array's length cannot be negative");
  }
  if (step.is_star || !length->is_integer_constant() || element->variable_size) {
    return variable_array(element, length);
  }
  if (length->value == 0) diagnostics_.extension(length->location, "an array of length 0");
  if (length->value > kMaxObjectSize / std::max(element->size(), 1U)) {
    diagnostics_.fail(length->location, "array is too large: the limit is {} bytes",
                      kMaxObjectSize);
  }
  return types_.array_of(element, length->value);
}

// type-name: specifiers declarator
const Type* Parser::type_name(Exprs* sizes) {
  Exprs own = std::exchange(sizes_, {});
  const Type* type = declarator(specifiers(false), Naming::abstract).type;
  std::swap(own, sizes_);
  if (sizes) sizes->insert(sizes->end(), own.begin(), own.end());
  return type;
}

}  // namespace xcc::c
