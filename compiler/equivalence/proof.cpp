#include "compiler/equivalence/proof.h"

#include <algorithm>

#include "compiler/analysis/liveness.h"
#include "compiler/equivalence/cuts.h"

namespace xcc::equivalence {
namespace {

using namespace ir;
using verifier::Result;
using verifier::Verdict;
using witness::Side;

constexpr double kFewPaths = 64, kManyPaths = 5000;

// From one cut to the next, on the side that has more.
double count_paths(const Rivals& rivals, const std::vector<Guesses>& cuts) {
  double most = 0;
  for (const size_t side : kSides) {
    const Function& fn = rivals.versions[side];
    IdVector<BlockId, double> paths(fn.blocks.size());
    std::set<BlockId> starts{kEntry};
    for (const Guesses& cut : cuts) starts.insert(cut.blocks()[side]);
    for (const BlockId block : reverse_postorder(fn)) {
      for (const Edge& edge : fn[block].terminator.edges)
        paths[edge.target] += starts.contains(block) ? 1 : paths[block];
    }
    most = std::max(most, *std::ranges::max_element(paths));
  }
  return most;
}

// Gives straight code blocks to pair with the joins of code that branches. Ids stay as they are.
Function split_blocks(Function fn) {
  for (const BlockId first : fn.blocks.ids()) {
    BlockId block = first;
    for (const ValueId id : std::exchange(fn[first].insts, {})) {
      fn[block].insts.push_back(id);
      if (fn[id].op != Op::store && fn[id].op != Op::select) continue;
      const BlockId rest = fn.blocks.add({.terminator = fn[block].terminator});
      fn[block].terminator = {.kind = Terminator::Kind::jump, .edges = {{rest}}};
      block = rest;
    }
  }
  return fn;
}

witness::Witness same_values_at_each_block(const Function& fn) {
  const Liveness liveness(fn, Cfg(fn));
  witness::Witness witness;
  for (const BlockId block : fn.blocks.ids()) {
    witness::Cut cut{block.index, block.index};
    for (const auto* values : {&fn[block].parameters, &liveness.live_in(block)}) {
      for (const ValueId id : *values)
        cut.equations.push_back({witness.value(Side::source, id), witness.value(Side::target, id)});
    }
    witness.cuts.push_back(std::move(cut));
  }
  return witness;
}

class Prover {
 public:
  explicit Prover(const Rivals& rivals)
      : rivals_(rivals), layout_(rivals), module_(rivals.module) {}

  Result prove() {
    const Both<Samples> samples = take_samples(rivals_, layout_);
    for (const double most_paths : {kFewPaths, kManyPaths}) {
      for (const Cutting cutting : {Cutting{}, {false, true}, {true, false}, {true, true}}) {
        if (try_cutting(rivals_, samples, cutting, most_paths)) return {};
      }
      if (most_paths == kFewPaths && try_split()) return {};
    }
    if (reason_.empty()) reason_ = "it has too many paths, and their joins could not be paired";
    return {Verdict::not_proved, reason_};
  }

 private:
  // The checker studies no module, so it takes every call to read and write all that it could.
  Result check(const Function& source, const Function& target, const witness::Witness& witness) {
    module_.functions[source.symbol] = source;
    return verifier_.check(module_, target, witness);
  }

  // Withdraws each guess that the checker cannot show, until the rest hold each other up.
  bool try_cutting(const Rivals& rivals, const Both<Samples>& samples, Cutting cutting,
                   double most_paths) {
    constexpr unsigned kMostRounds = 300;
    std::vector<Guesses> cuts = guess_cuts(rivals, layout_, samples, cutting);
    std::vector<Both<BlockId>> places;
    std::ranges::transform(cuts, std::back_inserter(places), &Guesses::blocks);
    if (count_paths(rivals, cuts) > most_paths ||
        (&rivals == &rivals_ && !tried_.insert(places).second))
      return false;
    Result result;
    for (unsigned round = 0; round < kMostRounds; ++round) {
      witness::Witness witness;
      for (Guesses& cut : cuts) cut.add_cut_to(witness);
      result = check(rivals.versions[kBefore], rivals.versions[kAfter], witness);
      if (!result.goal) break;
      cuts[result.goal->cut].withdraw(result.goal->index);
    }
    if (reason_.empty()) reason_ = result.reason;
    return result.verdict == Verdict::proved;
  }

  // A chain of three proofs: the first version, it split, the second split, and the second.
  bool try_split() {
    const auto& [before, after] = rivals_.versions;
    Rivals split = rivals_;
    split.versions = {split_blocks(before), split_blocks(after)};
    return try_cutting(split, take_samples(split, layout_), {.at_joins = true}, kManyPaths) &&
           check(before, split.versions[kBefore], same_values_at_each_block(before)).verdict ==
               Verdict::proved &&
           check(split.versions[kAfter], after, same_values_at_each_block(after)).verdict ==
               Verdict::proved;
  }

  const Rivals& rivals_;
  const Layout layout_;
  Module module_;
  verifier::Verifier verifier_{{.seeks_counterexample = false}};
  std::set<std::vector<Both<BlockId>>> tried_;
  std::string reason_;  // of the first try
};

}  // namespace

Result find_proof(const Rivals& rivals) { return Prover(rivals).prove(); }

}  // namespace xcc::equivalence
