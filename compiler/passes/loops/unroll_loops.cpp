// Peels as many trips off a loop as it is known to make. Constant propagation then finds that the
// loop itself is never reached. unroll-loops takes loops of a few trips, unroll-hot-loops longer
// ones that run often, and unroll-marked those that the source marks. unroll-partly puts two or
// four trips of a short hot loop in one round, and decide-branches then drops the tests between
// them.
//
// Sound whatever the count: each copy keeps its tests, and the last one goes on to the loop. Runs
// before addresses are chosen, since the copies index with constants.
#include <algorithm>

#include "compiler/analysis/cost.h"
#include "compiler/analysis/counters.h"
#include "compiler/analysis/frequency.h"
#include "compiler/passes/duplicator.h"
#include "compiler/passes/editing/fold.h"
#include "compiler/passes/editing/growth.h"
#include "compiler/passes/loops/passes.h"
#include "compiler/passes/remarks.h"

namespace xcc {

using namespace ir;

namespace {

// In instructions: a body this small is always worth unrolling, and a larger one if all its copies
// come to no more than the second figure.
constexpr unsigned kSmallBody = 24, kLargestResult = 1000;

constexpr unsigned kLargestRound = 128;  // of a loop that is unrolled in part

constexpr unsigned kMostCountedTrips = 0x10000;
// Much of a marked loop's estimate is the counting that unrolling does away with.
constexpr size_t kLargestMarked = 3 * kMostInstructions;

constexpr const char* kTooLarge = "its body is too large";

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

// Addresses in one object compare as their offsets do.
std::optional<uint64_t> outcome(Function& fn, ValueId tested, const Constants& known) {
  if (const ValueId folded = fold_given(fn, tested, known)) return fn.known(folded);
  const Inst test = fn[tested];
  if (test.op != Op::ult && test.op != Op::ule) return std::nullopt;
  const ValueId left = fold_given(fn, test.operands[0], known),
                right = fold_given(fn, test.operands[1], known);
  if (!left || !right || fn[left].op != Op::address || fn[left].symbol != fn[right].symbol)
    return std::nullopt;
  return fn[left].imm < fn[right].imm + (test.op == Op::ule ? 1 : 0);
}

class Unroller {
 public:
  Unroller(const Function& fn, PassContext& context)
      : context_(context),
        editor_(fn, context),
        loops_(fn, editor_.cfg()),
        duplicator_(editor_),
        remarks_(fn, context) {}

  // Of a nest, it takes the innermost loops that it can.
  PassResult unroll_fully(unsigned most_trips, bool only_hot) {
    std::set<LoopId> holding_one;
    for_each_candidate(only_hot, [&](LoopId id, unsigned size, bool is_hot) {
      if (holding_one.contains(id)) return;
      const unsigned copies = count_entries(id, most_trips);
      if (copies == 0) return explain_trips(id, most_trips);
      if (const char* reason = take_room(id, copies, size, is_hot)) return missed(id, reason);
      remarks_.done(line_of(id), "the loop is unrolled in full");
      first_trips_[loops_[id].header] = copy_trips(id, copies);
      for (LoopId outer = id; outer; outer = loops_[outer].parent) holding_one.insert(outer);
    });
    return finish_peeling();
  }

  // Of a nest, it takes the outermost, whose counter may bound the others.
  PassResult unroll_marked() {
    std::set<LoopId> copied;
    size_t total = 0;
    for (const LoopId id : loops_.ids()) {
      const BlockId header = loops_[id].header;
      const std::optional<SourceLine> mark = editor_.source()[header].must_unroll;
      if (copied.contains(loops_[id].parent)) copied.insert(id);
      if (!mark || copied.contains(id)) continue;
      const size_t copies = count_entries(id, kMostCountedTrips);
      // Each inlined copy of such a function answers for itself.
      if (copies == 0 && editor_.source().always_inline) continue;
      if (copies == 0)
        remarks_.refuse(*mark, "cannot unroll this loop: its trip count is not constant");
      total += copies * size_of(id);
      if (total > kLargestMarked)
        remarks_.refuse(*mark, "cannot unroll this loop: it would not fit in memory");
      remarks_.done(*mark, "the loop is unrolled, as marked");
      copied.insert(id);
      first_trips_[header] = copy_trips(id, copies);
    }
    for (const BlockId block : editor_.fn().blocks.ids()) {
      if (first_trips_.contains(editor_.origin(block))) editor_.fn()[block].must_unroll.reset();
    }
    return finish_peeling();
  }

  PassResult unroll_partly() {
    for_each_candidate(true, [&](LoopId id, unsigned size, bool is_hot) {
      const Loop& loop = loops_[id];
      const unsigned factor = size * 4 <= kLargestRound ? 4 : 2;
      if (size * factor > kLargestRound) return missed(id, kTooLarge);
      if (factor > context_.options.hot_trip_cap()) return missed(id, "-Flu is below a round");
      if (!runs_in_rounds(id, factor))
        return missed(id, "no byte counts its trips in whole rounds");
      if (!Growth::of(context_).take_room((factor - 1) * size, is_hot)) return missed(id, kNoRoom);
      remarks_.done(line_of(id), "the loop does {} trips a round", factor);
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
    const auto can_copy = [&](BlockId block) {
      return cost_of_copy(editor_.source(), block).has_value();
    };
    const Frequencies frequencies(editor_.source(), editor_.cfg(), loops_);
    const double runs = Growth::of(context_).calls(editor_.source().symbol).runs;
    for (size_t index = loops_.ids().count; index-- > 0;) {
      const LoopId id(index);
      const bool is_hot = runs * frequencies.of(loops_[id].header) / kAssumedTrips >= kHotRuns;
      if (only_hot && !(is_hot && loops_[id].is_innermost)) {
        missed(id, is_hot ? "it holds another loop" : "it is not expected to be entered twice");
      } else if (!std::ranges::all_of(loops_[id].blocks, can_copy)) {
        missed(id, "it holds assembly");
      } else {
        visit(id, size_of(id), is_hot);
      }
    }
  }

  SourceLine line_of(LoopId id) const { return remarks_.line_of(loops_[id]); }

  void missed(LoopId id, std::string_view reason) const {
    remarks_.missed(line_of(id), "the loop is not unrolled: {}", reason);
  }

  void explain_trips(LoopId id, unsigned most_trips) {
    constexpr unsigned kMostExplained = 1000;
    if (!remarks_.are_wanted()) return;
    missed(id, count_entries(id, kMostExplained) != 0
                   ? fmt::format("it makes more than {} trips (-Flu)", most_trips)
                   : fmt::format("its trip count is not a constant up to {}", kMostExplained));
  }

  PassResult finish_peeling() {
    duplicator_.redirect_entries(loops_, first_trips_);
    return duplicator_.finish();
  }

  // Gives null, or why there is none.
  const char* take_room(LoopId id, size_t copies, size_t size, bool is_hot) {
    if (!context_.options.may_grow())
      return copies * size_left(id) <= size ? nullptr : "the code would grow";
    Growth& growth = Growth::of(context_);
    if (context_.options.unroll_cap)
      return growth.take_all_room((copies - 1) * size) ? nullptr : kNoRoom;
    if (size > kSmallBody && copies * size > kLargestResult) return kTooLarge;
    return growth.take_room((copies - 1) * size, is_hot) ? nullptr : kNoRoom;
  }

  // What is left of a trip once the constants that it starts with are folded.
  size_t size_left(LoopId id) {
    const Constants known = on_entry(id);
    size_t size = 0;
    for (const BlockId block : loops_[id].blocks) {
      for (const ValueId value : editor_.source()[block].insts) {
        if (!fold_given(editor_.fn(), value, known))
          size += estimated_size(editor_.source(), editor_.source()[value]);
      }
    }
    return size;
  }

  Constants on_entry(LoopId id) {
    std::vector<BlockId> entries;
    for (const EdgeId entry : loops_[id].entries) entries.push_back(entry.from);
    return arriving(editor_.fn(), loops_[id].header, entries, {});
  }

  // Whether a byte counts the trips between two multiples of the factor, so that its known bits
  // will decide all tests but one.
  bool runs_in_rounds(LoopId id, unsigned factor) {
    const Function& fn = editor_.source();
    if (!uses_) uses_.emplace(fn, editor_.cfg());
    const auto is_round = [&](ValueId value) {
      const auto bits = value ? editor_.fn().known(value) : std::nullopt;
      return bits && *bits <= kByteValues && *bits % factor == 0;
    };
    return std::ranges::any_of(find_counters(fn, loops_[id]), [&](const Counter& counter) {
      const auto test = find_exit_test(fn, editor_.cfg(), *uses_, loops_, id, counter);
      return test && test->tested == counter.next && std::abs(counter.step) == 1 &&
             is_round(test->bound) && is_round(on_entry(id)[counter.now]);
    });
  }

  unsigned size_of(LoopId id) const {
    unsigned size = 0;
    for (const BlockId block : loops_[id].blocks) size += estimated_size(editor_.source(), block);
    return size;
  }

  // A block that every trip passes, and that surely leaves the loop.
  BlockId sure_exit(LoopId id, const Constants& known) {
    for (BlockId block = loops_[id].latches[0]; loops_.contains(id, block);
         block = editor_.cfg().dominator(block)) {
      const Terminator& end = editor_.source()[block].terminator;
      const auto bits = end.value ? outcome(editor_.fn(), end.value, known) : std::nullopt;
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
    for (unsigned trips = 0; trips <= std::min(most_trips, kMostCountedTrips); ++trips) {
      if (const BlockId exit = sure_exit(id, known)) {
        const bool ends_a_trip = std::ranges::count(loop.latches, exit) != 0;
        return ends_a_trip && trips == most_trips ? 0 : trips + 1;
      }
      const Constants before =
          std::exchange(known, arriving(editor_.fn(), loop.header, loop.latches, known));
      if (known == before) break;
    }
    return 0;
  }

  // Gives the start of a chain of trips that goes on to the header. The last is made first, so
  // that each knows where its back edges go.
  BlockId copy_trips(LoopId id, unsigned copies) {
    const Loop& loop = loops_[id];
    BlockId next_trip = loop.header;
    while (copies-- > 0) next_trip = duplicator_.copy_trip(loop, next_trip).at(loop.header);
    return next_trip;
  }

  PassContext& context_;
  Editor editor_;
  Loops loops_;
  Duplicator duplicator_;
  Remarks remarks_;
  std::optional<Uses> uses_;
  std::map<BlockId, BlockId> first_trips_;  // of the loops that were peeled, by header
};

}  // namespace

PassResult unroll_loops(const Function& fn, PassContext& context) {
  return Unroller(fn, context).unroll_fully(context.options.trip_cap(), false);
}

PassResult unroll_hot_loops(const Function& fn, PassContext& context) {
  return Unroller(fn, context).unroll_fully(context.options.hot_trip_cap(), true);
}

PassResult unroll_marked(const Function& fn, PassContext& context) {
  return Unroller(fn, context).unroll_marked();
}

PassResult unroll_partly(const Function& fn, PassContext& context) {
  return Unroller(fn, context).unroll_partly();
}

}  // namespace xcc
