// The C library's heap is an array, which a build grows to fill the RAM that is left.
#pragma once

#include "compiler/link/target.h"
#include "semantics/image/image.h"
#include "semantics/ir/ir.h"

namespace xcc {

bool has_heap(const ir::Module& module);

// Small enough for the trial to fit a machine with little RAM.
void shrink_heap(ir::Module& module, const Target& target);

// `trial` is a build of the module as it stands.
void grow_heap(ir::Module& module, const Image& trial, const Target& target);

}  // namespace xcc
