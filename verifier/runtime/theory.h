// Multiplication and division are too much for a SAT solver, so in goals they are unknown
// functions. All that Z3 learns of them is instances of lemmas, and a lemma is proved before its
// first use.
#pragma once

#include <z3++.h>

#include <map>
#include <vector>

#include "verifier/terms/terms.h"

namespace xcc::verifier {

using Words = std::vector<z3::expr>;

// The unknown functions: sum + a * b, and the unsigned quotient and remainder.
z3::expr multiply_add(const z3::expr& sum, const z3::expr& a, const z3::expr& b);
z3::expr quotient(const z3::expr& dividend, const z3::expr& divisor);
z3::expr remainder(const z3::expr& dividend, const z3::expr& divisor);

// What a lemma may speak of. It is stated once with the real operations, to be proved, and again
// with the unknown functions, to be used.
struct Operations {
  z3::expr (*multiply_add)(const z3::expr& sum, const z3::expr& a, const z3::expr& b);
  // Whether the divisor is not zero, and the division has these results.
  z3::expr (*divides)(const z3::expr& dividend, const z3::expr& divisor, const z3::expr& quotient,
                      const z3::expr& remainder);
};

using Lemma = z3::expr (*)(const Operations&, const Words& arguments);

class Theory {
 public:
  Theory() : instances_(context_) {}

  z3::context& context() { return context_; }
  z3::expr express(const Terms& terms, Term term);

  // Proves the lemma for all values of the arguments that are not numerals, or throws Failure.
  void use(Lemma lemma, const Words& arguments);
  // The instances of lemmas since the last call, as one formula.
  z3::expr take_instances();

  // True only if the formula holds for every value of its variables and unknown functions.
  bool is_valid(const z3::expr& formula);

 private:
  z3::expr express(const Node& node);

  z3::context context_;
  z3::expr_vector instances_;
  IdVector<Term, z3::expr> expressions_;
  std::map<unsigned, z3::expr> proved_lemmas_;  // by their ids, which last as long as they do
};

}  // namespace xcc::verifier
