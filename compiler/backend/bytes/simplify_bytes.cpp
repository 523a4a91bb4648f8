// Applies the identities of bytes and carries: adding zero, a carry that cannot be set, a bit that
// was shifted out long ago.
//
// Sound because each rule replaces a pure operation by an equal one.
// The split applies the same rules as it goes. This runs after constants have been propagated
// through the bytes of block parameters, which the split cannot see.
#include "compiler/backend/bytes/builder.h"
#include "compiler/backend/bytes/passes.h"

namespace xcc::backend {

PassResult simplify_bytes(const ir::Function& fn, PassContext& context) {
  Editor editor(fn, context);
  ByteBuilder builder(editor);
  editor.rewrite_all([&](ir::ValueId id) { return builder.simplify(ir::Inst(editor.fn()[id])); });
  return editor.finish();
}

}  // namespace xcc::backend
