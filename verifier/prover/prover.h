// Decides goals in tiers, cheapest first: the normaliser, sums, the cache, evaluation, and Z3.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "verifier/prover/solver.h"
#include "verifier/verifier.h"

namespace xcc::verifier {

// One-bit terms that are known to be true.
class Facts {
 public:
  void add(Terms& terms, Term fact);
  // The value of a one-bit term, if it is plain from the facts' text.
  std::optional<bool> decide(Terms& terms, Term condition) const;
  bool are_contradictory() const { return contradictory_; }
  std::span<const Term> all() const { return list_; }

 private:
  std::vector<Term> list_;
  bool contradictory_ = false;
};

enum class Effort : uint8_t {
  guess,  // with no facts, and little depth
  hint,   // failing costs nothing but a longer proof
  full,
};

// Values for some unknowns, under which a goal seemed to fail.
using Suspect = std::vector<std::pair<Term, uint64_t>>;

struct Rewriting {
  std::string_view rule;
  Node node;
  Term result;
};

class Prover {
 public:
  explicit Prover(Settings settings) : settings_(std::move(settings)) {}

  // When the step has used up its work, a goal throws Failure.
  void begin_step();

  // True only if a = b whenever the facts hold.
  bool prove_equal(Terms& terms, const Facts& facts, Term a, Term b, Effort effort);
  // True only if the facts contradict each other.
  bool prove_impossible(Terms& terms, const Facts& facts);
  // Asks Z3 whether the rule was right. Throws InternalError if it was not.
  void audit(Terms& terms, const Rewriting& rewriting);

  // Of the last goal that had to hold, and was not proved.
  Suspect take_suspect() { return std::exchange(suspect_, {}); }
  const Settings& settings() const { return settings_; }
  const Statistics& statistics() const { return statistics_; }
  const Extents& kept_apart() const { return kept_apart_; }

 private:
  class Goal;

  Settings settings_;
  Statistics statistics_;
  Extents kept_apart_;
  Solver solver_;
  std::unordered_map<std::string, Answer> answers_;  // by the shape of the query
  Suspect suspect_;
  int64_t work_left_ = INT64_MAX;
};

}  // namespace xcc::verifier
