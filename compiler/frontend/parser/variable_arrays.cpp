// Variable-length arrays and alloca. A hidden variable holds each size, and another points to the
// array's room. The library hands that out like a stack; leaving a scope goes back to a mark.
#include "compiler/frontend/parser/parser.h"

namespace xcc::c {

// The size is an unsigned long, so that the library can see that one is too large.
const Type* Parser::variable_array(const Type* element, const Expr* length) {
  const Location where = length->location;
  const Type* wide = basic(TypeKind::unsigned_long);
  const Expr* size = typer_.temporary(wide, where);
  const Expr* each =
      element->variable_size ? element->variable_size : typer_.size_of(*element, where);
  sizes_.push_back(typer_.assign(
      size, typer_.binary(*binary_operator("*"), typer_.convert(length, wide), each, where),
      where));
  return types_.add({.kind = TypeKind::array,
                     .qualifiers = element->qualifiers,
                     .target = element,
                     .variable_size = typer_.value(size)});
}

const Expr* Parser::after(const Exprs& sizes, const Expr* value) {
  for (size_t i = sizes.size(); i-- > 0;) value = typer_.comma(sizes[i], value, value->location);
  return value;
}

void Parser::begin_variable_type(const Specifiers& specifiers, const Declarator& declarator,
                                 Stmts& out) {
  const Type& type = *declarator.type;
  if (scopes_.is_file_scope() || !function_.entity) {
    diagnostics_.fail(declarator.location,
                      "outside a function, the length of '{}' must be a constant", declarator.name);
  }
  if (specifiers.storage == "extern" || (type.is_function() && specifiers.storage != "typedef") ||
      (type.variable_size && specifiers.storage == "static")) {
    diagnostics_.fail(declarator.location, "'{}' is not automatic, so its length must be constant",
                      declarator.name);
  }
  for (const Expr* size : std::exchange(sizes_, {})) out.push_back(evaluate(size));
  open_region("the scope of a variable-length array");
}

// Gives what frees all the room that is taken from here on.
const Expr* Parser::mark_room(Stmts& out, Location where) {
  const Expr* top = library_call("__mark_room", {}, where);
  const Expr* mark = typer_.temporary(top->type, where);
  out.push_back(evaluate(typer_.assign(mark, top, where)));
  return library_call("__release_room", {mark}, where);
}

void Parser::allocate(Entity& array, Stmts& out) {
  const Location where = array.location;
  function_.regions[function_.region].cleanup = mark_room(out, where);
  array.room = typer_.temporary(types_.pointer_to(array.type), where);
  const Expr* room = library_call("__take_room", {array.type->variable_size}, where);
  out.push_back(evaluate(typer_.assign(array.room, room, where)));
}

// alloca-call: arguments
const Expr* Parser::alloca_call(Location where) {
  if (!function_.entity) diagnostics_.fail(where, "'alloca' must be inside a function");
  const Expr* room = library_call("__take_room", arguments(), where);
  const Expr*& cleanup = function_.regions[0].cleanup;
  if (!cleanup) cleanup = mark_room(function_.prologue, where);
  return room;
}

}  // namespace xcc::c
