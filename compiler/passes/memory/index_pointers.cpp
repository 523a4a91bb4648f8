// Replaces a block parameter that points into one small object by its offset in that object.
//
//     loop(%p: ptr):        =>      loop(%offset: i16):
//                                     %p = ptr_add ptr @text, %offset
//
// Sound because the pointer is the same. An access outside the object is undefined, so
// choose-addresses will use only the offset's low byte, and narrow-demanded drops the other. Runs
// after inlining, which shows the objects.
#include <set>

#include "compiler/analysis/operations.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/memory/passes.h"
#include "semantics/ir/check.h"

namespace xcc {

using namespace ir;

// Pointers that are compared for order are needed whole.
static std::set<SymbolId> ordered_objects(const Function& fn,
                                          const IdVector<ValueId, SymbolId>& objects) {
  std::set<SymbolId> ordered;
  for (const Inst& inst : fn.values) {
    if (!is_order(inst.op)) continue;
    for (const ValueId operand : inst.operands) ordered.insert(objects[operand]);
  }
  return ordered;
}

PassResult index_pointers(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const auto objects = pointer_objects(fn, editor.cfg());
  const std::set<SymbolId> ordered = ordered_objects(fn, objects);
  for (const BlockId block : editor.cfg().order()) {
    for (size_t i = 0; i < fn[block].parameters.size(); ++i) {
      const ValueId pointer = fn[block].parameters[i];
      const SymbolId object = objects[pointer];
      if (!object || ordered.contains(object)) continue;
      const Symbol& symbol = context.module.symbols[object];
      if (symbol.size == 0 || symbol.size > kByteValues || !symbol.is_defined) continue;
      const ValueId start = editor.fn().address(object);
      const ValueId offset = editor.add_parameter(block, kI16, [&](const Edge& edge, BlockId) {
        const ValueId end = editor.emit(Op::to_int, kI16, {edge.arguments[i]});
        return editor.emit(Op::sub, kI16, {end, editor.emit(Op::to_int, kI16, {start})});
      });
      const ValueId image = editor.ghost(Op::ptr_add, kPtr, {start, offset});
      editor.prepend(block, image);
      editor.replace(pointer, image);
    }
  }
  return editor.finish();
}

}  // namespace xcc
