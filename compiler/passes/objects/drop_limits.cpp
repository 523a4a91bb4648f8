// Forgets the limit that the front end puts on a multiplication that scales an index.
//
// Sound because it only takes undefined behaviour away. Runs once split-objects has used the
// limits, so that later passes may share and move these multiplications like any other.
#include <algorithm>

#include "compiler/passes/editor.h"
#include "compiler/passes/objects/passes.h"

namespace xcc {

using namespace ir;

PassResult drop_limits(const Function& fn, PassContext& context) {
  const auto has_limit = [](const Inst& inst) { return inst.op == Op::mul && inst.imm != 0; };
  if (std::ranges::none_of(fn.values, has_limit)) return std::nullopt;
  Editor editor(fn, context);
  for (Inst& inst : editor.fn().values) {
    if (has_limit(inst)) inst.imm = 0;
  }
  editor.mark_changed();
  return editor.finish();
}

}  // namespace xcc
