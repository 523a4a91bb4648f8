// The back end's own passes on the IR. Each is explained at the top of its file.
#pragma once

#include "compiler/passes/editor.h"

namespace xcc::backend {

PassResult follow_steps(const ir::Function& fn, PassContext& context);
PassResult split_bytes(const ir::Function& fn, PassContext& context);
PassResult simplify_bytes(const ir::Function& fn, PassContext& context);

inline constexpr Pass kFollowSteps{"follow-steps", Level::O2, follow_steps,
                                   "uses a stepped variable's new value instead of its old one"},
    kSplitBytes{"split-bytes", Level::O0, split_bytes,
                "rewrites words as bytes with explicit carries"},
    kSimplifyBytes{"simplify-bytes", Level::O2, simplify_bytes,
                   "applies the identities of bytes and carries"};

}  // namespace xcc::backend
