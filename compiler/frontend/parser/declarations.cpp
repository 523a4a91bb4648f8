// Declarations and function definitions: scope, linkage, and what may be declared twice.
#include <algorithm>

#include "compiler/frontend/parser/parser.h"

namespace xcc::c {

// declaration: static-assertion
//            | specifiers [init-declarator ("," init-declarator)*] ";"
//            | specifiers declarator function-definition
void Parser::declaration(Stmts& out) {
  if (peek().is("_Static_assert")) return static_assertion();
  if (peek().is("__asm") || (peek().is("asm") && peek(1).is("{"))) {
    diagnostics_.fail(here(), "an '{}' block must be inside a function", peek().text);
  }
  const Overridden sizes(sizes_, {});
  const Token& start = peek();
  const Specifiers common = specifiers(true);
  if (lacks_semicolon() || accept(";")) {
    if (!common.type->tag && !start.is("__attribute__")) {
      diagnostics_.warning(Warning::missing_declarations, start.location, "this declares nothing");
    }
    return;
  }
  DeclaratorList declarators{common, position_};
  Declarator first = declarator(common, Naming::required);
  const auto& list = first.parameters;
  if (list &&
      (peek().is("{") || (!list->has_prototype && !list->entities.empty() && starts_type()))) {
    return function_definition(common, std::move(first));
  }
  init_declarator(common, first, out);
  while (accept(",")) init_declarator(common, later_declarator(declarators), out);
  expect(";");
}

// static-assertion: "_Static_assert" "(" constant-expression ["," string] ")" ";"
void Parser::static_assertion() {
  const Location where = next().location;
  expect("(");
  const bool holds = integer_constant()->value != 0;
  const std::string message = accept(",") ? ": " + spell(string_pieces()) : "";
  expect(")");
  expect(";");
  if (!holds) diagnostics_.error(where, "static assertion failed{}", message);
}

// init-declarator: declarator ["=" initialiser]
void Parser::init_declarator(const Specifiers& specifiers, const Declarator& declarator,
                             Stmts& out) {
  const Location where = declarator.location;
  if (const auto& list = declarator.parameters;
      list && !list->has_prototype && !list->entities.empty()) {
    diagnostics_.fail(list->entities[0]->location, "unknown type name '{}'",
                      list->entities[0]->name);
  }
  if (specifiers.is_inferred) return inferred_declarator(specifiers, declarator, out);
  if (declarator.type->is_variably_modified()) begin_variable_type(specifiers, declarator, out);
  if (specifiers.storage == "typedef") return declare_typedef(declarator);
  Entity& entity = declare(specifiers, declarator);
  const bool is_function = entity.type->is_function();
  entity.is_defined |= !is_function && (specifiers.storage != "extern" || peek().is("="));
  if (accept("=")) {
    if (is_function || (specifiers.storage == "extern" && !scopes_.is_file_scope())) {
      diagnostics_.fail(where, "'{}' cannot have an initialiser here", entity.name);
    }
    if (entity.initialiser) {
      clash(where, fmt::format("redefinition of '{}'", entity.name), entity.location);
    }
    entity.location = where;
    initialiser(entity);
  } else if (entity.linkage == Linkage::none && !entity.type->is_complete()) {
    diagnostics_.error(where, "'{}' has incomplete type '{}'", entity.name, entity.type->name());
  } else if (entity.is_automatic && previous().is_in_xc() && !entity.type->variable_size &&
             entity.type->innermost_element().is_record()) {
    entity.initialiser.emplace();
  }
  if (entity.is_automatic) begin_life(entity, declarator.attributes, out);
}

// inferred-declarator: identifier "=" assignment
void Parser::inferred_declarator(const Specifiers& specifiers, Declarator declarator, Stmts& out) {
  if (scopes_.is_file_scope() || !specifiers.storage.empty() || !declarator.type->is_integer()) {
    diagnostics_.fail(declarator.location, "'__auto_type' can declare only a plain local");
  }
  expect("=");
  const Expr* value = typer_.value(assignment());
  typer_.require_sized(*value->type, value->location, "value of");
  declarator.type = types_.qualified(value->type, declarator.type->qualifiers);
  Entity& variable = declare(specifiers, declarator);
  variable.is_defined = true;
  variable.initialiser = {{{variable.type}, value}};
  begin_life(variable, declarator.attributes, out);
}

void Parser::begin_life(Entity& variable, const Attributes& attributes, Stmts& out) {
  const Location where = variable.location;
  if (variable.type->variable_size) allocate(variable, out);
  if (variable.initialiser) {
    out.push_back(add({.kind = Stmt::Kind::initialise, .location = where, .entity = &variable}));
  }
  if (!attributes.cleanup) return;
  const Expr* address = typer_.address_of(typer_.reference(variable, where), where);
  open_region("the scope of a variable with a cleanup",
              typer_.call(attributes.cleanup, {address}, where));
}

void Parser::clash(Location where, const std::string& problem, Location before) {
  diagnostics_.error(where, "{}", problem).note(before, "the earlier declaration is here");
  throw Abandoned{};
}

void Parser::bind(std::string_view name, const Name& meaning) {
  const auto [slot, is_new] = scopes_.innermost().names.emplace(name, meaning);
  if (is_new || (meaning.entity && meaning.entity == slot->second.entity)) return;
  clash(meaning.location, fmt::format("redefinition of '{}'", name), slot->second.location);
}

void Parser::declare_typedef(const Declarator& declarator) {
  refuse_placement(declarator, "a type");
  if (restates_xc_type(declarator)) return;
  const Name* earlier =
      scopes_.innermost().names.contains(declarator.name) ? scopes_.find(declarator.name) : nullptr;
  if (earlier && earlier->type && compatible(*earlier->type, *declarator.type)) return;
  bind(declarator.name, {.location = declarator.location, .type = declarator.type});
}

Entity& Parser::declare(const Specifiers& specifiers, const Declarator& declarator) {
  const std::string_view storage = specifiers.storage;
  const bool is_function = declarator.type->is_function(), is_global = scopes_.is_file_scope();
  if ((is_global || is_function) && !storage.empty() && storage != "extern" &&
      !(is_global && storage == "static")) {
    diagnostics_.fail(declarator.location, "'{}' cannot be '{}' here", declarator.name, storage);
  }
  if (specifiers.is_inline && !is_function) {
    diagnostics_.error(declarator.location, "only a function can be 'inline'");
  }
  Entity& entity = is_global || is_function || storage == "extern"
                       ? declare_linked(specifiers, declarator)
                       : unit_.entities.emplace_back(Entity{.name = declarator.name,
                                                            .type = declarator.type,
                                                            .location = declarator.location,
                                                            .is_automatic = storage != "static",
                                                            .is_register = storage == "register"});
  entity.is_used |= declarator.attributes.may_be_unused;
  entity.never_inline |= declarator.attributes.never_inline;
  entity.always_inline |= declarator.attributes.always_inline;
  entity.never_returns |= declarator.attributes.never_returns;
  entity.is_inline |= specifiers.is_inline;
  take_requests(entity, declarator);
  take_placement(entity, declarator);
  take_function_kind(entity, declarator);
  entity.alignment = std::max(entity.alignment, declarator.type->alignment());
  if (entity.alignment > 1 && (is_function || entity.type->variable_size)) {
    diagnostics_.error(declarator.location, "aligning a {} is not supported",
                       is_function ? "function" : "variable-length array");
  }
  if (is_global && declarator.attributes.alias)
    aliases_.emplace_back(&entity, declarator.attributes.alias);
  if (is_global) entity.is_only_inline &= specifiers.is_inline && storage != "extern";
  bind(declarator.name, {declarator.location, &entity});
  return entity;
}

Entity& Parser::declare_linked(const Specifiers& specifiers, const Declarator& declarator) {
  const Location where = declarator.location;
  const Linkage linkage = specifiers.storage == "static" ? Linkage::internal : Linkage::external;
  Entity*& entity = linked_[declarator.name];
  if (!entity) {
    entity = &unit_.entities.emplace_back(Entity{declarator.name, declarator.type, where, linkage});
  }
  const bool inherits = linkage == Linkage::external &&
                        (specifiers.storage == "extern" || declarator.type->is_function());
  if (!inherits && entity->linkage != linkage) {
    clash(where, fmt::format("'{}' is declared both static and not static", entity->name),
          entity->location);
  }
  // An old-style definition is compared with a prototype once its parameters have their types.
  const bool is_old_style = declarator.parameters && !declarator.type->has_prototype &&
                            !declarator.parameters->entities.empty();
  if (is_old_style && entity->type->is_function()
          ? !compatible(*entity->type->target, *declarator.type->target)
          : !compatible(*entity->type, *declarator.type)) {
    const bool overloads =
        unit_.is_xc && entity->type->is_function() && declarator.type->is_function();
    clash(where,
          fmt::format("conflicting types for '{}': '{}', but earlier '{}'{}", entity->name,
                      declarator.type->name(), entity->type->name(),
                      overloads ? "; overloading is not supported" : ""),
          entity->location);
  }
  entity->type = types_.composite(entity->type, declarator.type);
  return *entity;
}

Entity& Parser::declare_implicitly(const Token& name) {
  const Type function{.kind = TypeKind::function, .target = basic(TypeKind::int_)};
  const auto earlier = linked_.find(name.text);
  const Type* type = earlier != linked_.end() ? earlier->second->type : types_.add(function);
  return declare({.storage = "extern"}, {name.text, name.location, type});
}

// function-definition: old-style-declarations function-body
void Parser::function_definition(const Specifiers& specifiers, Declarator declarator) {
  const Location where = declarator.location;
  if (!scopes_.is_file_scope()) {
    diagnostics_.fail(where, "a function cannot be defined inside another");
  }
  if (declarator.type->is_variably_modified())
    begin_variable_type(specifiers, declarator, function_.prologue);
  Entity& function = declare(specifiers, declarator);
  if (function.is_defined) {
    clash(where, fmt::format("redefinition of '{}'", function.name), function.location);
  }
  const Type& result = *function.type->target;
  if (function.name == "main" && !result.is_integer() && !result.is_void())
    diagnostics_.error(where, "'main' must return 'int' or 'void', not '{}'", result.name());
  function.is_defined = true;
  function.location = where;
  function.parameters = declarator.parameters->entities;
  if (!postpone_body(function, declarator)) finish_definition(function, std::move(declarator));
}

void Parser::finish_definition(Entity& function, Declarator declarator) {
  const Scopes::Open scope(scopes_, std::move(declarator.parameters->scope));
  const Overridden state(function_, {.entity = &function});
  if (!declarator.type->has_prototype) {
    old_style_declarations(function.parameters);
    check_old_style(function);
  }
  if (!function.type->target->is_void()) {
    typer_.require_sized(*function.type->target, function.location, "result of");
  }
  for (const Entity* parameter : function.parameters) {
    typer_.require_sized(*parameter->type, parameter->location, "parameter of");
  }
  const size_t first_local = unit_.entities.size();
  function.body = function_body(declarator.parameters->sizes);
  function.end = previous().location;
  warn_of_unused(first_local);
}

// function-body: "{" block
const Stmt* Parser::function_body(const Exprs& sizes) {
  Stmt* whole = add({.location = here()});
  for (const Expr* size : sizes) function_.prologue.push_back(evaluate(size));
  // An old-style definition has its sizes after the brackets.
  for (const Expr* size : sizes_) function_.prologue.push_back(evaluate(size));
  expect("{");
  const Stmt* body = block();
  resolve_jumps();
  whole->children = function_.prologue;
  if (function_.computed_target) whole->children.push_back(dispatcher());
  whole->children.push_back(body);
  if (const Expr* cleanup = function_.regions[0].cleanup) whole->cleanups = {cleanup};
  return whole;
}

// old-style-declarations: (specifiers declarator ("," declarator)* ";")*
void Parser::old_style_declarations(const std::vector<Entity*>& parameters) {
  for (Entity* parameter : parameters) parameter->type = basic(TypeKind::int_);
  while (!peek().is("{")) {
    const Specifiers common = specifiers(true);
    do {
      const Declarator found = declarator(common, Naming::parameter);
      const auto parameter = std::ranges::find(parameters, found.name, &Entity::name);
      if (parameter == parameters.end()) {
        diagnostics_.fail(found.location, "'{}' is not a parameter", found.name);
      }
      (*parameter)->type = found.type;
    } while (accept(","));
    expect(";");
  }
}

void Parser::check_old_style(const Entity& function) {
  const auto agree = [&](const Type* declared, const Entity* parameter) {
    return compatible_unqualified(*declared, *parameter->type) ||
           compatible_unqualified(*declared, *promoted_argument(parameter->type));
  };
  if (function.type->has_prototype &&
      !std::ranges::equal(function.type->parameters, function.parameters, agree)) {
    diagnostics_.fail(function.location, "the parameters of '{}' do not match its prototype '{}'",
                      function.name, function.type->name());
  }
}

}  // namespace xcc::c
