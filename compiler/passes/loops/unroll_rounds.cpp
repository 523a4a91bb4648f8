// Puts a second loop in front of a short one that a byte counts. It does four trips in a round with
// one test, and leaves the last few trips to the original.
//
//                                               end = (n - 1) & ~3;
//     do p[y] = 0; while (++y != n);     =>     while (y != end) p[y++] = 0, p[y++] = 0, ...;
//                                               do p[y] = 0; while (++y != n);
//
// Sound because the rounds end before the counter reaches its bound, so the tests that they leave
// out would pass. Runs when counters have their final form, and after the last simplification,
// which would turn the chain of steps into sums.
#include <algorithm>
#include <bit>

#include "compiler/analysis/counters.h"
#include "compiler/passes/duplicator.h"
#include "compiler/passes/editing/fold.h"
#include "compiler/passes/editing/heat.h"
#include "compiler/passes/editing/loop_editing.h"
#include "compiler/passes/invariants.h"
#include "compiler/passes/loops/passes.h"

namespace xcc {

using namespace ir;

namespace {

constexpr unsigned kLargestRound = 96;  // in instructions
// With fewer trips than this, finding the end of the rounds costs what they save.
constexpr unsigned kFewestTrips = 12;

class RoundUnroller {
 public:
  RoundUnroller(const Function& fn, PassContext& context)
      : context_(context),
        editor_(fn, context),
        source_(fn),
        fn_(editor_.fn()),
        loops_(fn, editor_.cfg()),
        duplicator_(editor_) {}

  PassResult run() {
    if (loops_.empty()) return std::nullopt;
    const Heat heat(source_, editor_.cfg(), context_);
    uses_.emplace(source_, editor_.cfg());
    std::vector<Plan> plans;
    for (const LoopId id : loops_.ids()) {
      const bool is_hot = heat.runs(loops_[id].header) >= kHotRuns * kAssumedTrips;
      if (const auto plan = is_hot ? plan_for(id) : std::nullopt) plans.push_back(*plan);
    }
    // While each edge is still where the source has it.
    for (Plan& plan : plans) plan.preheader = add_preheader(editor_, loops_, plan.loop);
    for (const Plan& plan : plans) unroll(plan);
    if (ranges_) add_range_invariants(editor_, *ranges_, std::move(relied_on_));
    return duplicator_.finish();
  }

 private:
  struct Plan {
    LoopId loop;
    Counter counter;
    ExitTest test;
    unsigned factor = 0;
    std::optional<uint64_t> start;
    BlockId preheader;

    unsigned span() const { return factor * std::abs(counter.step); }
  };

  // Calls and devices take so long that the test hardly counts, and a search often ends early.
  std::optional<unsigned> size_of(LoopId loop) const {
    unsigned size = 0;
    for (const BlockId block : loops_[loop].blocks) {
      for (const Edge& edge : source_[block].terminator.edges) {
        if (block != loops_[loop].latches[0] && !loops_.contains(loop, edge.target))
          return std::nullopt;
      }
      for (const ValueId id : source_[block].insts) {
        if (is_opaque(source_[id].op) || source_[id].is_volatile) return std::nullopt;
      }
      size += estimated_size(source_, block);
    }
    return size;
  }

  std::optional<Plan> plan_for(LoopId id) {
    const auto size = loops_[id].is_innermost ? size_of(id) : std::nullopt;
    const unsigned factor = size.value_or(0) * 4 <= kLargestRound ? 4 : 2;
    if (!size || *size * factor > kLargestRound || factor > context_.options.hot_trip_cap())
      return std::nullopt;
    for (const Counter& counter : find_counters(source_, loops_[id])) {
      const auto test = find_exit_test(source_, editor_.cfg(), *uses_, loops_, id, counter);
      if (!test || test->tested != counter.next || source_[counter.now].type != kI8) continue;
      Plan plan{id, counter, *test, factor};
      if (suits(plan) && Growth::of(context_).take_room(factor * *size, true)) return plan;
    }
    return std::nullopt;
  }

  bool suits(Plan& plan) {
    const auto stride = static_cast<unsigned>(std::abs(plan.counter.step));
    if (!std::has_single_bit(stride) || stride > 4) return false;
    if (!ranges_) ranges_.emplace(source_, editor_.cfg());
    const Interval visited = ranges_->of(plan.counter.now).as_unsigned;
    if (visited.high - visited.low < Wide{kFewestTrips} * stride) return false;
    Range starts;
    bool starts_below = plan.test.op == Op::ult && plan.test.is_left && plan.counter.step > 0;
    for (const Incoming& edge : starts_of(source_, loops_[plan.loop], plan.counter.position)) {
      starts = join(starts, ranges_->on_edge(edge));
      const Range bound = ranges_->on_edge({edge.from, edge.edge, plan.test.bound});
      starts_below &= starts.as_unsigned.high + stride <= bound.as_unsigned.low;
    }
    if (starts.is_empty()) return false;
    if (starts.is_single()) plan.start = starts.as_unsigned.low;
    relied_on_.insert(relied_on_.end(), {plan.counter.now, plan.test.bound});
    return plan.test.op == Op::ne || starts_below;
  }

  // How far the counter is from a value that lies ahead of it.
  ValueId distance(const Plan& plan, ValueId counter, ValueId ahead) {
    if (plan.counter.step < 0) std::swap(counter, ahead);
    return fn_.known(counter) == 0 ? ahead : editor_.emit(Op::sub, kI8, {ahead, counter});
  }

  // The rounds can do all trips only if their number is known.
  bool has_remainder(const Plan& plan) const {
    const auto bound = source_.known(plan.test.bound);
    return !plan.start || !bound || (*bound - *plan.start) % plan.span() != 0;
  }

  ValueId end_of_rounds(const Plan& plan, ValueId counter) {
    const ValueId to_last = editor_.emit_with(Op::add, distance(plan, counter, plan.test.bound),
                                              -std::abs(plan.counter.step));
    const ValueId covered = editor_.emit_with(Op::and_, to_last, -uint64_t{plan.span()});
    if (fn_.known(counter) == 0 && plan.counter.step > 0) return covered;
    return editor_.emit(plan.counter.step > 0 ? Op::add : Op::sub, kI8, {counter, covered});
  }

  void unroll(const Plan& plan) {
    const Loop& loop = loops_[plan.loop];
    std::vector<std::map<BlockId, BlockId>> trips(plan.factor);
    BlockId next = loop.header;
    for (size_t i = trips.size(); i-- > 0; next = trips[i].at(loop.header))
      trips[i] = duplicator_.copy_trip(loop, next);
    const ValueId first = fn_[next].parameters[plan.counter.position];

    const size_t back = source_[loop.latches[0]].terminator.edges[0].target == loop.header ? 0 : 1;
    for (size_t i = 0; i + 1 < trips.size(); ++i) {
      take_edge(fn_[trips[i].at(loop.latches[0])].terminator, back);
      const BlockId later = trips[i + 1].at(loop.header);
      editor_.emit_ghosts();
      editor_.add_invariant(
          later, editor_.emit(Op::eq, kI1,
                              {fn_[later].parameters[plan.counter.position],
                               editor_.emit_with(Op::add, first, (i + 1) * plan.counter.step)}));
    }
    close_round(plan, next, trips.back().at(loop.latches[0]), back);
    if (indexes_only_objects(plan)) index_from_first(plan, trips, first);
  }

  void close_round(const Plan& plan, BlockId head, BlockId latch, size_t back) {
    const ValueId first = fn_[head].parameters[plan.counter.position];
    const auto require = [&](Op op, ValueId left, ValueId right) {
      editor_.add_invariant(head, editor_.ghost(op, kI1, {left, right}));
    };
    editor_.emit_ghosts();
    if (plan.test.op == Op::ult)
      require(Op::ule, first, editor_.emit_with(Op::add, plan.test.bound, -plan.counter.step));
    if (plan.start) {
      require(Op::eq, editor_.emit_with(Op::and_, first, plan.span() - 1),
              fn_.constant(kI8, *plan.start % plan.span()));
    }
    if (!has_remainder(plan)) {
      fn_[plan.preheader].terminator.edges[0].target = head;
      fn_[latch].terminator.edges[back].target = head;
      return;
    }
    editor_.move_to_end(plan.preheader);
    const ValueId start = plan.start ? fn_.constant(kI8, *plan.start)
                                     : fn_[plan.preheader].parameters[plan.counter.position];
    // The counter's range holds again after the rounds, since their end follows from the start.
    if (!plan.start) add_invariants(editor_, head, start, ranges_->of(plan.counter.now));
    const ValueId end = end_of_rounds(plan, start);
    take_edge(fn_[latch].terminator, back);
    for (const auto& [block, counter] :
         {std::pair{plan.preheader, start}, {latch, plan.counter.next}}) {
      editor_.move_to_end(block);
      const ValueId goes_on = editor_.emit(Op::ne, kI1, {counter, end});
      Terminator& exit = fn_[block].terminator;
      exit = {.kind = Terminator::Kind::branch,
              .value = goes_on,
              .edges = {{head, exit.edges[0].arguments}, exit.edges[0]},
              .line = exit.line};
    }
    editor_.emit_ghosts();
    require(Op::ne, first, end);
    require(Op::eq, end_of_rounds(plan, first), end);
  }

  // Whether the counter can stand still during a round, while the addresses move.
  bool indexes_only_objects(const Plan& plan) const {
    if (!plan.start || plan.counter.step < 0 ||
        *plan.start % plan.span() >= plan.span() / plan.factor)
      return false;
    const auto is_index = [&](const Use& use) {
      if (!use.user || use.user == plan.counter.next) return static_cast<bool>(use.user);
      const Inst& inst = source_[use.user];
      return is_access(inst.op) && is_constant(source_[inst.pointer()].op) &&
             std::ranges::count(inst.operands, plan.counter.now) == 1 &&
             inst.index() == plan.counter.now;
    };
    return std::ranges::all_of(uses_->of(plan.counter.now), is_index) &&
           uses_->count(plan.counter.next) == 2;
  }

  void index_from_first(const Plan& plan, const std::vector<std::map<BlockId, BlockId>>& trips,
                        ValueId first) {
    for (size_t i = 0; i < trips.size(); ++i) {
      const ValueId step = fn_.constant(kI8, (i + 1) * plan.counter.step);
      const ValueId own =
          fn_[trips[i].at(loops_[plan.loop].header)].parameters[plan.counter.position];
      for (const auto& [block, twin] : trips[i]) {
        editor_.relate_at(twin, plan.counter.now, own);
        for (const ValueId id : fn_[twin].insts) {
          Inst& inst = fn_[id];
          if (std::ranges::count(inst.operands, plan.counter.now) == 0) continue;
          if (is_access(inst.op)) {
            inst.operands.back() = first;
            inst.imm = (inst.imm + i * plan.counter.step) & 0xFFFF;
          } else {
            inst.operands = {first, step};
          }
        }
      }
    }
  }

  PassContext& context_;
  Editor editor_;
  const Function& source_;
  Function& fn_;
  Loops loops_;
  Duplicator duplicator_;
  std::optional<Uses> uses_;
  std::optional<Ranges> ranges_;
  std::vector<ValueId> relied_on_;
};

}  // namespace

PassResult unroll_rounds(const Function& fn, PassContext& context) {
  return RoundUnroller(fn, context).run();
}

}  // namespace xcc
