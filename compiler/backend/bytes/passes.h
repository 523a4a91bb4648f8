// The back end's own passes on the IR. Each is explained at the top of its file.
#pragma once

#include "compiler/passes/editor.h"

namespace xcc::backend {

PassResult split_bytes(const ir::Function& fn, PassContext& context);
PassResult simplify_bytes(const ir::Function& fn, PassContext& context);

inline constexpr Pass kSplitBytes{"split-bytes", Level::O0, split_bytes,
                                  "rewrites words as bytes with explicit carries"},
    kSimplifyBytes{"simplify-bytes", Level::O2, simplify_bytes,
                   "applies the identities of bytes and carries"};

}  // namespace xcc::backend
