// What each pointer of a linked program may point into, whatever the order of its instructions.
#pragma once

#include <map>
#include <set>

#include "compiler/support/bit_set.h"
#include "semantics/image/memory_map.h"
#include "semantics/ir/ir.h"

namespace xcc::c {

using Symbols = std::set<SymbolId>;

class Pointees {
 public:
  Pointees(const ir::Module& program, const MemoryMap& map);

  // Stands for all the memory and code that no symbol has. A device is not even that.
  SymbolId elsewhere() const { return SymbolId(program_.symbols.size()); }

  Symbols of(const ir::Function& fn, ir::ValueId pointer) const;
  // Whether an instruction can run code that the program does not hold as IR.
  bool leaves(const ir::Function& fn, const ir::Inst& inst) const;
  // All that such code can find, from the instruction's operands.
  Symbols within_reach(const ir::Function& fn, const ir::Inst& inst) const;
  // The functions that a call can enter straight away.
  Symbols callees(const ir::Function& fn, const ir::Inst& call) const;
  // Whether its address may be handed to the machine.
  bool is_given_away(SymbolId id) const { return given_away_.contains(id.index); }

 private:
  void add(BitSet& to, const BitSet& more) { has_grown_ |= to.add_all(more); }
  BitSet at_address(uint32_t address) const;
  BitSet closure(BitSet found) const;
  BitSet reach_of(const ir::Function& fn, const ir::Inst& inst) const;
  BitSet first_contents(const Symbol& object) const;
  void follow(const ir::Function& fn);
  void follow(const ir::Function& fn, ir::ValueId id);
  void follow_call(const ir::Function& fn, ir::ValueId id);

  const ir::Module& program_;
  const MemoryMap& map_;
  std::map<SymbolId, IdVector<ir::ValueId, BitSet>> values_;
  IdVector<SymbolId, BitSet> contents_;  // of an object, or a function's result
  BitSet absolute_;                      // `elsewhere`, and the variables at fixed addresses
  BitSet as_integers_, given_away_;
  bool has_grown_ = true;
};

}  // namespace xcc::c
