#include "semantics/witness/witness.h"

namespace xcc::witness {

void apply(const SymbolChange& change, ir::Module& module) {
  Symbol& symbol = module.symbols[change.symbol];
  switch (change.kind) {
    case SymbolChange::Kind::remove:
      symbol = {.name = symbol.name, .kind = Symbol::Kind::removed};
      module.functions.erase(change.symbol);
      break;
    case SymbolChange::Kind::make_private:
      symbol.is_exposed = false;
      break;
    case SymbolChange::Kind::make_constant:
      symbol.is_constant = true;
      break;
  }
}

}  // namespace xcc::witness
