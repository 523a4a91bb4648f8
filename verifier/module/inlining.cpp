#include "verifier/module/inlining.h"

#include <algorithm>
#include <set>

#include "verifier/state/failure.h"

namespace xcc::verifier {
namespace {

using ir::BlockId;
using ir::ValueId;

class Expander {
 public:
  Expander(const ir::Module& module, ir::Function& fn) : module_(module), fn_(fn) {
    taken_.insert(fn.locals.begin(), fn.locals.end());
    for (const BlockId block : fn.blocks.ids()) note_calls(block);
  }

  void expand(const witness::Inlining& inlining) {
    const auto site = sites_.extract(inlining.call);
    if (!site || !module_.functions.contains(fn_[inlining.call].symbol))
      throw Failure{"the witness inlines what is no call of a known function"};
    const ir::Inst call = fn_[inlining.call];
    const ir::Function& callee = module_.functions.at(call.symbol);
    require(callee.kind == ir::Function::Kind::ordinary, "only an ordinary function is inlined");
    const BlockId body(fn_.blocks.size()), rest(fn_.blocks.size() + callee.blocks.size());
    copy_body(callee, adopt_locals(callee, inlining.locals), rest);

    ir::Block& caller = fn_[site.mapped()];
    const auto at = std::ranges::find(caller.insts, inlining.call);
    ir::Block after{.insts = {at + 1, caller.insts.end()}, .terminator = caller.terminator};
    caller.insts.erase(at, caller.insts.end());
    caller.terminator = {.kind = ir::Terminator::Kind::jump, .edges = {{body, call.operands}}};
    if (call.type != ir::kVoid) {
      fn_[inlining.call] = {.op = ir::Op::parameter, .type = call.type};
      after.parameters = {inlining.call};
    }
    fn_.blocks.add(std::move(after));
    for (BlockId block = body; block <= rest; ++block.index) note_calls(block);
  }

 private:
  void note_calls(BlockId block) {
    for (const ValueId id : fn_[block].insts) {
      if (fn_[id].op == ir::Op::call) sites_[id] = block;
    }
  }

  // A new local keeps its bytes from one run of the body to the next, which is one of the things
  // that uninitialised memory may hold.
  std::map<SymbolId, SymbolId> adopt_locals(const ir::Function& callee,
                                            const std::vector<SymbolId>& locals) {
    if (locals.size() != callee.locals.size())
      throw Failure{"the witness does not name each local of a callee"};
    std::map<SymbolId, SymbolId> renamed;
    for (size_t i = 0; i < locals.size(); ++i) {
      const Symbol& old = module_.symbols[callee.locals[i]];
      const bool fits = module_.symbols.contains(locals[i]) &&
                        module_.symbols[locals[i]].size == old.size &&
                        module_.symbols[locals[i]].is_exposed == old.is_exposed &&
                        module_.symbols[locals[i]].is_contended == old.is_contended;
      if (!fits || !taken_.insert(locals[i]).second)
        throw Failure{"a new local cannot stand for the callee's @" + old.name};
      renamed[callee.locals[i]] = fn_.locals.emplace_back(locals[i]);
    }
    return renamed;
  }

  void copy_body(const ir::Function& callee, const std::map<SymbolId, SymbolId>& renamed,
                 BlockId rest) {
    const auto first_value = static_cast<uint32_t>(fn_.values.size()),
               first_block = static_cast<uint32_t>(fn_.blocks.size());
    const auto renumber = [&](ValueId& id) { id.index += first_value; };
    for (ir::Inst inst : callee.values) {
      std::ranges::for_each(inst.operands, renumber);
      if (renamed.contains(inst.symbol)) inst.symbol = renamed.at(inst.symbol);
      fn_.values.add(std::move(inst));
    }
    for (ir::Block block : callee.blocks) {
      std::ranges::for_each(block.parameters, renumber);
      std::ranges::for_each(block.insts, renumber);
      ir::Terminator& end = block.terminator;
      ir::for_each_operand(end, renumber);
      for (ir::Edge& edge : end.edges) edge.target.index += first_block;
      if (end.kind == ir::Terminator::Kind::return_) {
        end = {.kind = ir::Terminator::Kind::jump,
               .edges = {{rest, end.value ? std::vector{end.value} : std::vector<ValueId>{}}}};
      }
      fn_.blocks.add(std::move(block));
    }
  }

  const ir::Module& module_;
  ir::Function& fn_;
  std::map<ValueId, BlockId> sites_;
  std::set<SymbolId> taken_;
};

}  // namespace

ir::Function expand_calls(const ir::Module& module, ir::Function fn,
                          const std::vector<witness::Inlining>& inlinings) {
  Expander expander(module, fn);
  for (const witness::Inlining& inlining : inlinings) expander.expand(inlining);
  return fn;
}

}  // namespace xcc::verifier
