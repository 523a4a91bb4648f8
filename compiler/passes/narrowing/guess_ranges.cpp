// Gives a hot loop a second version for when its `int`s are small, which narrowing can then compute
// in bytes. Tests on the way in, and on each trip for the counters, lead to the original otherwise.
//
//     for (i = 0; i != n; i++) f(x + i);     =>     if (x < 128 && n < 128) for (...) f(x + i);
//                                                   else                    for (...) f(x + i);
//
// Sound whatever the tests say, because both versions do what the source did. Runs after unrolling,
// and before the passes that use ranges.
#include <algorithm>
#include <set>

#include "compiler/analysis/counters.h"
#include "compiler/analysis/operations.h"
#include "compiler/analysis/ranges.h"
#include "compiler/analysis/sum.h"
#include "compiler/passes/duplicator.h"
#include "compiler/passes/editing/heat.h"
#include "compiler/passes/editing/loop_editing.h"
#include "compiler/passes/narrowing/passes.h"

namespace xcc {

using namespace ir;

namespace {

// The sum and the difference of two such numbers fit a byte.
constexpr unsigned kSmall = 128;
constexpr unsigned kLargestLoop = 160;  // in instructions
constexpr int kMostGuesses = 6, kLargestStep = 8;
// In cycles: a test of a word, and a test of a counter that is a byte already.
constexpr double kEntryTest = 12, kTripTest = 2;
// What is saved on each trip. A loop that a word counts would have to be cut into pages.
constexpr double kNarrowOperation = 8, kNarrowDivision = 30, kPaging = 8, kLeastSaving = 8;

struct Guess {
  LoopId loop;
  std::vector<ValueId> invariants;
  std::vector<Counter> counters;
  BlockId preheader;
};

// Picks the values of a loop that are probably small, and worth a test.
class Guesser {
 public:
  Guesser(const Editor& editor, const Loops& loops, PassContext& context)
      : context_(context),
        fn_(editor.source()),
        cfg_(editor.cfg()),
        loops_(loops),
        heat_(fn_, cfg_, context),
        ranges_(fn_, cfg_, &context.module.symbols),
        uses_(fn_, cfg_) {}

  std::optional<Guess> guess_for(LoopId id) {
    const Loop& loop = loops_[id];
    if (!loop.is_innermost || heat_.runs(loop.header) < kHotRuns * kAssumedTrips)
      return std::nullopt;
    unsigned size = 0;
    for (const BlockId block : loop.blocks) size += cost_of_copy(fn_, block).value_or(kLargestLoop);
    if (size >= kLargestLoop) return std::nullopt;

    Guess guess{id};
    loop_ = id;
    small_.clear();
    const bool is_counted = add_counters(guess);
    add_invariants(guess);
    const auto count = static_cast<double>(guess.invariants.size() + guess.counters.size());
    if (count == 0 || count > kMostGuesses) return std::nullopt;
    const double cost =
        kEntryTest * count / kAssumedTrips + kTripTest * static_cast<double>(guess.counters.size());
    const double saving = saving_per_trip(guess) + (is_counted ? kPaging : 0);
    if (saving < cost + kLeastSaving || !Growth::of(context_).take_room(size, true))
      return std::nullopt;
    return guess;
  }

 private:
  static bool is_wide(const Range& range) {
    return range.width == 16 && !range.fits_unsigned(8) && !range.fits_signed(8);
  }

  bool is_in_small_object(ValueId pointer) const {
    const Inst& root = fn_[sum_of(fn_, pointer).root];
    return root.op == Op::address && context_.module.symbols[root.symbol].size <= kByteValues;
  }

  // Whether it has a part in an index of a small array, or meets what is small.
  bool looks_small(ValueId value, unsigned depth = 4) const {
    return std::ranges::any_of(uses_.of(value), [&](const Use& use) {
      if (!use.user || !loops_.contains(loop_, use.block)) return false;
      const Inst& user = fn_[use.user];
      if (user.op == Op::ptr_add) return is_in_small_object(use.user);
      const bool is_sum = user.op == Op::add || user.op == Op::sub;
      if (!is_sum && !is_comparison(user.op) && user.op != Op::mul && !is_division(user.op))
        return false;
      const ValueId other = user.operands[user.operands[0] == value ? 1 : 0];
      const Range range = ranges_.at(other, use.block);
      if (is_comparison(user.op))
        return small_.contains(other) || (range.fits_unsigned(7) && range.as_unsigned.high > 2);
      return (is_sum && fn_[other].op == Op::parameter && range.fits_unsigned(7)) ||
             (depth > 0 && looks_small(use.user, depth - 1));
    });
  }

  // A loop that is entered often, for a number of trips that varies, is mostly short.
  bool counts_varying_trips(const Counter& counter) const {
    const auto test = find_exit_test(fn_, cfg_, uses_, loops_, loop_, counter);
    const auto varies = [&](const Incoming& start) { return !fn_.known(start.value); };
    return test && (!fn_.known(test->bound) ||
                    std::ranges::any_of(starts_of(fn_, loops_[loop_], counter.position), varies));
  }

  // Gives whether one of them counts the trips.
  bool add_counters(Guess& guess) {
    bool is_counted = false;
    for (const Counter& counter : find_counters(fn_, loops_[loop_])) {
      if (!is_wide(ranges_.of(counter.now)) || std::abs(counter.step) > kLargestStep) continue;
      const bool counts = counts_varying_trips(counter);
      if (!counts && !looks_small(counter.now) && !looks_small(counter.next)) continue;
      is_counted |= counts;
      guess.counters.push_back(counter);
      small_.insert({counter.now, counter.next});
    }
    return is_counted;
  }

  void add_invariants(Guess& guess) {
    for_each_inst([&](BlockId, ValueId id) {
      for (const ValueId value : fn_[id].operands) {
        if (fn_[value].type != kI16 || small_.contains(value) ||
            loops_.contains(loop_, cfg_.block_of(value)))
          continue;
        if (fn_.known(value) || !is_wide(ranges_.at(value, loops_[loop_].header)) ||
            !looks_small(value))
          continue;
        guess.invariants.push_back(value);
        small_.insert(value);
      }
    });
  }

  template <class Visit>
  void for_each_inst(Visit visit) const {
    for (const BlockId block : loops_[loop_].blocks) {
      for (const ValueId id : fn_[block].insts) visit(block, id);
    }
  }

  double saving_per_trip(const Guess& guess) const {
    std::map<ValueId, Range> hoped;
    const Range small = Range::between(16, 0, kSmall - 1);
    for (const ValueId value : guess.invariants) hoped[value] = small;
    for (const Counter& counter : guess.counters) hoped[counter.now] = small;
    double saving = 0;
    for_each_inst([&](BlockId block, ValueId id) {
      const Inst& inst = fn_[id];
      if (!is_pure(inst.op) || inst.type.is_pointer) return;
      std::vector<Range> before, after;
      for (const ValueId operand : inst.operands) {
        const Range& known = before.emplace_back(ranges_.at(operand, block));
        after.push_back(hoped.contains(operand) ? meet(known, hoped[operand]) : known);
      }
      hoped[id] = evaluate(inst, after);
      before.push_back(ranges_.of(id));
      after.push_back(hoped[id]);
      if (std::ranges::any_of(before, is_wide) && std::ranges::none_of(after, is_wide))
        saving += (is_division(inst.op) ? kNarrowDivision : kNarrowOperation) * heat_.runs(block);
    });
    return saving / heat_.runs(loops_[loop_].header);
  }

  PassContext& context_;
  const Function& fn_;
  const Cfg& cfg_;
  const Loops& loops_;
  Heat heat_;
  Ranges ranges_;
  Uses uses_;
  LoopId loop_;
  std::set<ValueId> small_;
};

// Leads an edge into the loop's header to the fast version, by way of tests that fall back on it.
void add_tests(Editor& editor, BlockId from, size_t index, const Guess& guess, BlockId fast) {
  const Edge slow = editor.fn()[from].terminator.edges[index];
  std::vector<ValueId> tested = from == guess.preheader ? guess.invariants : std::vector<ValueId>{};
  for (const Counter& counter : guess.counters) tested.push_back(slow.arguments[counter.position]);
  Edge edge{fast, slow.arguments};
  for (const ValueId value : tested) {
    const BlockId block =
        editor.fn().blocks.add({.terminator = {.kind = Terminator::Kind::branch,
                                               .edges = {edge, slow},
                                               .line = editor.fn()[from].terminator.line}});
    editor.move_to_end(block);
    const ValueId is_small = editor.emit_with(Op::ult, value, kSmall);
    editor.fn()[block].terminator.value = is_small;
    edge = {block};
  }
  editor.fn()[from].terminator.edges[index] = std::move(edge);
}

}  // namespace

PassResult guess_ranges(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Loops loops(fn, editor.cfg());
  if (loops.empty()) return std::nullopt;
  Guesser guesser(editor, loops, context);
  std::vector<Guess> guesses;
  for (const LoopId id : loops.ids()) {
    if (auto guess = guesser.guess_for(id)) guesses.push_back(std::move(*guess));
  }
  for (Guess& guess : guesses) guess.preheader = add_preheader(editor, loops, guess.loop);
  Duplicator duplicator(editor);
  for (const Guess& guess : guesses) {
    const BlockId header = loops[guess.loop].header;
    const std::map<BlockId, BlockId> twins = duplicator.copy_trip(loops[guess.loop], header);
    for (const auto& [block, twin] : twins) {
      const std::vector<Edge>& edges = fn[block].terminator.edges;
      for (size_t i = 0; i < edges.size(); ++i) {
        if (edges[i].target == header) add_tests(editor, twin, i, guess, twins.at(header));
      }
    }
    add_tests(editor, guess.preheader, 0, guess, twins.at(header));
  }
  return duplicator.finish();
}

}  // namespace xcc
