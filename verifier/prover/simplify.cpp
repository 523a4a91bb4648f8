#include "verifier/prover/simplify.h"

#include <algorithm>

#include "verifier/terms/linear.h"

namespace xcc::verifier {
namespace {

class Simplifier {
 public:
  explicit Simplifier(const Query& query)
      : query_(query), definitions_(query.nodes.size()), copies_(query.nodes.size()) {}

  Query run() {
    for (const Term assertion : query_.assertions) note_definition(query_.nodes[assertion]);
    std::vector<Term> assertions;
    assertions.reserve(query_.assertions.size());
    for (const Term assertion : query_.assertions) assertions.push_back(copy(assertion));
    Query simple(terms_, bearing_on_first(assertions), [](Term) { return true; });
    for (const Term variable : simple.variables)
      simple.origins[variable] =
          query_.origins[query_.variables[terms_[simple.origins[variable]].imm]];
    return simple;
  }

 private:
  void note_definition(const Node& assertion) {
    for (size_t side = 0; side < 2 && assertion.is(Primitive::eq); ++side) {
      const Term variable = assertion.args[side], value = assertion.args[1 - side];
      TermSet visited;
      if (!query_.nodes[variable].is_unknown() || definitions_[variable] ||
          depends_on(value, variable, visited))
        continue;
      definitions_[variable] = value;
      return;
    }
  }

  bool depends_on(Term term, Term variable, TermSet& visited) const {
    if (term == variable) return true;
    if (std::exchange(visited[term], true)) return false;
    if (definitions_[term]) return depends_on(definitions_[term], variable, visited);
    return std::ranges::any_of(query_.nodes[term].operands(), [&](Term operand) {
      return depends_on(operand, variable, visited);
    });
  }

  Term copy(Term term) {
    if (copies_[term]) return copies_[term];
    if (definitions_[term]) return copies_[term] = copy(definitions_[term]);
    Node node = query_.nodes[term];
    for (Term& operand : node.args) {
      if (operand) operand = copy(operand);
    }
    return copies_[term] = node.is(Primitive::eq)
                               ? equal_after_cancelling(terms_, node.args[0], node.args[1])
                               : terms_.normalise(node);
  }

  // Those linked to the first by shared variables; all, if the first has none.
  std::vector<Term> bearing_on_first(const std::vector<Term>& assertions) {
    if (const auto first = terms_.known(assertions[0]))
      return *first == 0 ? std::vector{assertions[0]} : assertions;
    IdVector<Term, Term> leader;
    const auto find = [&](Term term) {
      while (leader[term] != term) term = leader[term] = leader[leader[term]];
      return term;
    };
    IdVector<Term, bool> is_used(terms_.size());
    for (const Term assertion : assertions) is_used[assertion] = true;
    for (const Term term : is_used.ids()) leader.push_back(term);
    for (size_t index = terms_.size(); index-- > 0;) {
      const Node node = terms_[Term(index)];
      for (const Term operand : is_used[Term(index)] ? node.operands() : std::span<const Term>{}) {
        is_used[operand] = true;
        if (!terms_.known(operand)) leader[find(operand)] = find(Term(index));
      }
    }
    std::vector<Term> kept;
    std::ranges::copy_if(assertions, std::back_inserter(kept), [&](Term assertion) {
      return terms_.known(assertion) == 0U || find(assertion) == find(assertions[0]);
    });
    return kept;
  }

  const Query& query_;
  Terms terms_;
  IdVector<Term, Term> definitions_, copies_;
};

}  // namespace

Query simplify(const Query& query) { return Simplifier(query).run(); }

}  // namespace xcc::verifier
