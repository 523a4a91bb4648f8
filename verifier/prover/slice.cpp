#include "verifier/prover/slice.h"

#include <algorithm>
#include <map>

#include "verifier/prover/axioms.h"

namespace xcc::verifier {

static constexpr size_t kLargestSlice = 6000;

// Moving bits about and negating cost a solver nothing, so they do not count as depth.
static bool is_plumbing(const Terms& terms, const Node& node) {
  if (node.kind == Node::Kind::primitive) {
    return node.op == Primitive::xor_ && terms.known(node.args[1]);
  }
  return node.kind >= Node::Kind::extract && node.kind <= Node::Kind::sign_extend;
}

static bool is_connective(const Node& node) {
  return node.width == 1 && node.kind == Node::Kind::primitive && node.op < Primitive::eq;
}

Slice::Slice(Terms& terms, Term a, Term b, unsigned depth) : t_(terms) {
  const bool is_claim = t_.known(a) || t_.known(b);
  deepen(is_claim ? std::vector{a, b} : open_unshared(a, b), depth + is_claim, false);
  // As it stands: the normaliser would take it apart, into terms that are not in the slice.
  const Term same =
      t_.verbatim({.kind = Node::Kind::primitive, .op = Primitive::eq, .width = 1, .args = {a, b}});
  asserted_.push_back(t_.verbatim({.kind = Node::Kind::primitive,
                                   .op = Primitive::xor_,
                                   .width = 1,
                                   .args = {same, t_.truth(true)}}));
  open(same);
  open(asserted_[0]);
}

void Slice::see(Term term) {
  if (!t_.known(term) && !std::exchange(seen_[term], true)) members_.push_back(term);
}

void Slice::open(Term term) {
  see(term);
  opened_[term] = true;
  const Node node = t_[term];
  for (const Term operand : node.operands()) see(operand);
}

// Newest first, so that all of a term's users have marked it before it is looked at.
std::vector<Term> Slice::open_unshared(Term a, Term b) {
  constexpr unsigned kBoth = 3, kMostUnshared = 1500;
  std::map<Term, unsigned> sides{{a, 1}, {b, 2}};
  std::vector<Term> frontier;
  while (!sides.empty()) {
    const auto last = sides.extract(std::prev(sides.end()));
    const Node node = t_[last.key()];
    const bool is_shared = last.mapped() == kBoth;
    if (is_shared || opened_.size() > kMostUnshared) {
      frontier.push_back(last.key());
      if (!is_shared || !is_plumbing(t_, node)) continue;
    }
    open(last.key());
    for (const Term operand : node.operands()) {
      if (!t_.known(operand)) sides[operand] |= last.mapped();
    }
  }
  return frontier;
}

void Slice::deepen(std::vector<Term> level, unsigned depth, bool stops_at_seen) {
  const size_t older = members_.size();
  TermSet stop, visited;
  for (size_t i = 0; stops_at_seen && i < older; ++i) stop[members_[i]] = true;
  for (unsigned reached = 0; !level.empty() && !is_too_large(); ++reached) {
    std::vector<Term> next;
    while (!level.empty()) {
      const Term term = level.back();
      level.pop_back();
      if (t_.known(term) || std::exchange(visited[term], true)) continue;
      see(term);
      const Node node = t_[term];
      const bool is_free = is_plumbing(t_, node) || (reached < depth && is_connective(node));
      if (!is_free && (reached >= depth || (reached > 0 && stop.contains(term)))) continue;
      open(term);
      std::ranges::copy(node.operands(), std::back_inserter(is_free ? level : next));
    }
    level = std::move(next);
  }
}

bool Slice::touches(Term term, unsigned depth, TermSet& visited) const {
  if (seen_.contains(term)) return true;
  const Node node = t_[term];
  const bool is_free = is_plumbing(t_, node) || is_connective(node);
  if ((depth == 0 && !is_free) || std::exchange(visited[term], true)) return false;
  return std::ranges::any_of(
      node.operands(), [&](Term operand) { return touches(operand, depth - !is_free, visited); });
}

void Slice::add_facts(std::span<const Term> facts, unsigned depth) {
  std::vector<Term> relevant;
  for (const Term fact : facts) {
    TermSet visited;
    if (touches(fact, depth, visited) && std::ranges::find(asserted_, fact) == asserted_.end())
      relevant.push_back(fact);
  }
  asserted_.insert(asserted_.end(), relevant.begin(), relevant.end());
  deepen(relevant, depth, true);
}

void Slice::add_all_facts(std::span<const Term> facts) {
  asserted_.insert(asserted_.end(), facts.begin(), facts.end());
  deepen({facts.begin(), facts.end()}, kLargestSlice, false);
}

bool Slice::is_too_large() const { return members_.size() > kLargestSlice; }

std::vector<Node> Slice::bases() const {
  std::vector<Node> found;
  for (const Term term : members_) {
    if (t_[term].kind == Node::Kind::base) found.push_back(t_[term]);
  }
  return found;
}

bool Slice::has_hard_terms() const {
  return std::ranges::any_of(
      members_, [&](Term term) { return opened_.contains(term) && is_hard(t_, term); });
}

Query Slice::exact() const {
  return {t_, asserted_, [&](Term term) { return opened_.contains(term); }};
}

Query Slice::with_axioms(bool opens_hard) {
  Slice wider = *this;
  const bool hides = !opens_hard && has_hard_terms();
  std::vector<Term> leaves, exact;
  for (const Term term : members_) {
    const Node node = t_[term];
    const bool is_arithmetic = node.kind == Node::Kind::primitive && node.op >= Primitive::mul &&
                               node.op <= Primitive::srem;
    const bool has_axioms = node.is_unknown() || (hides && is_arithmetic);
    if (node.kind == Node::Kind::base || (has_axioms && opened_.contains(term)))
      leaves.push_back(term);
    if (hides && is_arithmetic && opened_.contains(term) && !is_hard(t_, term))
      exact.push_back(term);
  }
  const std::vector<Term> axioms = axioms_about(t_, leaves, exact);
  wider.asserted_.insert(wider.asserted_.end(), axioms.begin(), axioms.end());
  wider.deepen(axioms, kLargestSlice, true);
  return {t_, wider.asserted_, [&](Term term) {
            return wider.opened_.contains(term) && (opens_hard || !is_hard(t_, term));
          }};
}

}  // namespace xcc::verifier
