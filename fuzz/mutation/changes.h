// Each function here makes one random change and gives its name, or throws NoChoice.
#pragma once

#include <string>
#include <string_view>

#include "fuzz/support/dice.h"
#include "semantics/witness/witness.h"

namespace xcc::fuzz {

// The result is well formed, so that the proof has to judge it and the interpreter can run it.
std::string_view change_code(ir::Function& fn, const ir::Module& module, Dice& dice);
std::string_view change_code(mir::Function& fn, const SymbolTable& symbols, Dice& dice);

// The contract, or what the function says of its frame.
std::string_view change_interface(mir::Function& fn, const SymbolTable& symbols, Dice& dice);

std::string_view change_witness(witness::Witness& witness, const SymbolTable& symbols, Dice& dice);

std::string_view change_list(std::vector<witness::SymbolChange>& changes,
                             const SymbolTable& symbols, Dice& dice);

// One byte of what a global starts with.
std::string_view change_data(SymbolTable& symbols, Dice& dice);

inline SymbolId pick_symbol(const SymbolTable& symbols, Symbol::Kind kind, Dice& dice) {
  return SymbolId(&dice.pick(symbols, [&](const Symbol& symbol) { return symbol.kind == kind; }) -
                  symbols.data());
}

// A row of a table of changes.
template <class Changer>
struct Change {
  std::string_view name;
  void (Changer::*make)();
};

}  // namespace xcc::fuzz
