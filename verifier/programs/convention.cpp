#include "verifier/programs/convention.h"

#include "verifier/state/failure.h"

namespace xcc::verifier {

Convention::Convention(const SymbolTable& symbols, size_t first) : symbols_(symbols) {
  for (SymbolId id(first); symbols.contains(id); ++id.index) {
    if (symbols[id].kind == Symbol::Kind::global) added_[symbols[id].name] = id;
  }
}

SymbolId Convention::named(const std::string& name) const {
  const auto found = added_.find(name);
  return found != added_.end() ? found->second : SymbolId{};
}

mir::Location Convention::shared_location(size_t n) const {
  if (n < 3) return {.reg = static_cast<mir::Register>(n)};
  const SymbolId slot = named("__xcc_argument_" + std::to_string(n));
  if (!slot) throw Failure{"an argument has no place"};
  return {.symbol = slot};
}

bool Convention::is_shared(const std::vector<mir::Location>& locations) const {
  for (size_t n = 0; n < locations.size(); ++n) {
    if (locations[n] != shared_location(n)) return false;
  }
  return true;
}

}  // namespace xcc::verifier
