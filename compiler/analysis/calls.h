// Who calls whom, and how often.
#pragma once

#include <vector>

#include "semantics/ir/ir.h"

namespace xcc {

// The functions that have a body. Each comes after those that it calls, but for recursion.
std::vector<SymbolId> callees_first(const ir::Module& module);

struct CallCounts {
  unsigned sites = 0;  // direct calls in the text
  double runs = 0;     // a guess, for one run of the program
};

IdVector<SymbolId, CallCounts> count_calls(const ir::Module& module);

// Whether code that we cannot see may name the symbol.
bool is_visible_outside(const ir::Module& module, SymbolId symbol);

// Visits every instruction of the function, and each constant that one uses.
template <class Visit>
void for_each_mention(const ir::Function& fn, const std::vector<ir::BlockId>& blocks, Visit visit) {
  const auto visit_constant = [&](ir::ValueId id) {
    if (ir::is_constant(fn[id].op)) visit(fn[id]);
  };
  for (const ir::BlockId block : blocks) {
    for (const ir::ValueId id : fn[block].insts) {
      visit(fn[id]);
      for (const ir::ValueId operand : fn[id].operands) visit_constant(operand);
    }
    ir::for_each_operand(fn[block].terminator, visit_constant);
  }
}

}  // namespace xcc
