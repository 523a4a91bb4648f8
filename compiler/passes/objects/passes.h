// The passes that change what objects are and where they lie, and those that prepare for them.
#pragma once

#include "compiler/pipeline/pass.h"

namespace xcc {

SymbolPassBody remove_unreachable;
inline constexpr Pass kRemoveUnreachable{"remove-unreachable", Level::O3, remove_unreachable,
                                         "deletes the functions and globals that nothing names"};

SymbolPassBody make_private;
inline constexpr Pass kMakePrivate{"make-private", Level::O2, make_private,
                                   "finds the objects that no unknown pointer can reach"};

SymbolPassBody make_constant;
inline constexpr Pass kMakeConstant{"make-constant", Level::O2, make_constant,
                                    "finds the globals that are never written"};

ModulePassBody split_objects;
inline constexpr Pass kSplitObjects{"split-objects", Level::O3, split_objects,
                                    "makes an array of each byte of an array's elements"};

FunctionPassBody index_elements;
inline constexpr Pass kIndexElements{"index-elements", Level::O3, index_elements,
                                     "turns a pointer to elements of one array into their number"};

FunctionPassBody separate_null;
inline constexpr Pass kSeparateNull{"separate-null", Level::O3, separate_null,
                                    "makes a flag and a pointer of a pointer that may be null"};

FunctionPassBody compare_offsets;
inline constexpr Pass kCompareOffsets{"compare-offsets", Level::O3, compare_offsets,
                                      "compares the numbers of elements in place of pointers"};

FunctionPassBody drop_limits;
inline constexpr Pass kDropLimits{"drop-limits", Level::O2, drop_limits,
                                  "forgets that an index cannot overflow"};

ModulePassBody globalise_locals;
inline constexpr Pass kGlobaliseLocals{"globalise-locals", Level::O3, globalise_locals,
                                       "gives locals that are passed to calls a fixed address"};

ModulePassBody zero_page_pointers;
inline constexpr Pass kZeroPagePointers{"zero-page-pointers", Level::O3, zero_page_pointers,
                                        "puts the busiest global pointers in page zero"};

}  // namespace xcc
