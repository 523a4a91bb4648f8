#include "compiler/frontend/whole_program/long_jumps.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/frontend/lowering/emitter.h"
#include "compiler/frontend/lowering/module_builder.h"
#include "compiler/frontend/whole_program/callers.h"
#include "semantics/ir/cfg.h"

namespace xcc::c {
namespace {

using ir::Op;

// The names in runtime/libc/setjmp.c.
struct Runtime {
  SymbolId save, jump, pending_site, pending_value;
};

SymbolId external_named(const ir::Module& program, std::string_view name) {
  for (const SymbolId id : program.symbols.ids()) {
    if (program.symbols[id].is_external && program.symbols[id].name == name) return id;
  }
  return {};
}

class Rewriter {
 public:
  Rewriter(ir::Function& fn, SymbolTable& symbols, const Runtime& runtime,
           const std::set<SymbolId>& jumpers)
      : fn_(fn), out_(fn), symbols_(symbols), runtime_(runtime), jumpers_(jumpers) {}

  void run() {
    const std::vector<BlockId> blocks = ir::reverse_postorder(fn_);
    unwind_ = out_.new_block();
    for (const BlockId block : blocks) split(block);
    write_unwinding();
    for (const BlockId block : ir::reverse_postorder(fn_)) {
      for (ValueId id : fn_[block].insts) rename_operands(fn_[id]);
      ir::for_each_operand(fn_[block].terminator, [&](ValueId& value) { rename(value); });
    }
    if (!sites_.empty()) spill_bypassed_values();
    ir::compact(fn_);
    expose_objects(fn_, symbols_);
  }

 private:
  // A setjmp is known by the address of a local, so each run of a function has its own.
  struct Site {
    ValueId address;
    BlockId resume;
  };

  void rename(ValueId& value) const {
    if (results_.contains(value)) value = results_.at(value);
  }
  void rename_operands(ir::Inst& inst) const {
    for (ValueId& operand : inst.operands) rename(operand);
  }

  ValueId load(SymbolId object, ir::Type type) {
    return out_.emit({Op::load, type, {fn_.address(object)}});
  }
  void store(SymbolId object, ValueId value) {
    out_.emit({.op = Op::store, .operands = {value, fn_.address(object)}});
  }

  void split(BlockId block) {
    ir::Terminator end = std::move(fn_[block].terminator);
    out_.block = block;
    for (const ValueId id : std::exchange(fn_[block].insts, {})) {
      fn_[out_.block].insts.push_back(id);
      const ir::Inst inst = fn_[id];
      out_.line = inst.line;
      if (inst.op == Op::call && inst.symbol == runtime_.save) {
        const BlockId resume = out_.new_block();
        sites_.push_back({inst.operands[1], resume});
        results_[id] = fn_.add_parameter(resume, ir::kI16);
        out_.jump(resume, {out_.constant(ir::kI16, 0)});
        out_.block = resume;
      } else if (ir::is_call(inst.op) && jumpers_.contains(callee_of(inst))) {
        const BlockId rest = out_.new_block();
        out_.branch(out_.with_constant(Op::ne, load(runtime_.pending_site, ir::kPtr), 0), unwind_,
                    rest);
        out_.block = rest;
      }
    }
    fn_[out_.block].terminator = std::move(end);
  }

  void write_unwinding() {
    out_.block = unwind_;
    for (const Site& site : sites_) {
      const BlockId land = out_.new_block(), other = out_.new_block();
      out_.branch(out_.binary(Op::eq, load(runtime_.pending_site, ir::kPtr), site.address), land,
                  other);
      out_.block = land;
      store(runtime_.pending_site, out_.constant(ir::kPtr, 0));
      out_.jump(site.resume, {load(runtime_.pending_value, ir::kI16)});
      out_.block = other;
    }
    out_.terminate({ir::Terminator::Kind::return_,
                    fn_.result == ir::kVoid ? ValueId{} : out_.constant(fn_.result, 0)});
  }

  // In `*p = setjmp(b)` the way back in passes by the load of p, so its value goes through memory.
  void spill_bypassed_values() {
    const ir::Cfg cfg(fn_);
    const auto reload = [&](ValueId value) {
      const BlockId home = cfg.block_of(value);
      if (!home || cfg.dominates(home, out_.block)) return value;
      return load(slot_of(value), fn_[value].type);
    };
    for (const BlockId block : cfg.order()) {
      out_.block = block;
      for (const ValueId id : std::exchange(fn_[block].insts, {})) {
        std::vector<ValueId> operands = fn_[id].operands;
        std::ranges::transform(operands, operands.begin(), reload);
        fn_[id].operands = std::move(operands);
        fn_[block].insts.push_back(id);
      }
      ir::for_each_operand(fn_[block].terminator, [&](ValueId& value) { value = reload(value); });
    }
    for (const auto& [value, slot] : slots_) {
      out_.block = cfg.block_of(value);
      store(slot, value);
    }
  }

  SymbolId slot_of(ValueId value) {
    SymbolId& slot = slots_[value];
    if (slot) return slot;
    slot = symbols_.add({.name = fmt::format("{}.kept", symbols_[fn_.symbol].name),
                         .kind = Symbol::Kind::local,
                         .size = fn_[value].type.bytes()});
    return fn_.locals.emplace_back(slot);
  }

  ir::Function& fn_;
  Emitter out_;
  SymbolTable& symbols_;
  const Runtime& runtime_;
  const std::set<SymbolId>& jumpers_;
  BlockId unwind_;
  std::vector<Site> sites_;
  std::map<ValueId, ValueId> results_;
  std::map<ValueId, SymbolId> slots_;
};

}  // namespace

void lower_long_jumps(ir::Module& program) {
  const Runtime runtime{external_named(program, "__setjmp"), external_named(program, "longjmp"),
                        external_named(program, "__jump_site"),
                        external_named(program, "__jump_value")};
  if (!runtime.jump || !runtime.pending_site || !runtime.pending_value) return;
  std::set<SymbolId> jumpers = Callers(program).reaching(runtime.jump);
  jumpers.insert(runtime.jump);
  for (auto& [id, fn] : program.functions) {
    if (jumpers.contains(id) && id != runtime.jump)
      Rewriter(fn, program.symbols, runtime, jumpers).run();
  }
}

}  // namespace xcc::c
