#include "compiler/link/errors.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/link/linker.h"
#include "compiler/link/names.h"

namespace xcc::linker {

void report_overflow(const Region& region, uint64_t excess, std::vector<Occupant> occupants) {
  constexpr size_t kListed = 5;
  std::string message = fmt::format(
      "the program does not fit: region '{}' (${:04X}-${:04X}) overflows by {} byte{}; its largest "
      "occupants are:",
      region.name, region.first, region.last, excess, excess == 1 ? "" : "s");
  const bool holds_recursion = std::ranges::any_of(occupants, [](const Occupant& occupant) {
    return occupant.name.starts_with(kSaveTablePrefix) || occupant.name.starts_with(kFrameStack);
  });
  const bool holds_code = std::ranges::count(occupants, kStartup, &Occupant::name) != 0;
  std::ranges::stable_sort(occupants, std::greater{}, &Occupant::size);
  occupants.resize(std::min(occupants.size(), kListed));
  for (const auto& [name, size] : occupants) message += fmt::format("\n{:8}  {}", size, name);
  if (holds_recursion && !holds_code) throw RecursionDoesNotFit(message);
  throw DoesNotFit(message);
}

std::string error_at(const mir::Program& program, SourceLine line) {
  const std::string place = show_line(program.files, line);
  return place.empty() ? place : place + ": error: ";
}

void refuse_place(const mir::Program& program, SymbolId id, std::string_view reason) {
  const Symbol& symbol = program.symbols[id];
  const std::string place = symbol.fixed_address ? fmt::format("at ${:04X}", *symbol.fixed_address)
                                                 : fmt::format("in section '{}'", symbol.section);
  throw InputError(fmt::format("{}'{}' cannot lie {}: {}", error_at(program, symbol.line),
                               source_name(symbol.name), place, reason));
}

}  // namespace xcc::linker
