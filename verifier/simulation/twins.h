// Guesses which term of the target a term of the source equals, from their values on a few random
// inputs. Proving each guess as it comes keeps every goal small. A guess is never trusted.
#pragma once

#include "verifier/terms/terms.h"

namespace xcc::verifier {

class Twins {
 public:
  explicit Twins(const Terms& terms) : terms_(terms) {}

  void offer(Term term);
  // None if there is no likely twin, or if the term itself was offered.
  Term find(Term term);
  void forget() {
    offered_ = {};
    by_print_ = {};
  }

 private:
  uint64_t fingerprint(Term term);

  const Terms& terms_;
  IdVector<Term, std::array<uint64_t, 12>> samples_;
  IdVector<Term, uint64_t> supports_;  // a bit for each unknown that the term reads, by hash
  TermSet offered_;
  FlatMap<uint64_t, Term> by_print_;
};

}  // namespace xcc::verifier
