#include "compiler/equivalence/proving/proof.h"

#include <algorithm>

#include "compiler/analysis/liveness.h"
#include "compiler/equivalence/proving/cuts.h"

namespace xcc::equivalence {
namespace {

using namespace ir;
using verifier::Result;
using verifier::Verdict;
using witness::Side;
using Place = Cutting::Place;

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

std::vector<ValueId> values_at(const Function& fn, const Liveness& liveness, BlockId block) {
  std::vector<ValueId> values = fn[block].parameters;
  std::ranges::copy(liveness.live_in(block), std::back_inserter(values));
  return values;
}

// The witness for two functions of one shape: blocks, values and locals correspond in order.
witness::Witness mirror(const SymbolTable& symbols, const Function& source,
                        const Function& target) {
  const Liveness source_liveness(source, Cfg(source)), target_liveness(target, Cfg(target));
  const auto slots = live_slots(symbols, source);
  witness::Witness witness;
  for (BlockId block = kEntry; source.blocks.contains(block) && target.blocks.contains(block);
       ++block.index) {
    witness::Cut cut{block.index, block.index};
    const auto own = values_at(source, source_liveness, block),
               other = values_at(target, target_liveness, block);
    for (size_t i = 0; i < std::min(own.size(), other.size()); ++i) {
      cut.equations.push_back(
          {witness.value(Side::source, own[i]), witness.value(Side::target, other[i])});
    }
    for (const auto& [local, offset, type] : slots[block]) {
      const size_t place = std::ranges::find(source.locals, local) - source.locals.begin();
      if (place >= target.locals.size() || target.locals[place] == local) continue;
      cut.equations.push_back(
          {witness.memory(Side::source, type, witness.address(local, offset)),
           witness.memory(Side::target, type, witness.address(target.locals[place], offset))});
    }
    witness.cuts.push_back(std::move(cut));
  }
  return witness;
}

class Prover {
 public:
  explicit Prover(const Rivals& rivals) : rivals_(rivals), module_(rivals.module) {}

  bool prove_plainly() {
    const auto& [before, after] = rivals_.versions;
    return before.blocks.size() == after.blocks.size() && try_mirror(before, after);
  }

  Result prove() {
    if (prove_plainly()) return {};
    layout_.emplace(rivals_);
    const Both<Samples> samples = take_samples(rivals_, *layout_);
    for (const double most_paths : {kFewPaths, kManyPaths}) {
      for (const bool at_joins : {false, true}) {
        for (const Place place : {Place::header, Place::past_header}) {
          if (try_cutting(rivals_, samples, {place, at_joins}, most_paths)) return {};
        }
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

  bool try_mirror(const Function& source, const Function& target) {
    return check(source, target, mirror(module_.symbols, source, target)).verdict ==
           Verdict::proved;
  }

  // Withdraws each guess that the checker cannot show, until the rest hold each other up.
  bool try_cutting(const Rivals& rivals, const Both<Samples>& samples, Cutting cutting,
                   double most_paths) {
    constexpr unsigned kMostRounds = 300;
    std::vector<Guesses> cuts = guess_cuts(rivals, *layout_, samples, cutting);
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
    const Both<Samples> samples = take_samples(split, *layout_);
    return (try_cutting(split, samples, {Place::header, true}, kManyPaths) ||
            try_cutting(split, samples, {Place::end, false}, kFewPaths)) &&
           try_mirror(before, split.versions[kBefore]) && try_mirror(split.versions[kAfter], after);
  }

  const Rivals& rivals_;
  std::optional<Layout> layout_;  // it takes time, and a plain proof needs none
  Module& module_;
  verifier::Verifier verifier_{
      {.seeks_counterexample = false, .holds_no_object = [](uint16_t) { return true; }}};
  std::set<std::vector<Both<BlockId>>> tried_;
  std::string reason_;  // of the first try
};

}  // namespace

Result find_plain_proof(const Rivals& rivals) {
  return {Prover(rivals).prove_plainly() ? Verdict::proved : Verdict::not_proved};
}

Result find_proof(const Rivals& rivals) { return Prover(rivals).prove(); }

}  // namespace xcc::equivalence
