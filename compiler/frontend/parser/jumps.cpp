// Labels, and what a jump must do for the scopes that it leaves.
#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/source/limits.h"

namespace xcc::c {

using Kind = Stmt::Kind;

LabelId Parser::named_label(const Token& name) {
  if (const LabelId* local = scopes_.find_label(name.text)) return *local;
  LabelId& id = function_.label_names[name.text];
  if (!id) id = function_.labels.add({name.text, name.location});
  return id;
}

// used-label: identifier
LabelId Parser::used_label() {
  const LabelId id = named_label(identifier());
  function_.labels[id].is_used = true;
  return id;
}

LabelId Parser::define_label(const Token& name) {
  const LabelId id = named_label(name);
  Label& label = function_.labels[id];
  if (label.is_defined) {
    clash(name.location, fmt::format("redefinition of label '{}'", name.text), label.location);
  }
  label.location = name.location;
  label.region = function_.region;
  label.is_defined = true;
  return id;
}

// local-labels: identifier ("," identifier)* ";"
void Parser::local_labels() {
  do {
    const Token& name = identifier();
    scopes_.innermost().labels[name.text] = function_.labels.add({name.text, name.location});
  } while (accept(","));
  expect(";");
}

// A label's address is only a number, which is not 0.
static uint64_t address_of(LabelId label) { return label.index + 1; }

// label-address: used-label
const Expr* Parser::label_address(Location where) {
  if (!function_.entity) diagnostics_.fail(where, "a label's address must be inside a function");
  diagnostics_.extension(where, "the address of a label");
  const LabelId label = used_label();
  if (address_of(label) > UINT16_MAX) {
    diagnostics_.fail(where, "too many labels: the limit is {}", UINT16_MAX);
  }
  function_.labels[label].is_addressed = true;
  return typer_.constant(types_.pointer_to(basic(TypeKind::void_)), address_of(label), where);
}

// computed-goto: expression ";"
const Stmt* Parser::computed_goto(Location where) {
  const Expr* target = typer_.value(expression());
  if (!target->type->is_pointer()) {
    diagnostics_.fail(target->location, "'goto *' needs a pointer, not '{}'", target->type->name());
  }
  expect(";");
  const Type* number = basic(TypeKind::unsigned_);
  if (!function_.computed_target) function_.computed_target = typer_.temporary(number, where);
  const Expr* choice =
      typer_.assign(function_.computed_target, typer_.convert(target, number), where);
  const Stmt* leave =
      add({.kind = Kind::goto_, .location = where, .label = dispatch_label(function_.region)});
  return add({.location = where, .children = {evaluate(choice), leave}});
}

// The nearest region, from this one outwards, that has something to do when it is left.
size_t Parser::cleaned_region(size_t region) const {
  while (region != 0 && !function_.regions[region].cleanup)
    region = function_.regions[region].enclosing;
  return region;
}

LabelId Parser::dispatch_label(size_t region) {
  LabelId& label = function_.regions[cleaned_region(region)].dispatch;
  if (!label) label = new_label();
  return label;
}

// For each region with a cleanup, and for the function, which ends in unreachable() instead:
//     if (0) { dispatch: switch (target) { its own labels } cleanup; goto the enclosing dispatch; }
const Stmt* Parser::dispatcher() {
  const Location where = function_.computed_target->location;
  std::vector<std::vector<Case>> cases(function_.regions.size());
  for (const LabelId id : function_.labels.ids()) {
    const Label& label = function_.labels[id];
    if (label.is_addressed)
      cases[cleaned_region(label.region)].push_back({address_of(id), address_of(id), id});
  }
  Stmts steps;
  for (size_t i = function_.regions.size(); i-- > 0;) {
    const Region& region = function_.regions[i];
    if (!region.dispatch) continue;
    Stmt* table = add({Kind::switch_,
                       where,
                       typer_.value(function_.computed_target),
                       {add({.location = where})}});
    table->label = table->break_label = new_label();
    table->cases = std::move(cases[i]);
    steps.push_back(add({.kind = Kind::label, .location = where, .label = region.dispatch}));
    steps.push_back(table);
    if (i == 0) break;
    steps.push_back(add({.kind = Kind::goto_,
                         .location = where,
                         .label = dispatch_label(region.enclosing),
                         .cleanups = {region.cleanup}}));
  }
  steps.push_back(evaluate(typer_.make({Expr::Kind::unreachable, basic(TypeKind::void_), where})));
  return add({Kind::if_,
              where,
              typer_.constant(basic(TypeKind::int_), 0, where),
              {add({.location = where, .children = steps})}});
}

const Stmt* Parser::jump(Stmt stmt) {
  return function_.jumps.emplace_back(Jump{add(std::move(stmt)), function_.region}).statement;
}

// It lasts to the end of the block.
void Parser::open_region(std::string_view description, const Expr* cleanup) {
  const size_t depth = function_.regions[function_.region].depth + 1;
  if (depth > kMaxNesting) {
    diagnostics_.fatal(here(), "nesting is too deep: the limit is {} levels", kMaxNesting);
  }
  function_.regions.push_back({function_.region, description, cleanup, depth});
  function_.region = function_.regions.size() - 1;
}

// Gives the region that this leads to, which is `outer` if that encloses the first.
size_t Parser::leave_regions(size_t region, size_t outer, Stmt& leaving) const {
  for (; region > outer; region = function_.regions[region].enclosing) {
    if (const Expr* cleanup = function_.regions[region].cleanup)
      leaving.cleanups.push_back(cleanup);
  }
  return region;
}

void Parser::resolve_jumps() {
  for (const Label& label : function_.labels) {
    if (label.name.empty()) continue;
    if (label.is_used && !label.is_defined) {
      diagnostics_.error(label.location, "label '{}' is not defined", label.name);
    } else if (!label.is_used) {
      diagnostics_.warning(Warning::unused_label, label.location, "label '{}' is never used",
                           label.name);
    }
  }
  for (const auto& [statement, region] : function_.jumps) {
    const size_t wanted = statement->label ? function_.labels[statement->label].region : 0;
    if (leave_regions(region, wanted, *statement) != wanted) {
      diagnostics_.error(statement->location, "cannot jump into {}",
                         function_.regions[wanted].description);
    }
    const Expr* last = function_.regions[0].cleanup;
    if (last && statement->kind == Kind::return_) statement->cleanups.push_back(last);
  }
}

}  // namespace xcc::c
