// Guesses which term of the target a term of the source equals, from their values on a few random
// inputs. Proving each guess as it comes keeps every goal small. A guess is never trusted.
#pragma once

#include "verifier/terms/terms.h"

namespace xcc::verifier {

class Twins {
 public:
  explicit Twins(const Terms& terms) : terms_(terms) {}

  void offer(Term term);
  // The likeliest that `is_equal` accepts; the term itself if there is none, or if it was offered.
  Term find(Term term, const std::function<bool(Term)>& is_equal);
  void forget() {
    turns_ = {};
    by_print_ = {};
    last_turn_ = 0;
  }

 private:
  uint64_t fingerprint(Term term);

  const Terms& terms_;
  IdVector<Term, std::array<uint64_t, 12>> samples_;
  IdVector<Term, uint64_t> supports_;  // a bit for each unknown that the term reads, by hash
  FlatMap<Term, int64_t> turns_;       // the order of the offers
  FlatMap<uint64_t, std::vector<Term>> by_print_;
  int64_t last_turn_ = 0;  // of the last twin
};

}  // namespace xcc::verifier
