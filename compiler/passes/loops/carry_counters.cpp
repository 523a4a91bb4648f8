// Keeps a global that a loop steps by a constant in an SSA value too, so that the loop's reads of
// it go, and the passes on counters see it. The stores stay.
//
//     for (g = 0; g < 100; g++) a[g] = 0;     =>     for (g = i = 0; i < 100; g = ++i) a[i] = 0;
//
// Sound because nothing else in the loop may write those bytes. Runs before load forwarding, which
// finds the value on entry.
#include <algorithm>

#include "compiler/passes/editing/loop_editing.h"
#include "compiler/passes/editing/memory_facts.h"
#include "compiler/passes/editing/ssa.h"
#include "compiler/passes/loops/passes.h"

namespace xcc {

using namespace ir;

namespace {

// Bounds the work for each loop.
constexpr size_t kMostCounters = 4;

struct Carried {
  LoopId loop;
  ValueId store;
  BlockId preheader;
};

class Carrier {
 public:
  Carrier(Editor& editor, const Loops& loops, PassContext& context)
      : editor_(editor),
        fn_(editor.source()),
        symbols_(context.module.symbols),
        loops_(loops),
        aliasing_(aliasing_of(editor, context)) {}

  void run() {
    std::vector<Carried> found;
    for (const LoopId loop : loops_.ids()) {
      BlockId preheader;
      for (const ValueId store : find_steps(loop)) {
        if (!preheader) preheader = add_preheader(editor_, loops_, loop);
        found.push_back({loop, store, preheader});
      }
    }
    const Cfg cfg(editor_.fn());
    for (const Carried& counter : found) carry(cfg, counter);
  }

 private:
  bool is_plain_access(const Inst& inst, const Inst& store) const {
    return is_access(inst.op) && !inst.is_volatile &&
           fn_.access_type(inst) == fn_.access_type(store) &&
           aliasing_.location(inst) == aliasing_.location(store);
  }

  bool is_step(const Inst& store) const {
    if (store.op != Op::store || store.is_volatile) return false;
    const Location where = aliasing_.location(store);
    const Inst& sum = fn_[store.operands[0]];
    return where.is_fixed() && where.offset + where.size <= symbols_[where.object].size &&
           where.size <= 2 && sum.op == Op::add && fn_.known(sum.operands[1]) &&
           is_plain_access(fn_[sum.operands[0]], store);
  }

  // A counter's step is the loop's only write to it, and lies in a latch.
  std::vector<ValueId> find_steps(LoopId loop) const {
    std::vector<ValueId> steps;
    for (const ValueId id : fn_[loops_[loop].latches[0]].insts) {
      if (steps.size() < kMostCounters && is_step(fn_[id])) steps.push_back(id);
    }
    std::erase_if(steps, [&](ValueId step) {
      const Location where = aliasing_.location(fn_[step]);
      size_t reads = 0;
      for (const BlockId block : loops_[loop].blocks) {
        for (const ValueId id : fn_[block].insts) {
          if (id != step && aliasing_.may_write(fn_[id], where)) return true;
          reads += fn_[id].op == Op::load && is_plain_access(fn_[id], fn_[step]);
        }
      }
      // One that is only stepped is best stepped in memory.
      return reads < 2 || loops_.loop_of(loops_[loop].latches[0]) != loop;
    });
    return steps;
  }

  void carry(const Cfg& cfg, const Carried& counter) {
    const Inst& store = fn_[counter.store];
    const Location where = aliasing_.location(store);
    const Type type = fn_.access_type(store);
    const ValueId address = editor_.fn().address(where.object, where.offset);
    editor_.move_to_end(counter.preheader);
    const BlockValues at_end{{counter.preheader, editor_.emit(Op::load, type, {address})},
                             {editor_.cfg().block_of(counter.store), store.operands[0]}};
    for (auto [block, value] :
         values_on_entry(editor_.fn(), cfg, type, at_end, loops_[counter.loop].blocks)) {
      editor_.relate_memory(block, address, value);
      for (const ValueId id : editor_.fn()[block].insts) {
        if (!fn_.values.contains(id) || !is_plain_access(fn_[id], store)) continue;
        if (id == counter.store) {
          value = store.operands[0];
        } else {
          editor_.replace(id, value);
        }
      }
    }
  }

  Editor& editor_;
  const Function& fn_;
  const SymbolTable& symbols_;
  const Loops& loops_;
  Aliasing aliasing_;
};

}  // namespace

PassResult carry_counters(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Loops loops(fn, editor.cfg());
  if (loops.empty()) return std::nullopt;
  Carrier(editor, loops, context).run();
  return editor.finish();
}

}  // namespace xcc
