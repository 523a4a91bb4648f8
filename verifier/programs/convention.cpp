#include "verifier/programs/convention.h"

#include "semantics/image/memory_map.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {

static constexpr std::string_view kFramePointer = "__xcc_frame";

static bool is_global_named(const Symbol& symbol, std::string_view prefix) {
  return symbol.kind == Symbol::Kind::global && symbol.name.starts_with(prefix);
}

bool is_save_table(const Symbol& symbol) { return is_global_named(symbol, "__xcc_saved_"); }
bool is_software_stack(const Symbol& symbol) { return is_global_named(symbol, "__xcc_frames"); }
bool is_argument(const Symbol& symbol) { return is_global_named(symbol, kArgumentPrefix); }

Convention::Convention(const SymbolTable& symbols, size_t first) : symbols_(symbols) {
  for (SymbolId id(first); symbols.contains(id); ++id.index) {
    if (symbols[id].kind == Symbol::Kind::global) added_[symbols[id].name] = id;
  }
}

SymbolId Convention::named(const std::string& name) const {
  const auto found = added_.find(name);
  return found != added_.end() ? found->second : SymbolId{};
}

SymbolId Convention::meant_by(SymbolId symbol) const {
  const std::string& name = symbols_[symbol].name;
  if (symbols_[symbol].is_defined || !name.ends_with(kArgumentSuffix)) return symbol;
  return named(name.substr(0, name.size() - kArgumentSuffix.size()));
}

bool Convention::is_frame_pointer(SymbolId symbol) const {
  const std::string& name = symbols_[symbol].name;
  return name.substr(0, name.find('.')) == kFramePointer && named(name) == symbol;
}

SymbolId Convention::stack_of(SymbolId frame_pointer) const {
  return named(std::string(symbols_[frame_pointer].name).insert(kFramePointer.size(), "s"));
}

mir::Location Convention::shared_location(size_t n) const {
  if (n < 3) return {.reg = static_cast<mir::Register>(n)};
  const SymbolId slot = named(std::string(kArgumentPrefix) + std::to_string(n));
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
