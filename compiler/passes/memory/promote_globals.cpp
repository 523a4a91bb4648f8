// Keeps a variable in SSA values while a loop changes it, and stores it on the ways out.
//
//     while (...) *cursor++ = c;     =>     p = cursor; while (...) *p++ = c; cursor = p;
//
// Sound because nothing else in the loop may read or write those bytes. Runs after inlining, and
// before the passes on counters and ranges, which see only values.
#include <algorithm>
#include <set>

#include "compiler/analysis/frequency.h"
#include "compiler/analysis/operations.h"
#include "compiler/passes/editing/loop_editing.h"
#include "compiler/passes/editing/memory_facts.h"
#include "compiler/passes/editing/ssa.h"
#include "compiler/passes/memory/passes.h"

namespace xcc {

using namespace ir;

namespace {

// For each run of the loop. An access to a pointer counts more, since it needs a copy in page zero.
constexpr double kFewestAccesses = 12, kPointerWeight = 4;
// Bounds the work for each loop.
constexpr size_t kMostVariables = 8;

struct Variable {
  Location where;
  Type type;
  std::set<ValueId> accesses;
  double runs = 0;
  bool is_written = false;
};

struct Promotion {
  LoopId loop;
  std::vector<Variable> variables;
  BlockId preheader;
  std::vector<BlockId> exits;
};

class Promoter {
 public:
  Promoter(Editor& editor, const Loops& loops, PassContext& context)
      : editor_(editor),
        fn_(editor.source()),
        symbols_(context.module.symbols),
        loops_(loops),
        frequencies_(fn_, editor.cfg(), loops),
        aliasing_(aliasing_of(editor, context)) {}

  // Outer loops go first, so that each variable is promoted as far out as it can be.
  void run() {
    std::vector<Promotion> promotions;
    for (const LoopId loop : loops_.ids()) {
      std::vector<Variable> variables = choose(loop);
      if (!variables.empty()) promotions.push_back({loop, std::move(variables)});
    }
    if (promotions.empty()) return;
    for (Promotion& each : promotions) each.preheader = add_preheader(editor_, loops_, each.loop);
    for (Promotion& each : promotions) each.exits = split_exits(each.loop);
    const Cfg cfg(editor_.fn());
    for (const Promotion& each : promotions) {
      for (const Variable& variable : each.variables) promote(cfg, each, variable);
    }
  }

 private:
  std::vector<Variable> choose(LoopId loop) {
    std::vector<ValueId> touching;
    std::map<std::pair<Location, Type>, Variable> found;
    for (const BlockId block : loops_[loop].blocks) {
      for (const ValueId id : fn_[block].insts) {
        const Inst& inst = fn_[id];
        if (is_access(inst.op) || is_opaque(inst.op)) touching.push_back(id);
        if (!is_access(inst.op) || inst.is_volatile || promoted_.contains(id)) continue;
        const Location where = aliasing_.location(inst);
        if (!where.is_fixed() || where.offset + where.size > symbols_[where.object].size) continue;
        const Type type = fn_.access_type(inst);
        if (type.is_pointer && symbols_[where.object].in_zero_page) continue;  // used where it lies
        Variable& variable = found.try_emplace({where, type}, where, type).first->second;
        variable.accesses.insert(id);
        variable.runs += frequencies_.of(block) * (type.is_pointer ? kPointerWeight : 1);
        variable.is_written |= inst.op == Op::store;
      }
    }
    const double entries = frequencies_.of(loops_[loop].header) / kAssumedTrips;
    std::vector<Variable> chosen;
    for (auto& [key, variable] : found) {
      if (variable.is_written && variable.runs >= kFewestAccesses * entries)
        chosen.push_back(std::move(variable));
    }
    std::ranges::stable_sort(chosen, std::greater{}, &Variable::runs);
    if (chosen.size() > kMostVariables) chosen.resize(kMostVariables);
    std::erase_if(chosen, [&](const Variable& variable) {
      return symbols_[variable.where.object].is_constant ||
             std::ranges::any_of(touching, [&](ValueId id) {
               return !variable.accesses.contains(id) &&
                      (aliasing_.may_read(fn_[id], variable.where) ||
                       aliasing_.may_write(fn_[id], variable.where));
             });
    });
    for (const Variable& variable : chosen)
      promoted_.insert(variable.accesses.begin(), variable.accesses.end());
    return chosen;
  }

  // A new block on each edge out of the loop. Such an edge may already lead to a new block.
  std::vector<BlockId> split_exits(LoopId loop) {
    std::vector<BlockId> exits;
    for (const BlockId block : loops_[loop].blocks) {
      const std::vector<Edge>& edges = fn_[block].terminator.edges;
      for (size_t i = 0; i < edges.size(); ++i) {
        if (!loops_.contains(loop, edges[i].target)) exits.push_back(editor_.split_edge(block, i));
      }
    }
    return exits;
  }

  void promote(const Cfg& cfg, const Promotion& promotion, const Variable& variable) {
    const ValueId address = editor_.fn().address(variable.where.object, variable.where.offset);
    editor_.move_to_end(promotion.preheader);
    BlockValues at_end{{promotion.preheader, editor_.emit(Op::load, variable.type, {address})}};
    std::vector<BlockId> needed = promotion.exits;
    for (const BlockId block : loops_[promotion.loop].blocks) {
      needed.push_back(block);
      for (const ValueId id : fn_[block].insts) {
        if (variable.accesses.contains(id) && fn_[id].op == Op::store)
          at_end[block] = fn_[id].operands[0];
      }
    }
    for (auto [block, value] : values_on_entry(editor_.fn(), cfg, variable.type, at_end, needed)) {
      if (std::ranges::count(promotion.exits, block) != 0) {
        editor_.move_to_end(block);
        editor_.emit(Op::store, kVoid, {value, address});
      }
      if (!fn_.blocks.contains(block)) continue;
      editor_.relate_stale_memory(block, address, value);
      for (const ValueId id : fn_[block].insts) {
        if (!variable.accesses.contains(id)) continue;
        if (fn_[id].op == Op::store) value = fn_[id].operands[0];
        editor_.replace(id, fn_[id].op == Op::load ? value : ValueId{});
      }
    }
  }

  Editor& editor_;
  const Function& fn_;
  const SymbolTable& symbols_;
  const Loops& loops_;
  Frequencies frequencies_;
  Aliasing aliasing_;
  std::set<ValueId> promoted_;
};

}  // namespace

PassResult promote_globals(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Loops loops(fn, editor.cfg());
  if (loops.empty()) return std::nullopt;
  Promoter(editor, loops, context).run();
  return editor.finish();
}

}  // namespace xcc
