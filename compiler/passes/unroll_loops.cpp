// Peels as many trips off an innermost loop as it is known to make. Constant propagation then finds
// that the loop itself is never reached. unroll-loops takes loops of a few trips, and
// unroll-hot-loops longer ones that run often.
//
// Sound whatever the count: each copy keeps its tests, and the last one goes on to the loop. Runs
// before addresses are chosen, since the copies index with constants.
#include <algorithm>

#include "compiler/analysis/frequency.h"
#include "compiler/passes/duplicator.h"
#include "compiler/passes/fold.h"
#include "compiler/passes/growth.h"
#include "compiler/passes/passes.h"

namespace xcc {

using namespace ir;

namespace {

// In instructions: a body this small is always worth unrolling, and a larger one if all its copies
// come to no more than the second figure.
constexpr unsigned kSmallBody = 24, kLargestResult = 500;

using Constants = std::map<ValueId, ValueId>;

// The header's parameters that are the same constant on every edge from these blocks.
Constants arriving(Function& fn, BlockId header, const std::vector<BlockId>& from,
                   const Constants& known) {
  Constants values;
  for (const BlockId block : from) {
    for (const Edge& edge : fn[block].terminator.edges) {
      for (size_t i = 0; edge.target == header && i < edge.arguments.size(); ++i) {
        const ValueId value = fold_given(fn, edge.arguments[i], known);
        ValueId& merged = values.emplace(fn[header].parameters[i], value).first->second;
        if (merged != value) merged = {};
      }
    }
  }
  return values;
}

class Unroller {
 public:
  Unroller(const Function& fn, PassContext& context)
      : context_(context), editor_(fn, context), loops_(fn, editor_.cfg()), duplicator_(editor_) {}

  PassResult run(unsigned most_trips, bool only_hot) {
    if (loops_.empty() || most_trips == 0) return std::nullopt;
    const Frequencies frequencies(editor_.source(), editor_.cfg(), loops_);
    Growth& growth = Growth::of(context_);
    const double runs = growth.calls(editor_.source().symbol).runs;
    for (const LoopId id : loops_.ids()) {
      const bool is_hot = runs * frequencies.of(loops_[id].header) / kAssumedTrips >= kHotRuns;
      const auto size =
          loops_[id].is_innermost && (is_hot || !only_hot) ? size_of(id) : std::nullopt;
      const unsigned copies = size ? count_entries(id, most_trips) : 0;
      if (copies == 0 || (*size > kSmallBody && copies * *size > kLargestResult)) continue;
      if (growth.take_room((copies - 1) * *size, is_hot)) peel(id, copies);
    }
    duplicator_.redirect_entries(loops_, first_trips_);
    return duplicator_.finish();
  }

 private:
  std::optional<unsigned> size_of(LoopId id) const {
    unsigned size = 0;
    for (const BlockId block : loops_[id].blocks) {
      const auto cost = cost_of_copy(editor_.source(), block);
      if (!cost) return std::nullopt;
      size += *cost;
    }
    return size;
  }

  // A block that every trip passes, and that surely leaves the loop.
  BlockId sure_exit(LoopId id, const Constants& known) {
    for (BlockId block = loops_[id].latches[0]; loops_.contains(id, block);
         block = editor_.cfg().dominator(block)) {
      const Terminator& end = editor_.source()[block].terminator;
      const ValueId tested = end.value ? fold_given(editor_.fn(), end.value, known) : ValueId{};
      const auto bits = tested ? editor_.fn().known(tested) : std::nullopt;
      const auto is_passed = [&](BlockId latch) { return editor_.cfg().dominates(block, latch); };
      if (bits && !loops_.contains(id, end.edges[edge_taken(end, *bits)].target) &&
          std::ranges::all_of(loops_[id].latches, is_passed)) {
        return block;
      }
    }
    return {};
  }

  // How often the header runs at most, or 0 if that is not known or there are too many trips.
  unsigned count_entries(LoopId id, unsigned most_trips) {
    const Loop& loop = loops_[id];
    std::vector<BlockId> entries = editor_.cfg().predecessors(loop.header);
    std::erase_if(entries, [&](BlockId block) { return loops_.contains(id, block); });
    Constants known = arriving(editor_.fn(), loop.header, entries, {});
    for (unsigned trips = 0; trips <= std::min(most_trips, kLargestResult); ++trips) {
      if (const BlockId exit = sure_exit(id, known)) {
        const bool ends_a_trip = std::ranges::count(loop.latches, exit) != 0;
        return ends_a_trip && trips == most_trips ? 0 : trips + 1;
      }
      known = arriving(editor_.fn(), loop.header, loop.latches, known);
    }
    return 0;
  }

  // From the last trip to the first, so that each knows where its back edges go.
  void peel(LoopId id, unsigned copies) {
    const Loop& loop = loops_[id];
    BlockId next_trip = loop.header;
    while (copies-- > 0) {
      std::map<BlockId, BlockId> twins;
      for (const BlockId block : loop.blocks) twins[block] = duplicator_.copy(block);
      for (const auto& [block, twin] : twins) {
        for (Edge& edge : editor_.fn()[twin].terminator.edges) {
          if (twins.contains(edge.target))
            edge.target = edge.target == loop.header ? next_trip : twins.at(edge.target);
        }
      }
      next_trip = twins.at(loop.header);
    }
    first_trips_[loop.header] = next_trip;
  }

  PassContext& context_;
  Editor editor_;
  Loops loops_;
  Duplicator duplicator_;
  std::map<BlockId, BlockId> first_trips_;
};

}  // namespace

PassResult unroll_loops(const Function& fn, PassContext& context) {
  return Unroller(fn, context).run(context.options.unroll_cap, false);
}

PassResult unroll_hot_loops(const Function& fn, PassContext& context) {
  return Unroller(fn, context).run(context.options.hot_unroll_cap, true);
}

}  // namespace xcc
