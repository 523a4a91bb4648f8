// A question small enough to decide: can all of these one-bit terms be true at once?
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "verifier/terms/terms.h"

namespace xcc::verifier {

// A copy of some terms in which every term outside a chosen set is a free variable. That only adds
// solutions, so "there is none" holds of the real terms too.
struct Query {
  Query(const Terms& terms, std::span<const Term> asserted,
        const std::function<bool(Term)>& is_opened);

  IdVector<Term, Node> nodes;  // numbered afresh, in the order of first use
  IdVector<Term, Term> origins;
  std::vector<Term> assertions;
  std::vector<Term> variables;

  // Equal for queries that differ only in their variables' names.
  std::string shape() const;
  // For each variable, the bits that anything reads.
  std::vector<uint64_t> input_masks() const;
  unsigned input_bits() const;
};

// A value for each of a query's variables.
using Solution = std::vector<uint64_t>;

std::optional<Solution> try_every_input(const Query& query);
std::optional<Solution> try_some_inputs(const Query& query);

// The same number for the same seed: often an edge case, otherwise random.
uint64_t interesting_value(unsigned width, uint64_t seed);

}  // namespace xcc::verifier
