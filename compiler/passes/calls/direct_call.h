// A call through a pointer, made into a call of one function.
#pragma once

#include <algorithm>
#include <span>

#include "semantics/ir/ir.h"

namespace xcc {

// A call with the wrong types is undefined only if it runs, so it has to stay as it is.
inline bool can_call_directly(const ir::Module& module, const ir::Function& fn,
                              const ir::Inst& call, SymbolId target) {
  const auto found = module.functions.find(target);
  if (found == module.functions.end()) return false;
  const ir::Function& callee = found->second;
  return callee.kind == ir::Function::Kind::ordinary && callee.result == call.type &&
         std::ranges::equal(
             std::span(call.operands).subspan(1), callee[ir::kEntry].parameters, {},
             [&](ir::ValueId id) { return fn[id].type; },
             [&](ir::ValueId id) { return callee[id].type; });
}

inline ir::Inst as_direct_call(ir::Inst call, SymbolId target) {
  call.op = ir::Op::call;
  call.symbol = target;
  call.operands.erase(call.operands.begin());
  return call;
}

}  // namespace xcc
