// Computes both arms of a branch before it, and chooses with a select, where that is part of a
// function that tabulate will look up.
//
//     if (x & 0x80) x = x << 1 ^ 7; else x <<= 1;     =>     x = x & 0x80 ? x << 1 ^ 7 : x << 1;
//
// Sound because the arms hold only operations that are always defined. Runs before tabulate, which
// takes only straight code.
#include <algorithm>

#include "compiler/passes/arithmetic/lookups.h"
#include "compiler/passes/arithmetic/passes.h"

namespace xcc {

using namespace ir;

PassResult flatten_branches(const Function& fn, PassContext& context) {
  if (fn.blocks.size() == 1) return std::nullopt;
  Editor editor(fn, context);
  const Lookups found(editor, context);
  const Cfg& cfg = editor.cfg();
  for (const Lookup& lookup : found.all) {
    for (const ValueId id : lookup.cone.steps) {
      if (fn[id].op != Op::parameter || editor.resolve(id) != id) continue;
      const BlockId join = cfg.block_of(id), fork = cfg.dominator(join);
      for (const BlockId arm : cfg.predecessors(join)) {
        if (arm == fork) continue;
        std::ranges::move(std::exchange(editor.fn()[arm].insts, {}),
                          std::back_inserter(editor.fn()[fork].insts));
      }
      editor.move_to_end(fork);
      for (const ValueId parameter : fn[join].parameters)
        editor.replace(parameter, editor.emit(*found.cones.definition(parameter)));
      // The arguments go with the parameters.
      editor.fn()[fork].terminator = {.kind = Terminator::Kind::jump,
                                      .edges = {{join, fn[join].parameters}},
                                      .line = fn[fork].terminator.line};
    }
  }
  return editor.finish();
}

}  // namespace xcc
