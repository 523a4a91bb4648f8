#include "compiler/frontend/whole_program/named_locals.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/frontend/lowering/emitter.h"
#include "compiler/frontend/lowering/module_builder.h"
#include "compiler/frontend/whole_program/callers.h"
#include "compiler/frontend/whole_program/messages.h"
#include "semantics/mir/assembler.h"

namespace xcc::c {
namespace {

using ir::Op;

constexpr uint32_t kLargestCopied = 256;

bool is_local(const ir::Module& program, const ir::Inst& operand) {
  return operand.symbol && program.symbols[operand.symbol].kind == Symbol::Kind::local;
}

bool names_a_local(const ir::Module& program, const ir::Function& fn) {
  return std::ranges::any_of(fn.values, [&](const ir::Inst& inst) {
    return inst.op == Op::inline_asm && std::ranges::any_of(inst.operands, [&](ValueId id) {
             return is_local(program, fn[id]);
           });
  });
}

class Twinner {
 public:
  Twinner(ir::Module& program, ir::Function& fn, const std::set<SymbolId>& callers)
      : program_(program), fn_(fn), out_(fn), callers_(callers) {}

  void run() {
    for (const BlockId block : fn_.blocks.ids()) {
      out_.block = block;
      for (const ValueId id : std::exchange(fn_[block].insts, {})) {
        fn_[id].op == Op::inline_asm ? rewrite(id) : fn_[block].insts.push_back(id);
      }
    }
    ir::compact(fn_);
    for (const auto& entry : twins_) program_.symbols[entry.first].is_exposed = false;
    expose_objects(fn_, program_.symbols);
    for (const auto& [local, twin] : twins_) {
      if (program_.symbols[local].is_exposed) refuse(twin, "the function passes its address on");
    }
  }

 private:
  struct Twin {
    SymbolId symbol;
    std::string name;  // in the source
    SourceLine use;
  };

  [[noreturn]] void refuse(const Twin& twin, std::string_view reason) const {
    throw InputError(fmt::format(
        "{}: error: assembly cannot name '{}', a local of the recursive function '{}', since {}\n"
        "note: make it static, or move the block to a function that is not recursive\n",
        place_of(program_, twin.use), twin.name, program_.symbols[fn_.symbol].name, reason));
  }

  const Twin& twin_of(SymbolId local, const std::string& name) {
    Twin& twin = twins_[local];
    if (twin.symbol) return twin;
    const Symbol original = program_.symbols[local];
    twin = {program_.symbols.add({.name = "static." + original.name,
                                  .size = original.size,
                                  .is_exposed = true,
                                  .in_zero_page = original.in_zero_page,
                                  .line = original.line,
                                  .unit = original.unit}),
            name, out_.line};
    if (original.size > kLargestCopied)
      refuse(twin, fmt::format("it has over {} bytes", kLargestCopied));
    return twin;
  }

  void copy(SymbolId to, SymbolId from) {
    for (uint32_t offset = 0; offset < program_.symbols[to].size; ++offset) {
      const ValueId byte = out_.emit({Op::load, ir::kI8, {fn_.address(from)}, offset});
      out_.emit({Op::store, ir::kVoid, {byte, fn_.address(to)}, offset});
    }
  }

  // Whether the block uses its operand of that position as a number.
  bool takes_address(const ir::Inst& block, size_t position) const {
    std::vector<mir::Operand> operands;
    operands.reserve(block.operands.size());
    for (const ValueId id : block.operands) {
      operands.push_back({.symbol = fn_[id].symbol, .offset = static_cast<int32_t>(fn_[id].imm)});
    }
    return std::ranges::any_of(mir::assemble(program_.asm_blocks[block.imm].text, operands).code,
                               [&](const mir::Inst& inst) {
                                 return inst.mode == mir::Mode::immediate &&
                                        inst.operand.symbol == operands[position].symbol;
                               });
  }

  void rewrite(ValueId id) {
    const ir::Inst block = fn_[id];
    out_.line = block.line;
    const bool reenters =
        std::ranges::any_of(callees_of_assembly(program_, fn_, block),
                            [&](SymbolId callee) { return callers_.contains(callee); });
    std::map<SymbolId, SymbolId> copied;
    for (size_t i = 0; i < block.operands.size(); ++i) {
      const ir::Inst operand = fn_[block.operands[i]];
      if (!is_local(program_, operand)) continue;
      const Twin& twin = twin_of(operand.symbol, program_.asm_blocks[block.imm].names[i]);
      if (reenters) refuse(twin, "the block itself can call that function");
      if (takes_address(block, i)) refuse(twin, "the block takes its address");
      const ValueId address = fn_.address(twin.symbol, operand.imm);
      fn_[id].operands[i] = address;
      copied[operand.symbol] = twin.symbol;
    }
    for (const auto& [local, twin] : copied) copy(twin, local);
    fn_[out_.block].insts.push_back(id);
    for (const auto& [local, twin] : copied) copy(local, twin);
  }

  ir::Module& program_;
  ir::Function& fn_;
  Emitter out_;
  const std::set<SymbolId>& callers_;
  std::map<SymbolId, Twin> twins_;
};

}  // namespace

void fix_locals_for_assembly(ir::Module& program) {
  if (program.asm_blocks.empty()) return;
  const Callers graph(program);
  for (const SymbolId id : graph.under_recursion()) {
    const auto found = program.functions.find(id);
    if (found == program.functions.end() || !names_a_local(program, found->second)) continue;
    ir::Function& fn = found->second;
    if (const std::set<SymbolId> callers = graph.reaching(id); callers.contains(id)) {
      Twinner(program, fn, callers).run();
    } else {
      // Inlining would make its locals those of a recursive function.
      fn.never_inline = true;
      fn.always_inline = false;
    }
  }
}

}  // namespace xcc::c
