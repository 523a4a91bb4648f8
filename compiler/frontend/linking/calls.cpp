#include "compiler/frontend/linking/calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/frontend/lowering/emitter.h"
#include "compiler/frontend/whole_program/messages.h"

namespace xcc::c {
namespace {

// The callee of a direct call that does not fit it.
const ir::Function* misfit(const ir::Module& module, const ir::Function& fn, const ir::Inst& call) {
  const auto found = module.functions.find(call.symbol);
  if (call.op != ir::Op::call || found == module.functions.end()) return nullptr;
  const ir::Function& callee = found->second;
  return call.type == callee.result && suit(fn, call.operands, callee) ? nullptr : &callee;
}

// Gives what stands for the old call's result.
ValueId call_again(Emitter& out, ir::Inst call, const ir::Function& callee) {
  out.line = call.line;
  const std::vector<ValueId>& parameters = callee[ir::kEntry].parameters;
  call.operands.resize(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    const ir::Type type = callee[parameters[i]].type;
    call.operands[i] =
        call.operands[i] ? out.coerce(call.operands[i], type, true) : out.constant(type, 0);
  }
  const ir::Type wanted = std::exchange(call.type, callee.result);
  const ValueId result = out.emit(std::move(call));
  if (wanted == ir::kVoid) return result;
  return callee.result == ir::kVoid ? out.constant(wanted, 0) : out.coerce(result, wanted);
}

void reconcile(const ir::Module& module, ir::Function& fn) {
  Emitter out(fn);
  std::map<ValueId, ValueId> replacements;
  for (const BlockId block : fn.blocks.ids()) {
    out.block = block;
    for (const ValueId id : std::exchange(fn[block].insts, {})) {
      if (const ir::Function* callee = misfit(module, fn, fn[id])) {
        replacements[id] = call_again(out, fn[id], *callee);
      } else {
        fn[block].insts.push_back(id);
      }
    }
  }
  if (replacements.empty()) return;
  const auto replace = [&](ValueId& value) {
    if (replacements.contains(value)) value = replacements[value];
  };
  for (ir::Inst& inst : fn.values) std::ranges::for_each(inst.operands, replace);
  for (ir::Block& block : fn.blocks) ir::for_each_operand(block.terminator, replace);
  ir::compact(fn);
}

// Old code passes 0 for a pointer and takes any result for an `int`, which does no harm.
std::string_view harm_of(const ir::Function& fn, const ir::Inst& call, const ir::Function& callee) {
  const auto are_as_wide = [&](ValueId a, ValueId b) {
    return fn[a].type.width == callee[b].type.width;
  };
  if (!std::ranges::equal(call.operands, callee[ir::kEntry].parameters, are_as_wide))
    return "arguments";
  const bool has_result = call.type != ir::kVoid && callee.result != ir::kVoid;
  return has_result && call.type.width != callee.result.width ? "result" : "";
}

}  // namespace

bool suit(const ir::Function& caller, std::span<const ValueId> arguments,
          const ir::Function& callee) {
  return std::ranges::equal(arguments, callee[ir::kEntry].parameters,
                            [&](ValueId a, ValueId b) { return caller[a].type == callee[b].type; });
}

void check_calls(const ir::Module& program, Messages& messages) {
  for (const auto& [id, fn] : program.functions) {
    for (const ir::Inst& call : fn.values) {
      const ir::Function* callee = misfit(program, fn, call);
      if (!callee || callee->is_library || fn.is_library) continue;
      const std::string_view harm = harm_of(fn, call, *callee);
      if (harm.empty()) continue;
      const Symbol& symbol = program.symbols[call.symbol];
      messages
          .warning(Warning::type_mismatch, call.line,
                   fmt::format("this call and the definition of '{}' disagree on its {}",
                               symbol.name, harm))
          .note(symbol.line, "it is defined here");
    }
  }
}

void reconcile_calls(ir::Module& module) {
  for (auto& entry : module.functions) reconcile(module, entry.second);
}

}  // namespace xcc::c
