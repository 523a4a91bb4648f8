// The dialect's `for (v in array)` and `for (i in 0..8)`, as C's loops, and `.length`.
#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/parser/words.h"

namespace xcc::c {

using Kind = Stmt::Kind;

struct LoopRange {
  const Expr *first = nullptr, *end = nullptr;
  bool includes_end = false;
  Exact step = 1;

  // The furthest value that the body can see.
  Exact limit() const {
    const Interval ends = values_of(*end);
    return step > 0 ? ends.high - !includes_end : ends.low + !includes_end;
  }
  // The value on the last trip, if the bounds are constant and there is a trip.
  std::optional<Exact> last() const {
    if (!first->is_integer_constant() || !end->is_integer_constant()) return std::nullopt;
    const Exact start = number_of(*first), distance = limit() - start;
    if (step > 0 ? distance < 0 : distance > 0) return std::nullopt;
    return start + distance / step * step;
  }
  std::string_view test() const {
    return step > 0 ? (includes_end ? "<=" : "<") : (includes_end ? ">=" : ">");
  }
};

bool Parser::starts_for_in() const {
  for (size_t ahead = 0; peek(ahead).is_word() || peek(ahead).is("*"); ++ahead) {
    const Token& word = peek(ahead + 1);
    if (word.is("in") && word.is_in_xc() && peek(ahead).is(Token::Kind::identifier) &&
        !is_among(peek(ahead + 2).text, {"=", ";", ",", "["})) {
      return true;
    }
  }
  return false;
}

// for-in: (identifier | specifiers declarator) "in" (conditional | loop-range) ")" loop-body
void Parser::for_in(Location where, Stmts& out) {
  const Declarator variable = peek(1).is("in") ? Declarator{next().text, previous().location}
                                               : declarator(specifiers(true), Naming::required);
  expect("in");
  const size_t start = position_;
  const Expr* source = conditional();
  const std::optional range = at_range() ? std::optional(loop_range(source, start)) : std::nullopt;
  expect(")");
  Stmt* loop = new_loop(Kind::loop, where);
  range ? range_loop(variable, *range, *loop, out) : array_loop(variable, source, *loop, out);
  out.push_back(loop);
}

Entity& Parser::loop_variable(Declarator declarator, const Expr* value, Stmts& out) {
  value = typer_.value(value);
  if (!declarator.type) declarator.type = value->type;
  Entity& variable = declare({}, declarator);
  variable.is_defined = variable.is_used = true;
  variable.initialiser = {
      {{variable.type}, typer_.assigned(value, variable.type, "the loop's variable")}};
  begin_life(variable, {}, out);
  return variable;
}

// Whether it names the same object each time that it is evaluated.
static bool is_plain_object(const Expr& expr) {
  return expr.is(Expr::Kind::member) ? is_plain_object(expr[0]) : expr.is(Expr::Kind::entity);
}

// for (index = 0; index < array.length; ++index) { variable = array[index]; body }
void Parser::array_loop(const Declarator& declarator, const Expr* array, Stmt& loop, Stmts& out) {
  const Location where = array->location;
  const Expr* length = length_of(*array, where);
  const auto kept = [&](const Expr* value) {
    const Expr* variable = typer_.temporary(value->type, where);
    out.push_back(evaluate(typer_.assign(variable, value, where)));
    return variable;
  };
  if (!is_plain_object(*array)) array = kept(typer_.value(array));
  const Expr* index = kept(typer_.constant(fixed_type_holding(values_of(*length)), 0, where));
  loop.value = typer_.binary(*binary_operator("<"), index, length, where);
  loop.children = {
      evaluate(typer_.update(*binary_operator("+"), index, typer_.literal(1, where), where))};
  Stmt* trip = add({Kind::block, where});
  const Expr* element = typer_.subscript(array, index, where);
  if (element->type->is_array() && !declarator.type) {
    // A row is not copied: its name stands for it, so that it keeps its length.
    Entity& row = declare({}, {declarator.name, declarator.location, element->type});
    row.is_defined = row.is_used = true;
    row.room = typer_.temporary(types_.pointer_to(row.type), where);
    trip->children.push_back(
        evaluate(typer_.assign(row.room, typer_.address_of(element, where), where)));
  } else {
    loop_variable(declarator, element, trip->children);
  }
  loop_body(loop);
  trip->children.push_back(std::exchange(loop.children[0], trip));
}

// loop-range: conditional (".." | "...") conditional ["step" constant-expression]
// As in xc, bounds that are written as two numbers say which way the loop runs.
LoopRange Parser::loop_range(const Expr* first, size_t start) {
  LoopRange range{.first = typer_.value(first), .includes_end = next().is("...")};
  range.end = typer_.value(conditional());
  for (const Expr* bound : {range.first, range.end}) {
    if (bound->type->is_integer()) continue;
    diagnostics_.fail(bound->location, "a range needs integers, not '{}'", bound->type->name());
  }
  const auto is_number = [](const Token& token) {
    return token.is(Token::Kind::number) || token.is(Token::Kind::character);
  };
  const auto written = std::span(tokens_).subspan(start, position_ - start);
  const bool are_numbers = range.first->is_literal() && range.end->is_literal() &&
                           std::ranges::count_if(written, is_number) == 2 &&
                           std::ranges::none_of(written, &Token::is_word);
  const Exact distance = are_numbers ? number_of(*range.end) - number_of(*range.first) : 0;
  if (!accept("step")) {
    range.step = distance < 0 ? -1 : 1;
    return range;
  }
  const Expr* step = integer_constant();
  range.step = number_of(*step);
  if (range.step == 0 || (distance != 0 && (distance < 0) != (range.step < 0))) {
    diagnostics_.fail(step->location, "this step does not lead to the end of the range");
  }
  return range;
}

static const Type* counter_type(const LoopRange& range) {
  const Type* type = fixed_type_holding(values_of(*range.first) | values_of(*range.end));
  return type ? type : fixed(64, true);
}

// `for (i = first; i < end; i += step) body`, but for never wrapping round to run again.
void Parser::range_loop(Declarator declarator, const LoopRange& range, Stmt& loop, Stmts& out) {
  const Location where = declarator.location;
  if (!declarator.type) declarator.type = counter_type(range);
  const Type* type = types_.unqualified(declarator.type);
  if (!type->is_integer() || type->is_bool()) {
    diagnostics_.fail(where, "a range needs an integer to count it, not '{}'", type->name());
  }
  const Interval room = values_of(*type);
  const std::optional<Exact> last = range.last();
  if (last && (!room.holds(*last) || !room.holds(values_of(*range.first)))) {
    diagnostics_.error(where, "'{}' cannot hold every value of this range", type->name());
  }
  Entity& variable = loop_variable(declarator, range.first, out);
  loop_body(loop);

  const bool only_counts = !variable.may_be_set;
  const Expr* counter = typer_.reference(variable, where);
  const auto number = [&](Exact value) {
    return typer_.constant(type, static_cast<uint64_t>(value), where);
  };
  const auto by_value = [&](const Expr* value) {
    return typer_.convert(typer_.value(value), fixed(value->type->kind));
  };
  const auto compare = [&](std::string_view op, const Expr* left, const Expr* right) {
    return typer_.binary(*binary_operator(op), by_value(left), by_value(typer_.sized(right)),
                         where);
  };
  const Expr* advance = typer_.update(*binary_operator("+"), counter, number(range.step), where);
  const bool can_wrap = !room.holds((last && only_counts ? *last : range.limit()) + range.step);
  if (can_wrap && last && only_counts) {
    loop.kind = Kind::do_;
    loop.value = compare("!=", advance, number(*last + range.step));
    return;
  }
  loop.value = compare(range.test(), counter, range.end);
  Stmt* step = add({Kind::block, where});
  if (can_wrap) {
    const Expr* edge = typer_.literal((range.step > 0 ? room.high : room.low) - range.step, where);
    const Stmt* leave = add({.kind = Kind::goto_, .location = where, .label = loop.break_label});
    step->children = {
        add({Kind::if_, where, compare(range.step > 0 ? ">" : "<", counter, edge), {leave}})};
  }
  step->children.push_back(evaluate(advance));
  loop.children.push_back(step);
}

// A string's closing zero does not count.
const Expr* Parser::length_of(const Expr& array, Location where) {
  const Type &type = *array.type, *count = fixed(16, false);
  if (!type.is_array() || !type.is_complete()) {
    diagnostics_.fail(where, "'{}' has no length: it is not an array of known size", type.name());
  }
  if (type.length) {
    return typer_.constant(count, *type.length - (array.entity && array.entity->is_string), where);
  }
  const Expr* length = typer_.binary(*binary_operator("/"), typer_.size_of(type, where),
                                     typer_.size_of(*type.target, where), where);
  return typer_.convert(length, count);
}

const Expr* Parser::xc_member(const Expr* operand, const Token& name) {
  const Type& type = *operand->type;
  if (type.is_pointer() && type.target->is_record()) return typer_.member_through(operand, name);
  if (name.is("length") && !type.is_record()) return length_of(*operand, name.location);
  return typer_.member(operand, name);
}

}  // namespace xcc::c
