// Peels as many trips off an innermost loop as it is known to make. Constant propagation then finds
// that the loop itself is never reached. unroll-loops takes loops of a few trips, and
// unroll-hot-loops longer ones that run often. unroll-partly puts two or four trips of a short hot
// loop in one round, and decide-branches then drops the tests between them.
//
// Sound whatever the count: each copy keeps its tests, and the last one goes on to the loop. Runs
// before addresses are chosen, since the copies index with constants.
#include <algorithm>

#include "compiler/analysis/counters.h"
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

constexpr unsigned kLargestRound = 64;  // of a loop that is unrolled in part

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

  PassResult unroll_fully(unsigned most_trips, bool only_hot) {
    std::map<BlockId, BlockId> first_trips;
    for_each_candidate(only_hot, [&](LoopId id, unsigned size, bool is_hot) {
      const unsigned copies = count_entries(id, most_trips);
      if (copies == 0 || (size > kSmallBody && copies * size > kLargestResult)) return;
      if (Growth::of(context_).take_room((copies - 1) * size, is_hot))
        first_trips[loops_[id].header] = copy_trips(id, copies);
    });
    duplicator_.redirect_entries(loops_, first_trips);
    return duplicator_.finish();
  }

  PassResult unroll_partly() {
    for_each_candidate(true, [&](LoopId id, unsigned size, bool is_hot) {
      const Loop& loop = loops_[id];
      const unsigned factor = size * 4 <= kLargestRound ? 4 : 2;
      if (size * factor > kLargestRound || factor > context_.options.hot_trip_cap()) return;
      if (!runs_in_rounds(id, factor) ||
          !Growth::of(context_).take_room((factor - 1) * size, is_hot))
        return;
      const BlockId second_trip = copy_trips(id, factor - 1);
      for (Edge& edge : editor_.fn()[loop.latches[0]].terminator.edges) {
        if (edge.target == loop.header) edge.target = second_trip;
      }
    });
    return duplicator_.finish();
  }

 private:
  template <class Visit>
  void for_each_candidate(bool only_hot, Visit visit) {
    if (loops_.empty()) return;
    const Frequencies frequencies(editor_.source(), editor_.cfg(), loops_);
    const double runs = Growth::of(context_).calls(editor_.source().symbol).runs;
    for (const LoopId id : loops_.ids()) {
      const bool is_hot = runs * frequencies.of(loops_[id].header) / kAssumedTrips >= kHotRuns;
      if (!loops_[id].is_innermost || (only_hot && !is_hot)) continue;
      if (const auto size = size_of(id)) visit(id, *size, is_hot);
    }
  }

  Constants on_entry(LoopId id) {
    std::vector<BlockId> entries = editor_.cfg().predecessors(loops_[id].header);
    std::erase_if(entries, [&](BlockId block) { return loops_.contains(id, block); });
    return arriving(editor_.fn(), loops_[id].header, entries, {});
  }

  // Whether a byte counts the trips between two multiples of the factor, so that its known bits
  // will decide all tests but one.
  bool runs_in_rounds(LoopId id, unsigned factor) {
    const Function& fn = editor_.source();
    if (!uses_) uses_.emplace(fn, editor_.cfg());
    const auto is_round = [&](ValueId value) {
      const auto bits = value ? editor_.fn().known(value) : std::nullopt;
      return bits && *bits <= 256 && *bits % factor == 0;
    };
    return std::ranges::any_of(find_counters(fn, loops_[id]), [&](const Counter& counter) {
      const auto test = find_exit_test(fn, editor_.cfg(), *uses_, loops_, id, counter);
      return test && test->tested == counter.next && std::abs(counter.step) == 1 &&
             is_round(test->bound) && is_round(on_entry(id)[counter.now]);
    });
  }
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
    if (most_trips == 0) return 0;
    Constants known = on_entry(id);
    for (unsigned trips = 0; trips <= std::min(most_trips, kLargestResult); ++trips) {
      if (const BlockId exit = sure_exit(id, known)) {
        const bool ends_a_trip = std::ranges::count(loop.latches, exit) != 0;
        return ends_a_trip && trips == most_trips ? 0 : trips + 1;
      }
      known = arriving(editor_.fn(), loop.header, loop.latches, known);
    }
    return 0;
  }

  // Gives the start of a chain of trips that goes on to the header. The last is made first, so
  // that each knows where its back edges go.
  BlockId copy_trips(LoopId id, unsigned copies) {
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
    return next_trip;
  }

  PassContext& context_;
  Editor editor_;
  Loops loops_;
  Duplicator duplicator_;
  std::optional<Uses> uses_;
};

}  // namespace

PassResult unroll_loops(const Function& fn, PassContext& context) {
  return Unroller(fn, context).unroll_fully(context.options.trip_cap(), false);
}

PassResult unroll_hot_loops(const Function& fn, PassContext& context) {
  return Unroller(fn, context).unroll_fully(context.options.hot_trip_cap(), true);
}

PassResult unroll_partly(const Function& fn, PassContext& context) {
  return Unroller(fn, context).unroll_partly();
}

}  // namespace xcc
