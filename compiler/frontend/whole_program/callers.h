// What names each symbol, and the call graph of a linked program, read upwards.
#pragma once

#include <set>

#include "semantics/ir/ir.h"

namespace xcc::c {

// Whether any code or data names each symbol.
IdVector<SymbolId, bool> mentioned_in(const ir::Module& module);

// No symbol stands for a call through a pointer, which can reach any exposed function.
SymbolId callee_of(const ir::Inst& call);

// What an assembly block can call: the functions that it names, and through an assembly file any
// that is exposed.
std::vector<SymbolId> callees_of_assembly(const ir::Module& program, const ir::Function& fn,
                                          const ir::Inst& block);

class Callers {
 public:
  explicit Callers(const ir::Module& program);

  // Those from which a chain of one or more calls leads to the function.
  std::set<SymbolId> reaching(SymbolId function) const;
  // The recursive functions, and all that they can call.
  std::set<SymbolId> under_recursion() const;

 private:
  std::map<SymbolId, std::set<SymbolId>> callers_;
};

}  // namespace xcc::c
