// Moves work that is the same on every trip in front of its loop: pure operations, and loads of
// bytes that the loop does not write.
//
// The result then waits in page zero, so a comparison or the load of a plain variable moves only
// for the sake of something dearer. Sound because what moves is defined wherever it runs: divisors
// and counts are safe constants, and loads are within their objects. Runs after addresses are
// chosen, and again after strength reduction.
#include <algorithm>
#include <ranges>

#include "compiler/analysis/cost.h"
#include "compiler/analysis/frequency.h"
#include "compiler/analysis/operations.h"
#include "compiler/passes/editing/loop_editing.h"
#include "compiler/passes/editing/memory_facts.h"
#include "compiler/passes/invariants.h"
#include "compiler/passes/loops/passes.h"

namespace xcc {

using namespace ir;

namespace {

// In a loop with more stores and calls than this, loads stay.
constexpr size_t kMostWriters = 128;

class Hoister {
 public:
  Hoister(Editor& editor, const Loops& loops, PassContext& context)
      : editor_(editor),
        fn_(editor.source()),
        cfg_(editor.cfg()),
        symbols_(context.module.symbols),
        loops_(loops),
        frequencies_(fn_, cfg_, loops),
        aliasing_(aliasing_of(editor, context)),
        ranges_(fn_, cfg_),
        is_invariant_(fn_.values.size()),
        is_hoisted_(fn_.values.size()) {}

  // Outer loops go first, so that each value moves once, as far as it can.
  void run() {
    for (const LoopId id : loops_.ids()) {
      const std::vector<ValueId> chosen = choose(id, find_invariants(id));
      if (!chosen.empty()) hoist(id, chosen);
    }
    for (const BlockId block : cfg_.order())
      std::erase_if(editor_.fn()[block].insts, [&](ValueId id) { return is_hoisted_[id]; });
    add_range_invariants(editor_, ranges_, std::move(relied_on_));
  }

 private:
  bool is_outside(LoopId loop, ValueId value) const {
    return !loops_.contains(loop, cfg_.block_of(value));
  }

  bool is_in_bounds(LoopId loop, const Inst& load, const Location& where) const {
    if (where.base || fn_[load.pointer()].op != Op::address) return false;
    Wide end = where.offset + where.size;
    if (where.index) {
      if (!is_outside(loop, where.index)) return false;
      const Range index = ranges_.at(where.index, cfg_.dominator(loops_[loop].header));
      end += index.is_empty() ? 255 : index.as_unsigned.high;
    }
    return end <= symbols_[where.object].size;
  }

  bool can_hoist_load(LoopId loop, const Inst& load, const std::vector<ValueId>& writers) const {
    const Location where = aliasing_.location(load);
    return !load.is_volatile && writers.size() <= kMostWriters && is_in_bounds(loop, load, where) &&
           !symbols_[where.object].is_contended && std::ranges::none_of(writers, [&](ValueId id) {
             return aliasing_.may_write(fn_[id], where);
           });
  }

  std::vector<ValueId> find_invariants(LoopId loop) {
    std::vector<ValueId> insts, writers;
    for (const BlockId block : loops_[loop].blocks)
      insts.insert(insts.end(), fn_[block].insts.begin(), fn_[block].insts.end());
    std::ranges::copy_if(insts, std::back_inserter(writers),
                         [&](ValueId id) { return may_store(fn_[id].op); });
    std::vector<ValueId> invariants;
    for (const ValueId id : insts) {
      const Inst& inst = fn_[id];
      const auto is_ready = [&](ValueId operand) {
        return is_outside(loop, operand) || is_invariant_[operand];
      };
      is_invariant_[id] =
          is_hoisted_[id] || (std::ranges::all_of(inst.operands, is_ready) &&
                              (inst.op == Op::load ? can_hoist_load(loop, inst, writers)
                                                   : is_always_defined(fn_, inst)));
      if (is_invariant_[id] && !is_hoisted_[id]) invariants.push_back(id);
    }
    return invariants;
  }

  bool is_dear(LoopId loop, ValueId id) const {
    const Inst& inst = fn_[id];
    if (frequencies_.of(cfg_.block_of(id)) * kAssumedTrips <= frequencies_.of(loops_[loop].header))
      return false;
    if (inst.op == Op::load) return inst.index() || inst.type.is_pointer;
    return inst.type != kI1 && estimated_size(fn_, inst) > 0;
  }

  std::vector<ValueId> choose(LoopId loop, std::vector<ValueId> invariants) const {
    std::set<ValueId> wanted;
    for (const ValueId id : invariants | std::views::reverse) {
      if (is_dear(loop, id)) wanted.insert(id);
      if (wanted.contains(id)) wanted.insert(fn_[id].operands.begin(), fn_[id].operands.end());
    }
    std::erase_if(invariants, [&](ValueId id) { return !wanted.contains(id); });
    return invariants;
  }

  void hoist(LoopId id, const std::vector<ValueId>& chosen) {
    const BlockId preheader = add_preheader(editor_, loops_, id);
    editor_.fn()[preheader].insts = chosen;
    for (const ValueId value : chosen) {
      is_hoisted_[value] = true;
      if (fn_[value].op != Op::load) continue;
      auto& [first, loop] = loads_[{aliasing_.location(fn_[value]), fn_[value].type}];
      if (first && loops_.contains(loop, loops_[id].header)) {
        editor_.replace(value, first);
        continue;
      }
      first = value;
      loop = id;
      relate_accessed_memory(editor_, loops_[id].blocks, fn_[value], value);
      if (fn_[value].index()) relied_on_.push_back(fn_[value].index());
    }
  }

  Editor& editor_;
  const Function& fn_;
  const Cfg& cfg_;
  const SymbolTable& symbols_;
  const Loops& loops_;
  Frequencies frequencies_;
  Aliasing aliasing_;
  Ranges ranges_;
  IdVector<ValueId, bool> is_invariant_, is_hoisted_;
  std::map<std::pair<Location, Type>, std::pair<ValueId, LoopId>> loads_;  // the last that moved
  std::vector<ValueId> relied_on_;
};

}  // namespace

PassResult hoist_invariants(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Loops loops(fn, editor.cfg());
  if (loops.empty()) return std::nullopt;
  Hoister(editor, loops, context).run();
  return editor.finish();
}

}  // namespace xcc
