// Lets one counter of a loop do the work of another that moves in step with it.
//
//     for (i = 0, j = 1; ...; i++, j++)             for (i = 0; ...; i++) j = i + 1;
//     do a[i++] = 0; while (--n);           =>      end = i + n; do a[i++] = 0; while (i != end);
//
// Sound because the distance between the two is an invariant. Runs before addresses are chosen,
// which take in the constant, and again once counters are bytes.
#include <algorithm>
#include <set>

#include "compiler/analysis/counters.h"
#include "compiler/analysis/sum.h"
#include "compiler/passes/editing/loop_editing.h"
#include "compiler/passes/loops/passes.h"

namespace xcc {

using namespace ir;

namespace {

class CounterMerger {
 public:
  CounterMerger(Editor& editor, const Loops& loops, const Uses& uses, LoopId loop)
      : editor_(editor), fn_(editor.source()), loops_(loops), uses_(uses), loop_(loop) {}

  void run() {
    std::vector<Counter> counters = find_counters(fn_, loops_[loop_]);
    if (counters.size() > kMostCounters) return;
    const auto absorbs = [&](auto merge) {
      for (size_t i = counters.size(); i-- > 0;) {
        const Counter extra = counters[i];
        if (std::ranges::any_of(counters, [&](const Counter& kept) {
              return kept.now != extra.now && fn_[kept.now].type == fn_[extra.now].type &&
                     (this->*merge)(kept, extra);
            })) {
          counters.erase(counters.begin() + static_cast<ptrdiff_t>(i));
        }
      }
    };
    absorbs(&CounterMerger::follow);
    absorbs(&CounterMerger::hand_over_test);
  }

 private:
  static constexpr size_t kMostCounters = 16;

  ValueId start_of(const Counter& counter, EdgeId entry) const {
    return fn_[entry.from].terminator.edges[entry.index].arguments[counter.position];
  }

  std::optional<uint64_t> lead_of(const Counter& extra, const Counter& kept) const {
    std::set<uint64_t> leads;
    for (const EdgeId entry : loops_[loop_].entries) {
      const Sum a = sum_of(fn_, start_of(extra, entry)), b = sum_of(fn_, start_of(kept, entry));
      if (a.terms != b.terms) return std::nullopt;
      leads.insert(a.constant - b.constant);
    }
    return leads.size() == 1 ? std::optional(*leads.begin()) : std::nullopt;
  }

  // A byte that is ahead of another may wrap sooner, so no address could take in its lead.
  bool follow(const Counter& kept, const Counter& extra) {
    const Type type = fn_[kept.now].type;
    const auto lead = kept.step == extra.step ? lead_of(extra, kept) : std::nullopt;
    if (!lead || (type == kI8 && *lead != 0)) return false;
    const ValueId image =
        editor_.ghost(Op::add, type, {kept.now, editor_.fn().constant(type, *lead)});
    editor_.prepend(loops_[loop_].header, image);
    editor_.replace(extra.now, image);
    return true;
  }

  // Comparing an index register is quicker than counting down in memory.
  bool hand_over_test(const Counter& kept, const Counter& extra) {
    if (fn_[kept.now].type != kI8 || std::abs(kept.step) != std::abs(extra.step)) return false;
    const auto test = find_exit_test(fn_, editor_.cfg(), uses_, loops_, loop_, extra);
    if (!test || test->op != Op::ne || loops_[loop_].entries.size() != 1 ||
        uses_.count(extra.now) + uses_.count(extra.next) != 3 ||
        !editor_.cfg().dominates(editor_.cfg().block_of(kept.next), loops_[loop_].latches[0])) {
      return false;
    }
    const EdgeId entry = loops_[loop_].entries[0];
    // What `kept` is when `extra` has this value.
    const auto counterpart = [&](ValueId value) {
      const ValueId moved = editor_.emit(Op::sub, kI8, {value, start_of(extra, entry)});
      return editor_.emit(kept.step == extra.step ? Op::add : Op::sub, kI8,
                          {start_of(kept, entry), moved});
    };
    editor_.move_to_end(entry.from);
    ValueId last = counterpart(test->bound);
    if (test->tested == extra.now) last = editor_.emit_with(Op::add, last, kept.step);
    replace_exit_test(editor_, loops_[loop_], kept.next, last);
    editor_.emit_ghosts();
    editor_.add_invariant(loops_[loop_].header,
                          editor_.emit(Op::eq, kI1, {kept.now, counterpart(extra.now)}));
    return true;
  }

  Editor& editor_;
  const Function& fn_;
  const Loops& loops_;
  const Uses& uses_;
  LoopId loop_;
};

}  // namespace

PassResult merge_counters(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Loops loops(fn, editor.cfg());
  if (loops.empty()) return std::nullopt;
  const Uses uses(fn, editor.cfg());
  for (const LoopId loop : loops.ids()) CounterMerger(editor, loops, uses, loop).run();
  return editor.finish();
}

}  // namespace xcc
