// Statements and labels.
#include <algorithm>

#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/typing/suspicions.h"
#include "semantics/support/text.h"

namespace xcc::c {

using Kind = Stmt::Kind;

// block: block-item* "}"
Stmt* Parser::block() {
  Stmt* result = add({Kind::block, previous().location});
  const size_t outer = function_.region;
  while (!peek().is("}") && !at_end()) {
    const size_t start = position_;
    try {
      block_item(result->children);
    } catch (const Abandoned&) {
      recover(start);
    }
  }
  if (!accept("}")) diagnostics_.fatal(result->location, "expected '}}' to close this '{{'");
  function_.region = leave_regions(function_.region, outer, *result);
  return result;
}

// block-item: label | "__label__" local-labels | declaration | unlabelled-statement
void Parser::block_item(Stmts& out) {
  if (starts_label()) {
    out.push_back(label());
    if (peek().is("}") || (!starts_label() && starts_declaration()))
      diagnostics_.extension(here(), "a label without a statement");
  } else if (accept("__label__")) {
    local_labels();
  } else if (starts_declaration()) {
    declaration(out);
  } else {
    out.push_back(unlabelled_statement());
  }
}

// statement: label* unlabelled-statement
const Stmt* Parser::statement() {
  if (!starts_label()) return unlabelled_statement();
  Stmt* group = add({Kind::block, here()});
  while (starts_label()) group->children.push_back(label());
  group->children.push_back(unlabelled_statement());
  return group;
}

const Stmt* Parser::body(Targets targets) {
  const Overridden inner(targets_, targets);
  return statement();
}

// unlabelled-statement: "{" block | "if" if-statement | ... | expression-statement
const Stmt* Parser::unlabelled_statement() {
  const Nested level = nest();
  const Scopes::Open scope(scopes_);
  Attributes ignored;
  attributes(ignored);
  const Location where = here();
  if (accept("{")) return block();
  if (accept(kUnrollPragma)) return unrolled_loop();
  if (accept("if")) return if_statement(where);
  if (accept("while")) return while_statement(where);
  if (accept("do")) return do_statement(where);
  if (accept("for")) return for_statement(where);
  if (accept("switch")) return switch_statement(where);
  if (accept("return")) return return_statement(where);
  if (accept("__asm") || (peek().is("asm") && !scopes_.find("asm") && accept("asm"))) {
    return assembly_statement(where);
  }
  if (accept("goto") || accept("break") || accept("continue")) return jump_statement(previous());
  return expression_statement(";");
}

// expression-statement: [expression] ";"
const Stmt* Parser::expression_statement(std::string_view closer) {
  const Location where = here();
  if (accept(closer)) return add({Kind::block, where});
  const Stmt* result = add({Kind::expression, where, typer_.value(expression())});
  expect(closer);
  // The last statement of a statement expression is its value.
  if (!peek().is("}") || !peek(1).is(")")) check_discarded(*result->value, diagnostics_);
  return result;
}

bool Parser::starts_label() const {
  return peek().is("case") || peek().is("default") ||
         (peek().is(Token::Kind::identifier) && peek(1).is(":"));
}

// label: (identifier | case-label) ":"
const Stmt* Parser::label() {
  const Token& first = next();
  Stmt* result = add({Kind::label, first.location});
  result->label = first.is(Token::Kind::keyword) ? case_label(first) : define_label(first);
  expect(":");
  return result;
}

// case-range: constant-expression ["..." constant-expression]
//           | [constant-expression] ".." [constant-expression]
std::pair<uint64_t, uint64_t> Parser::case_range(const Type* type) {
  const auto bound = [&](bool is_open, Exact extreme) {
    return typer_.assigned(is_open ? typer_.literal(extreme, here()) : integer_constant(), type,
                           "a case");
  };
  const Interval all = values_of(*type);
  const Expr* first = bound(at_range(), all.low);
  const uint64_t low = first->value;
  if (!peek().is("..") && !peek().is("...")) {
    const Expr& tested = *targets_.switch_->statement->value;
    if (tested.is(Expr::Kind::convert) && tested[0].type->is_integer())
      check_equality(tested[0], *first, first->location, diagnostics_);
    return {low, low};
  }
  const bool may_be_open = at_range();
  if (!may_be_open) diagnostics_.extension(here(), "a range");
  next();
  return {low, bound(may_be_open && peek().is(":"), all.high)->value};
}

// case-label: "default" | "case" case-range
LabelId Parser::case_label(const Token& keyword) {
  const Location where = keyword.location;
  if (!targets_.switch_) diagnostics_.fail(where, "'{}' is not inside a switch", keyword.text);
  Stmt& owner = *targets_.switch_->statement;
  if (function_.region != function_.labels[owner.break_label].region) {
    diagnostics_.error(where, "a switch cannot jump into {}",
                       function_.regions[function_.region].description);
  }
  if (keyword.is("default")) {
    if (owner.label != owner.break_label) {
      diagnostics_.error(where, "this switch already has a default");
    }
    return owner.label = new_label();
  }
  const Type* type = owner.value->type;
  const auto [low, high] = case_range(type);
  // Flipping the sign bit puts signed values in order.
  const uint64_t bias = uint64_t{type->is_signed()} << (type->width() - 1);
  if ((high ^ bias) < (low ^ bias)) diagnostics_.fail(where, "this case range is empty");
  auto& ranges = targets_.switch_->ranges;
  const auto below = std::make_reverse_iterator(ranges.upper_bound(high ^ bias));
  if (below != ranges.rend() && below->second.first >= (low ^ bias)) {
    diagnostics_.error(where, "duplicate case value")
        .note(below->second.second, "the earlier case is here");
  }
  ranges[low ^ bias] = {high ^ bias, where};
  return owner.cases.emplace_back(Case{low, high, new_label()}).label;
}

// condition: expression
const Expr* Parser::condition() {
  const bool is_bracketed = peek().is("(");
  const Expr* test = expression();
  if (test->is(Expr::Kind::assign) && !is_bracketed) {
    diagnostics_
        .warning(Warning::parentheses, test->location, "an assignment is used as a condition")
        .note("write '==' to compare, or put it in a second pair of brackets");
  }
  return typer_.condition(test);
}

// bracketed-condition: "(" condition ")"
const Expr* Parser::bracketed_condition() {
  expect("(");
  const Expr* test = condition();
  expect(")");
  return test;
}

// if-statement: bracketed-condition statement ["else" statement]
// A chain of `else if` is read in a loop, so that its length does not count as nesting.
const Stmt* Parser::if_statement(Location where) {
  Stmt* first = add({Kind::if_, where});
  for (Stmt* link = first;;) {
    link->value = bracketed_condition();
    if (peek().is(";") && !peek(1).is("else") &&
        here().offset == previous().location.just_after().offset) {
      diagnostics_.warning(Warning::empty_body, here(), "this ';' is the whole body of the 'if'");
    }
    link->children.push_back(statement());
    if (!accept("else")) return first;
    if (!peek().is("if")) {
      link->children.push_back(statement());
      return first;
    }
    Stmt* following = add({Kind::if_, next().location});
    std::exchange(link, following)->children.push_back(following);
  }
}

// unrolled-loop: unroll-pragma (for-statement | while-statement | do-statement)
const Stmt* Parser::unrolled_loop() {
  if (!peek().is("for") && !peek().is("while") && !peek().is("do")) {
    diagnostics_.fail(previous().location, "'#pragma unroll' must come just before a loop");
  }
  function_.unrolls_next_loop = true;
  return unlabelled_statement();
}

Stmt* Parser::new_loop(Kind kind, Location where) {
  Stmt* loop = add({kind, where});
  loop->must_unroll = std::exchange(function_.unrolls_next_loop, false);
  loop->label = new_label();
  loop->break_label = new_label();
  return loop;
}

// loop-body: [":" "unroll"] statement
void Parser::loop_body(Stmt& loop) {
  if (peek().is_in_xc() && accept(":")) {
    if (lower_case(std::string(peek().text)) != "unroll") expected("'unroll'");
    next();
    loop.must_unroll = true;
  }
  loop.children.insert(loop.children.begin(),
                       body({loop.break_label, loop.label, targets_.switch_}));
}

// while-statement: bracketed-condition statement
const Stmt* Parser::while_statement(Location where) {
  Stmt* loop = new_loop(Kind::loop, where);
  loop->value = bracketed_condition();
  check_loop_condition(*loop->value, diagnostics_);
  loop_body(*loop);
  return loop;
}

// do-statement: statement "while" bracketed-condition ";"
const Stmt* Parser::do_statement(Location where) {
  Stmt* loop = new_loop(Kind::do_, where);
  loop_body(*loop);
  expect("while");
  loop->value = bracketed_condition();
  check_loop_condition(*loop->value, diagnostics_);
  expect(";");
  return loop;
}

// for-statement: "(" (for-in | for-clauses)
const Stmt* Parser::for_statement(Location where) {
  Stmt* group = add({Kind::block, where});
  const size_t outer = function_.region;
  expect("(");
  if (peek().is("static") || peek().is("extern") || peek().is("typedef")) {
    diagnostics_.error(here(), "a 'for' can declare only automatic variables");
  }
  starts_for_in() ? for_in(where, group->children) : for_clauses(where, group->children);
  function_.region = leave_regions(function_.region, outer, *group);
  return group;
}

// for-clauses: (declaration | expression-statement) [condition] ";" [expression] ")" loop-body
void Parser::for_clauses(Location where, Stmts& out) {
  if (starts_declaration()) {
    declaration(out);
    const auto is_function = [](const auto& name) {
      return name.second.entity && name.second.entity->type->is_function() &&
             name.second.entity->type->has_prototype;
    };
    if (std::ranges::any_of(scopes_.innermost().names, is_function))
      diagnostics_.error(where, "a 'for' cannot declare a function");
  } else {
    out.push_back(expression_statement(";"));
  }
  Stmt* loop = new_loop(Kind::loop, where);
  if (!peek().is(";")) {
    loop->value = condition();
    check_loop_condition(*loop->value, diagnostics_);
  }
  expect(";");
  loop->children.push_back(expression_statement(")"));
  loop_body(*loop);
  out.push_back(loop);
}

// switch-statement: "(" expression ")" statement
const Stmt* Parser::switch_statement(Location where) {
  expect("(");
  const Expr* value = typer_.promote(typer_.settled(expression()));
  expect(")");
  if (!value->type->is_integer()) {
    diagnostics_.fail(value->location, "a switch needs an integer, not '{}'", value->type->name());
  }
  Stmt* result = add({Kind::switch_, where, value});
  result->label = result->break_label = new_label();
  Switch cases{result};
  result->children.push_back(body({result->break_label, targets_.continue_label, &cases}));
  return result;
}

// jump-statement: ("goto" used-label | "break" | "continue") ";" | "goto" "*" computed-goto
const Stmt* Parser::jump_statement(const Token& keyword) {
  LabelId target = keyword.is("break") ? targets_.break_label : targets_.continue_label;
  if (keyword.is("goto")) {
    if (accept("*")) return computed_goto(keyword.location);
    target = used_label();
  } else if (!target) {
    diagnostics_.error(keyword.location, "'{}' is not inside a loop{}", keyword.text,
                       keyword.is("break") ? " or a switch" : "");
  }
  expect(";");
  return jump({.kind = Kind::goto_, .location = keyword.location, .label = target});
}

// return-statement: [expression] ";"
const Stmt* Parser::return_statement(Location where) {
  const Entity& function = *function_.entity;
  const Type* wanted = function.type->target;
  const Expr* value = peek().is(";") ? nullptr : typer_.value(expression());
  if (value && !wanted->is_void()) {
    value = typer_.assigned(value, wanted, "return");
    check_returned(*value, diagnostics_);
  } else if (value && !value->type->is_void()) {
    diagnostics_.error(value->location, "void function '{}' cannot return a value", function.name);
  } else if (!value && !wanted->is_void()) {
    diagnostics_.warning(Warning::return_mismatch, where, "'{}' should return a value",
                         function.name);
  }
  expect(";");
  return jump({Kind::return_, where, value});
}

// statement-expression: "{" block
const Expr* Parser::statement_expression(Location where) {
  if (!function_.entity) {
    diagnostics_.fail(where, "a statement expression must be inside a function");
  }
  const Scopes::Open scope(scopes_);
  const Overridden region(function_.region, function_.region);
  diagnostics_.extension(where, "a statement expression");
  open_region("a statement expression");
  const uint32_t deepest_outside = std::exchange(typer_.deepest, 0);
  next();
  Stmt* statements = block();
  Expr result{.kind = Expr::Kind::statements,
              .type = basic(TypeKind::void_),
              .location = where,
              .body = statements,
              .has_call = true,
              .depth = std::exchange(typer_.deepest, deepest_outside) + 1};
  if (Stmts& list = statements->children; !list.empty() && list.back()->kind == Kind::expression) {
    result.operands = {list.back()->value};
    result.type = list.back()->value->type;
    result.bits = list.back()->value->bits;
    list.pop_back();
  }
  return typer_.make(std::move(result));
}

}  // namespace xcc::c
