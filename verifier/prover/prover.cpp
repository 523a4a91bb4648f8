#include "verifier/prover/prover.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/support/error.h"
#include "verifier/prover/simplify.h"
#include "verifier/prover/slice.h"
#include "verifier/state/failure.h"
#include "verifier/terms/linear.h"

namespace xcc::verifier {

void Facts::add(Terms& terms, Term fact) {
  const Node node = terms[fact];
  if (const auto known = decide(terms, fact)) {
    contradictory_ |= !*known;
  } else if (node.is(Primitive::and_)) {
    add(terms, node.args[0]);
    add(terms, node.args[1]);
  } else {
    list_.push_back(fact);
  }
}

std::optional<bool> Facts::decide(Terms& terms, Term condition) const {
  if (const auto known = terms.known(condition)) return *known != 0;
  if (std::ranges::find(list_, condition) != list_.end()) return true;
  if (std::ranges::find(list_, terms.negate(condition)) != list_.end()) return false;
  const Node node = terms[condition];
  if (node.is(Primitive::xor_) && terms.known(node.args[1])) {
    if (const auto inner = decide(terms, node.args[0])) return !*inner;
  } else if (node.is(Primitive::and_)) {
    // Only the right operand is followed, which is how `equal-by-pieces` nests, to stay linear.
    for (const auto& [leaf, rest] :
         {std::pair{node.args[0], node.args[1]}, std::pair{node.args[1], node.args[0]}}) {
      if (std::ranges::find(list_, leaf) != list_.end()) return decide(terms, rest);
    }
  }
  return std::nullopt;
}

// A step's work is counted in the nodes of its queries. Those that reach Z3 cost more, the more so
// the larger they are.
static constexpr int64_t kWorkPerStep = 5'000'000, kWorkOfGivingUp = 200'000, kNodesPerWork = 25;

void Prover::begin_step() { work_left_ = settings_.solver_only ? INT64_MAX : kWorkPerStep; }

// One goal on its way through ever larger slices.
class Prover::Goal {
 public:
  Goal(Prover& prover, Terms& terms, Term a, Term b) : p_(prover), t_(terms), a_(a), b_(b) {}

  bool prove(const Facts& facts, Effort effort) {
    struct Stage {
      unsigned goal_depth, fact_depth, rounds;
    };
    static constexpr Stage kGuessing[] = {{0, 0, 0}, {3, 0, 0}};
    static constexpr Stage kProving[] = {{0, 0, 0}, {0, 2, 1}, {3, 3, 2}, {12, 8, 3}};
    size_t last_size = 0;
    for (const Stage stage :
         effort == Effort::guess ? std::span<const Stage>(kGuessing) : kProving) {
      Slice slice(t_, a_, b_, stage.goal_depth);
      for (unsigned round = 0; round < stage.rounds; ++round)
        slice.add_facts(facts.all(), stage.fact_depth);
      if (slice.is_too_large()) return false;
      if (std::exchange(last_size, slice.size()) != slice.size() && closes(slice))
        return rests_on(slice);
    }
    return effort == Effort::full && prove_from_everything(facts);
  }

  bool prove_from_everything(const Facts& facts) {
    Slice whole(t_, a_, b_, UINT16_MAX);
    whole.add_all_facts(facts.all());
    return !whole.is_too_large() &&
           (closes(whole) || (whole.has_hard_terms() && ask(whole.with_axioms(true)))) &&
           rests_on(whole);
  }

  // Whether Z3 finds inputs on which the two differ, with nothing left out.
  bool is_wrong() {
    for (const unsigned depth : {0U, 2U, 6U, unsigned{UINT16_MAX}}) {
      const Slice slice(t_, a_, b_, depth);
      if (slice.is_too_large()) return false;
      const Query query = slice.exact();
      if (ask(query) || p_.answers_[query.shape()].kind == Answer::Kind::unknown) return false;
    }
    return true;
  }

  Suspect suspect;

  uint64_t Statistics::* tier() const { return tier_; }

 private:
  // Notes the objects whose lying apart may have closed the goal, and gives true.
  bool rests_on(const Slice& slice) {
    const std::vector<Node> bases = slice.bases();
    if (bases.size() < 2) return true;
    for (const Node& base : bases) {
      uint32_t& size = p_.kept_apart_[SymbolId(base.object())];
      size = std::max({size, base.object_size(), 1U});
    }
    return true;
  }

  bool closes(Slice& slice) {
    constexpr unsigned kQuickBits = 10, kMostBits = 20;
    // Hard operations are cheap to evaluate, and evaluating them says more than their axioms do.
    if (slice.has_hard_terms()) {
      const Query exact = simplify(slice.exact());
      if (exact.input_bits() <= kMostBits &&
          (p_.settings_.solver_only ? ask(exact) : evaluate(exact)))
        return true;
    }
    if (p_.settings_.solver_only) return ask(slice.with_axioms(false));
    const Query query = simplify(slice.with_axioms(false));
    return query.input_bits() <= kQuickBits ? evaluate(query) : ask(query);
  }

  bool evaluate(const Query& query) {
    return recall(query, &Statistics::exhaustive, [&] {
      const auto solution = try_every_input(query);
      return solution ? Answer{Answer::Kind::possible, *solution}
                      : Answer{Answer::Kind::impossible};
    });
  }

  bool ask(const Query& query) {
    return recall(query, &Statistics::solver, [&] {
      if (const auto solution = try_some_inputs(query))
        return Answer{Answer::Kind::possible, *solution};
      p_.work_left_ -= std::ssize(query.nodes) * std::ssize(query.nodes) / kNodesPerWork;
      Answer quick = p_.solver_.glance(query);
      if (quick.kind != Answer::Kind::unknown) return quick;
      if (Solver::is_impossible_in_integers(query, p_.settings_.budget / 10))
        return Answer{Answer::Kind::impossible};
      return Solver::solve(query, p_.settings_.budget);
    });
  }

  template <class Decide>
  bool recall(const Query& query, uint64_t Statistics::* tier, Decide decide) {
    std::string shape = query.shape();
    auto entry = p_.answers_.find(shape);
    if (entry == p_.answers_.end()) {
      entry = p_.answers_.emplace(std::move(shape), decide()).first;
      if (tier_ != &Statistics::solver && entry->second.kind == Answer::Kind::impossible)
        tier_ = tier;
    }
    const Answer& answer = entry->second;
    if (p_.settings_.on_answer) p_.settings_.on_answer(query, answer);
    p_.work_left_ -=
        std::ssize(query.nodes) + (answer.kind == Answer::Kind::unknown ? kWorkOfGivingUp : 0);
    if (p_.work_left_ < 0) throw Failure{"the step's budget ran out"};
    if (answer.kind == Answer::Kind::possible) {
      suspect.clear();
      for (size_t i = 0; i < query.variables.size(); ++i) {
        suspect.emplace_back(query.origins[query.variables[i]], answer.solution[i]);
      }
    }
    return answer.kind == Answer::Kind::impossible;
  }

  Prover& p_;
  Terms& t_;
  Term a_, b_;
  uint64_t Statistics::* tier_ = &Statistics::cache;
};

// For b = start + byte, where the low byte of a - start is that byte: a - start, in the form that
// the bounds of an access have. Then a = b just if that is below 256.
static Term distance_in_place_of_byte(Terms& terms, Term a, Term b) {
  const Node sum = terms[b];
  for (size_t side = 0; side < 2 && sum.is(Primitive::add) && sum.width == 16; ++side) {
    if (terms.known(sum.args[side]) || terms.maximum(sum.args[side]) > 0xFF) continue;
    const Term distance = terms.apply(Primitive::sub, a, sum.args[1 - side]);
    if (!are_equal_as_sums(terms, terms.extract(distance, 0, 8),
                           terms.extract(sum.args[side], 0, 8)))
      continue;
    const Displaced parts = split_off_constant(terms, distance);
    return terms.apply(Primitive::add, parts.rest, terms.constant(16, parts.constant));
  }
  return {};
}

bool Prover::prove_equal(Terms& terms, const Facts& facts, Term a, Term b, Effort effort) {
  if (terms.width(a) != terms.width(b)) return false;
  const bool is_plain = a == b || facts.are_contradictory() ||
                        (terms.width(a) == 1 && facts.decide(terms, terms.equal(a, b)) == true);
  if (is_plain || are_equal_as_sums(terms, a, b)) {
    if (!is_plain && settings_.solver_only && Goal(*this, terms, a, b).is_wrong())
      throw InternalError("Z3 finds two equal sums to differ");
    ++statistics_.normaliser;
    return true;
  }
  // Words that are loaded byte by byte are far easier compared that way.
  const Node left = terms[a], right = terms[b];
  if (left.kind == Node::Kind::concat && right.kind == Node::Kind::concat &&
      terms[left.args[0]].kind == Node::Kind::lookup &&
      terms[right.args[0]].kind == Node::Kind::lookup) {
    return prove_equal(terms, facts, left.args[0], right.args[0], effort) &&
           prove_equal(terms, facts, left.args[1], right.args[1], effort);
  }
  // Where only the low bytes can differ, sums are compared at that width.
  const unsigned width = terms.width(a);
  for (unsigned low = 8; low < width && right.kind == Node::Kind::concat; low += 8) {
    if (terms.extract(a, low, width - low) == terms.extract(b, low, width - low))
      return prove_equal(terms, facts, terms.extract(a, 0, low), terms.extract(b, 0, low), effort);
  }
  if (const Term distance =
          effort != Effort::guess ? distance_in_place_of_byte(terms, a, b) : Term{}) {
    const Term fits = terms.apply(Primitive::ult, distance, terms.constant(16, 0x100));
    if (prove_equal(terms, facts, fits, terms.truth(true), Effort::hint)) return true;
  }
  Goal goal(*this, terms, a, b);
  const bool is_proved = goal.prove(facts, effort);
  if (is_proved || effort == Effort::full)
    ++(statistics_.*(is_proved ? goal.tier() : &Statistics::open));
  if (!is_proved && effort == Effort::full) suspect_ = std::move(goal.suspect);
  return is_proved;
}

bool Prover::prove_impossible(Terms& terms, const Facts& facts) {
  Goal goal(*this, terms, terms.truth(false), terms.truth(true));
  const bool is_proved = facts.are_contradictory() || goal.prove_from_everything(facts);
  if (suspect_.empty()) suspect_ = std::move(goal.suspect);
  if (is_proved) suspect_.clear();
  return is_proved;
}

void Prover::audit(Terms& terms, const Rewriting& rewriting) {
  if (Goal(*this, terms, terms.verbatim(rewriting.node), rewriting.result).is_wrong()) {
    throw InternalError(fmt::format("Z3 finds the rule '{}' wrong", rewriting.rule));
  }
}

}  // namespace xcc::verifier
