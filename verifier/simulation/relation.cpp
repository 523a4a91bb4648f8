#include "verifier/simulation/relation.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "semantics/ir/check.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {

using witness::Cut;
using witness::Expr;
using witness::ExprId;
using witness::Side;

Relation::Relation(const Sides& sides, const witness::Witness& witness)
    : sides_(sides), world_(sides.world), witness_(witness) {
  for (const ExprId id : witness.exprs.ids()) types_.push_back(find_type(id));
  for (const Cut& cut : witness.cuts) {
    if (!sides.target.has_point(cut.target) || !sides.source.has_point(cut.source)) continue;
    check_cut(cut);
    cuts_[cut.target].push_back(&cut);
  }
}

const Program& Relation::program_of(Side side) const {
  return side == Side::source ? sides_.source : sides_.target;
}

// Void for an expression that makes no sense. That is a fault only if a cut uses it.
ir::Type Relation::find_type(ExprId id) const {
  const Expr& expr = witness_.exprs[id];
  std::vector<ir::Type> operands;
  operands.reserve(expr.operands.size());
  for (const ExprId operand : expr.operands)
    operands.push_back(operand < id ? types_[operand] : ir::kVoid);
  const ir::Inst& inst = expr.operation;
  if (expr.kind == Expr::Kind::variable)
    return operands.empty() ? program_of(expr.side).type_of(expr.variable) : ir::kVoid;
  if (expr.kind == Expr::Kind::memory) {
    const bool is_whole_bytes = inst.type.width >= 8 && ir::is_well_typed({.type = inst.type}, {});
    return is_whole_bytes && operands == std::vector{ir::kPtr} ? inst.type : ir::kVoid;
  }
  const bool is_sound = ir::is_pure(inst.op) && ir::is_well_typed(inst, operands) &&
                        (!inst.symbol || world_.symbols.contains(inst.symbol));
  return is_sound ? inst.type : ir::kVoid;
}

void Relation::check_cut(const Cut& cut) const {
  const auto type_of = [&](ExprId id, bool must_be_stable = false) {
    require(types_.contains(id) && types_[id] != ir::kVoid,
            "an expression of the witness makes no sense");
    check_scope(cut, id, must_be_stable);
    return types_[id];
  };
  for (const auto& [place, value] : cut.equations) {
    require(type_of(place) == type_of(value), "the sides of a witness's equation differ in type");
    require(witness_.exprs[place].kind != Expr::Kind::operation,
            "a witness's equation sets an operation");
  }
  for (const ExprId memory : cut.differing) {
    type_of(memory);
    require(witness_.exprs[memory].kind == Expr::Kind::memory,
            "in a witness, only memory can differ");
    // The pointer is read before the memories are made to differ, so it must not depend on them.
    check_scope(cut, witness_.exprs[memory].operands[0], true);
  }
  for (const ExprId condition : cut.conditions)
    require(type_of(condition) == ir::kI1, "in the witness, a condition is not an i1");
  for (const ExprId invariant : cut.invariants)
    require(type_of(invariant, true) == ir::kI1, "in the witness, an invariant is not an i1");
}

void Relation::check_scope(const Cut& cut, ExprId root, bool must_be_stable) const {
  FlatMap<ExprId, bool> visited;
  const auto visit = [&](const auto& self, ExprId id) -> void {
    const Expr& expr = witness_.exprs[id];
    if (expr.kind != Expr::Kind::operation && must_be_stable) {
      require(
          expr.kind == Expr::Kind::variable && expr.side == Side::target && sides_.target.is_ssa(),
          "the witness reads what can change");
    }
    if (expr.kind == Expr::Kind::variable &&
        !program_of(expr.side).is_available(expr.variable,
                                            expr.side == Side::source ? cut.source : cut.target)) {
      throw Failure{fmt::format("the witness uses {} value {} at {}, where it is not available",
                                expr.side == Side::source ? "source" : "target", expr.variable,
                                sides_.target.describe(cut.target))};
    }
    for (const ExprId operand : expr.operands) {
      if (witness_.exprs[operand].operands.empty() || !std::exchange(visited[operand], true))
        self(self, operand);
    }
  };
  visit(visit, root);
}

const std::vector<const Cut*>* Relation::cuts_at(Point target) const {
  const auto found = cuts_.find(target);
  return found != cuts_.end() ? &found->second : nullptr;
}

Term Relation::evaluate(ExprId id, const Pair& pair) const {
  FlatMap<ExprId, Term> done;
  return types_.contains(id) && types_[id] != ir::kVoid ? evaluate(id, pair, done) : Term{};
}

Term Relation::evaluate(ExprId id, const Pair& pair, FlatMap<ExprId, Term>& done) const {
  const Expr& expr = witness_.exprs[id];
  const Thread& thread = expr.side == Side::source ? pair.source : pair.target;
  if (expr.kind == Expr::Kind::variable) return program_of(expr.side).read(thread, expr.variable);
  std::vector<Term> operands;
  for (const ExprId operand : expr.operands) {
    const Term* known = done.find(operand);
    operands.push_back(known != nullptr ? *known : evaluate(operand, pair, done));
    if (!witness_.exprs[operand].operands.empty()) done[operand] = operands.back();
  }
  if (expr.kind == Expr::Kind::operation) {
    return world_.meaning.evaluate(expr.operation, operands,
                                   [&](SymbolId object) { return world_.pointer_to(object); });
  }
  // Only real bytes are known to be equal on the two sides, so the target may name no others.
  const Place place = world_.locate(operands[0]);
  require(expr.side == Side::source ||
              (is_object(place.view) &&
               world_.terms.known(world_.is_inside(place, types_[id].bytes())) == 1U),
          "the witness names memory of the target that is not plainly inside an object");
  if (!world_.is_private(place.view)) reads_.emplace_back(id, place);
  return thread.memory.load(world_, types_[id], operands[0]);
}

// Past the end of an object, its view and that of unknown pointers hold different bytes. So what is
// proved through one must not be assumed through the other.
void Relation::require_steady_views(const Cut& cut, const Facts& facts) {
  for (const auto& [id, place] : reads_) {
    if (is_object(place.view) &&
        facts.decide(world_.terms, world_.is_inside(place, types_[id].bytes())) == true)
      continue;
    const View view = is_object(place.view) ? place.view : kUnknownView;
    require(views_.try_emplace({&cut, id}, view).first->second == view,
            "the witness may read past an object, through a pointer that does not keep to it");
  }
}

std::vector<Place> Relation::places_of(ExprId memory, const Pair& pair) const {
  const Term pointer = evaluate(witness_.exprs[memory].operands[0], pair);
  std::vector<Place> places;
  places.reserve(types_[memory].bytes());
  for (unsigned byte = 0; byte < types_[memory].bytes(); ++byte)
    places.push_back(world_.locate(world_.meaning.advance_by(pointer, byte)));
  return places;
}

// An equation for a pointer in memory covers its tag too, unless it gives a cast integer.
bool Relation::claims_tag(const witness::Equation& equation) const {
  const Expr &place = witness_.exprs[equation.place], &value = witness_.exprs[equation.value];
  const bool is_cast = value.kind == Expr::Kind::operation &&
                       value.operation.op == ir::Op::to_ptr && !value.operation.symbol;
  return place.kind == Expr::Kind::memory && types_[equation.place].is_pointer && !is_cast;
}

// Sound because in a state where the equation holds, assigning it changes nothing.
void Relation::assign(const witness::Equation& equation, Pair& pair, Facts& facts) const {
  Terms& terms = world_.terms;
  const Expr& place = witness_.exprs[equation.place];
  const ir::Type type = types_[equation.place];
  Thread& thread = place.side == Side::source ? pair.source : pair.target;
  const Term value = evaluate(equation.value, pair);
  if (place.kind == Expr::Kind::variable) {
    if (const Term* old = thread.variables.find(place.variable)) {
      facts.add(terms,
                terms.equal(resize(terms, *old, type.width), resize(terms, value, type.width)));
    }
    return program_of(place.side).assign(thread, place.variable, value);
  }
  const auto pin = [&](Term held, Term wanted) {
    if (terms[held].kind == Node::Kind::lookup) world_.pin(held, wanted);
  };
  const std::vector<Place> places = places_of(equation.place, pair);
  const bool is_only_the_sources = world_.source_only.contains(SymbolId(places[0].view));
  const bool says_tag = claims_tag(equation) || (type.is_pointer && is_only_the_sources);
  // As a fact too, for what cannot be pinned and for what was pinned to something else before.
  const unsigned width = says_tag && !is_only_the_sources ? ir::domain_width(type) : type.width;
  const Term old = resize(terms, evaluate(equation.place, pair), width);
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    const Cell held = thread.memory.read(world_, places[byte]),
               wanted = cell_of(world_, type, value, byte);
    pin(held.data, wanted.data);
    if (says_tag) pin(held.tag, wanted.tag);
  }
  const Term wanted = resize(terms, value, width);
  if (terms[terms.extract(old, 0, 8)].kind != Node::Kind::lookup ||
      resize(terms, evaluate(equation.place, pair), width) != wanted)
    facts.add(terms, terms.equal(old, wanted));
}

// What the dominators of a point, itself included, have established about the target's values.
const Facts& Relation::facts_above(Point target) {
  std::vector<Point> chain;
  std::optional<Point> above = target;
  for (; above && !inherited_.contains(*above); above = sides_.target.dominator(*above))
    chain.push_back(*above);
  const Pair at_cut(sides_, {}, {}, false);
  for (const Point point : chain | std::views::reverse) {
    Facts& facts = inherited_[point] = above ? inherited_[*above] : Facts{};
    // No edge enters the entry, so nothing was proved there.
    if (const auto* cuts = cuts_at(point); cuts != nullptr && above) {
      for (const Cut* cut : *cuts) {
        for (const ExprId invariant : cut->invariants)
          facts.add(world_.terms, evaluate(invariant, at_cut));
      }
    }
    if (const Term condition = sides_.target.entry_condition(point))
      facts.add(world_.terms, condition);
    above = point;
  }
  return inherited_[target];
}

Pair Relation::assume(const Cut& cut, Facts& facts) {
  world_.start_segment(false);
  reads_.clear();
  facts = facts_above(cut.target);
  Pair pair(sides_, sides_.source.start(cut.source), sides_.target.start(cut.target), false);
  for (const ExprId memory : cut.differing) {
    for (const Place& place : places_of(memory, pair)) pair.let_differ(place);
  }
  for (const witness::Equation& equation : cut.equations) assign(equation, pair, facts);
  for (const ExprId condition : cut.conditions) facts.add(world_.terms, evaluate(condition, pair));
  require_steady_views(cut, {});
  return pair;
}

void Relation::establish(const Cut& cut, Pair& pair, const Facts& facts, const Judge& judge) {
  reads_.clear();
  const auto holds = [&](ExprId condition) {
    return judge(evaluate(condition, pair), world_.terms.truth(true));
  };
  const size_t number = &cut - witness_.cuts.data();
  for (size_t i = 0; i < cut.equations.size(); ++i) {
    const Expr& place = witness_.exprs[cut.equations[i].place];
    const Term held = evaluate(cut.equations[i].place, pair),
               wanted = evaluate(cut.equations[i].value, pair);
    // Memory that the target sees must not be taken to be wilder than it is.
    const bool is_exact =
        claims_tag(cut.equations[i]) &&
        !world_.source_only.contains(SymbolId(places_of(cut.equations[i].place, pair)[0].view));
    if (refines(world_, judge, held, wanted) &&
        (!is_exact || judge(world_.meaning.tag_of(held), world_.meaning.tag_of(wanted))))
      continue;
    throw Failure{place.kind == Expr::Kind::variable
                      ? fmt::format("equation {}, for variable {}, fails", i, place.variable)
                      : fmt::format("equation {}, for {}, fails", i,
                                    world_.describe(places_of(cut.equations[i].place, pair)[0])),
                  CutGoal{number, i}};
  }
  for (size_t i = 0; i < cut.conditions.size(); ++i) {
    if (!holds(cut.conditions[i]))
      throw Failure{"a condition fails", CutGoal{number, cut.equations.size() + i}};
  }
  for (const Cut* twin : *cuts_at(cut.target)) {
    if (!std::ranges::all_of(twin->invariants, holds)) throw Failure{"an invariant fails"};
  }
  require_steady_views(cut, facts);
  std::vector<Place> differing;
  for (const ExprId memory : cut.differing)
    std::ranges::copy(places_of(memory, pair), std::back_inserter(differing));
  pair.match_at_cut(judge, differing);
}

}  // namespace xcc::verifier
