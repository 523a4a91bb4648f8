// The back end's own passes on the IR. Each is explained at the top of its file.
#pragma once

#include "compiler/passes/editor.h"

namespace xcc::backend {

PassResult follow_steps(const ir::Function& fn, PassContext& context);
inline constexpr Pass kFollowSteps{"follow-steps", Level::O2, follow_steps,
                                   "uses a stepped variable's new value instead of its old one"};

PassResult follow_indexes(const ir::Function& fn, PassContext& context);
inline constexpr Pass kFollowIndexes{"follow-indexes", Level::O3, follow_indexes,
                                     "indexes with a byte that has already been stepped"};

PassResult chain_indexes(const ir::Function& fn, PassContext& context);
inline constexpr Pass kChainIndexes{"chain-indexes", Level::O2, chain_indexes,
                                    "steps an index from the one before it"};

PassResult split_indexed(const ir::Function& fn, PassContext& context);
inline constexpr Pass kSplitIndexed{"split-indexed", Level::O2, split_indexed,
                                    "splits an indexed word that Y can reach into its bytes"};

PassResult split_bytes(const ir::Function& fn, PassContext& context);
inline constexpr Pass kSplitBytes{"split-bytes", Level::O0, split_bytes,
                                  "rewrites words as bytes with explicit carries"};

PassResult simplify_bytes(const ir::Function& fn, PassContext& context);
inline constexpr Pass kSimplifyBytes{"simplify-bytes", Level::O2, simplify_bytes,
                                     "applies the identities of bytes and carries"};

PassResult skip_carries(const ir::Function& fn, PassContext& context);
inline constexpr Pass kSkipCarries{"skip-carries", Level::O3, skip_carries,
                                   "branches round high bytes that only take a carry", true};

PassResult cut_blocks(const ir::Function& fn, PassContext& context);
inline constexpr Pass kCutBlocks{"cut-blocks", Level::O2, cut_blocks,
                                 "cuts very long blocks, to keep proofs small"};

// For the second try at a step that must be taken, and was not proved.
PassResult cut_blocks_finely(const ir::Function& fn, PassContext& context);
inline constexpr Pass kCutBlocksFinely{kCutBlocks.name, Level::O0, cut_blocks_finely,
                                       kCutBlocks.summary};

}  // namespace xcc::backend
