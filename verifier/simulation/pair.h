// The two sides together, and what it means for them to agree.
#pragma once

#include <functional>

#include "verifier/programs/program.h"

namespace xcc::verifier {

struct Sides {
  World& world;
  const Program& source;
  const Program& target;
  bool finds_twins = false;  // look for equal values, as the witness gives no hints
};

// Says whether two terms are equal: for all inputs in a proof, for the chosen ones in a replay.
using Judge = std::function<bool(Term, Term)>;

// Whether `target` can stand for `source`: it is equal, or a pointer that has become wild.
bool refines(World& world, const Judge& judge, Term source, Term target);

// Each of the `match` functions throws Failure at a difference.
class Pair {
 public:
  Pair(const Sides& sides, Thread source_thread, Thread target_thread, bool at_entry);

  // As far as both traces go, unless `wholly`.
  void match_traces(const Judge& judge, bool wholly);
  // Both sides have stopped at a call, asm block or return. Unless they return, they go on.
  void match_events(const Judge& judge, const Stop& of_source, const Stop& of_target);
  void match_at_cut(const Judge& judge, std::span<const Place> differing);

  // Makes the target's byte unrelated to the source's.
  void let_differ(const Place& place);

  Thread source, target;

 private:
  void find_unsettled();
  void match_cells(const Judge& judge, const Place& place, std::span<const Place> differing) const;

  const Sides* sides_;
  std::vector<Place> unsettled_;  // the memories are equal everywhere else
  size_t source_writes_ = 0, target_writes_ = 0, traced_ = 0;  // how many have been looked at
  uint32_t generations_ = 0;
};

}  // namespace xcc::verifier
