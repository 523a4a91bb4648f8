#include "compiler/passes/editing/memory_facts.h"

namespace xcc {

using namespace ir;

Aliasing aliasing_of(const Editor& editor, PassContext& context) {
  const auto& effects = context.cached<ModuleEffects>(
      [&] { return ModuleEffects(context.module, context.options.is_local); });
  return {context.module, effects, editor.source(), editor.cfg()};
}

void relate_accessed_memory(Editor& editor, std::span<const BlockId> blocks, const Inst& access,
                            ValueId value) {
  ValueId pointer = access.pointer();
  if (access.imm != 0)
    pointer = editor.ghost(Op::ptr_add, kPtr, {pointer, editor.fn().constant(kI16, access.imm)});
  if (access.index())
    pointer =
        editor.ghost(Op::ptr_add, kPtr, {pointer, editor.ghost(Op::zext, kI16, {access.index()})});
  for (const BlockId block : blocks) editor.relate_memory(block, pointer, value);
}

}  // namespace xcc
