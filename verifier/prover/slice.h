// Chooses how much of a goal's terms, and which facts, a query should see. Any choice is sound.
#pragma once

#include "verifier/prover/query.h"

namespace xcc::verifier {

class Slice {
 public:
  // Opens what `a` and `b` do not share, and `depth` levels of what they do.
  Slice(Terms& terms, Term a, Term b, unsigned depth);

  // Adds those facts that, within `depth` levels, speak of a term in the slice.
  void add_facts(std::span<const Term> facts, unsigned depth);
  void add_all_facts(std::span<const Term> facts);

  // "a and b differ", with every operation exact.
  Query exact() const;
  // The same, with axioms. Unless `opens_hard`, multiplies and divides are free variables.
  Query with_axioms(bool opens_hard);

  // The addresses of objects in it, which its axioms keep apart.
  std::vector<Node> bases() const;
  bool has_hard_terms() const;
  bool is_too_large() const;
  // It only grows with the depths, so an equal size means that nothing new was added.
  size_t size() const { return opened_.size() + asserted_.size(); }

 private:
  std::vector<Term> open_unshared(Term a, Term b);
  void open(Term term);
  void deepen(std::vector<Term> level, unsigned depth, bool stops_at_seen);
  bool touches(Term term, unsigned depth, TermSet& visited) const;
  void see(Term term);

  Terms& t_;
  std::vector<Term> asserted_;
  std::vector<Term> members_;  // opened or not, in the order found
  TermSet seen_, opened_;
};

}  // namespace xcc::verifier
