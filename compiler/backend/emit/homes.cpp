#include "compiler/backend/emit/homes.h"

#include <fmt/core.h>

#include "compiler/link/names.h"

namespace xcc::backend {

mir::Location Homes::of(Var var) {
  const Variable& variable = graph_.vars[var];
  SymbolId& home = homes_[variable.is_high ? variable.partner : var];
  if (!home) {
    home = symbols_.add({.name = fmt::format("{}{}{}", symbols_[owner_.symbol].name,
                                             linker::kTemporaryMark, owner_.locals.size()),
                         .kind = Symbol::Kind::local,
                         .size = variable.partner ? 2U : 1U});
    owner_.locals.push_back(home);
  }
  return {.symbol = home, .offset = variable.is_high ? 1 : 0};
}

}  // namespace xcc::backend
