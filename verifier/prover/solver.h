// The only door to Z3.
#pragma once

#include <memory>

#include "verifier/prover/query.h"

namespace xcc::verifier {

struct Answer {
  enum class Kind : uint8_t { impossible, possible, unknown };
  Kind kind = Kind::unknown;
  Solution solution;
};

class Solver {
 public:
  Solver();
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  // A short try in a context that is kept warm. Where it gives up depends on what came before.
  Answer glance(const Query& query);
  // In a new context, where a budget repeats exactly.
  static Answer solve(const Query& query, unsigned budget);

  // The same, over the integers. False unless the query has only sums, slices and comparisons.
  static bool is_impossible_in_integers(const Query& query, unsigned budget);

 private:
  struct Session;
  std::unique_ptr<Session> warm_;
};

std::string solver_version();

}  // namespace xcc::verifier
