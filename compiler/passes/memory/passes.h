// The passes on loads, stores and their addresses.
#pragma once

#include "compiler/pipeline/pass.h"

namespace xcc {

FunctionPassBody promote_locals;
inline constexpr Pass kPromoteLocals{"promote-locals", Level::O2, promote_locals,
                                     "keeps locals in SSA values"};

FunctionPassBody promote_globals;
inline constexpr Pass kPromoteGlobals{"promote-globals", Level::O3, promote_globals,
                                      "keeps a global in values while a loop changes it", true};

FunctionPassBody forward_loads;
inline constexpr Pass kForwardLoads{"forward-loads", Level::O2, forward_loads,
                                    "reuses a value that was just stored or loaded"};

FunctionPassBody remove_dead_stores;
inline constexpr Pass kRemoveDeadStores{"remove-dead-stores", Level::O2, remove_dead_stores,
                                        "deletes stores that nothing reads"};

FunctionPassBody index_pointers;
inline constexpr Pass kIndexPointers{"index-pointers", Level::O2, index_pointers,
                                     "turns a pointer that walks a small object into an offset"};

FunctionPassBody choose_addresses;
inline constexpr Pass kChooseAddresses{"choose-addresses", Level::O2, choose_addresses,
                                       "splits addresses into a base and a byte index"};

}  // namespace xcc
