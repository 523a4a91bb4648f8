#include "compiler/link/errors.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/link/linker.h"

namespace xcc::linker {

void report_overflow(const Region& region, uint64_t excess, std::vector<Occupant> occupants) {
  constexpr size_t kListed = 5;
  std::string message = fmt::format(
      "the program does not fit: region '{}' (${:04X}-${:04X}) overflows by {} byte{}; its largest "
      "occupants are:",
      region.name, region.first, region.last, excess, excess == 1 ? "" : "s");
  const bool holds_recursion = std::ranges::any_of(occupants, [](const Occupant& occupant) {
    return occupant.name.starts_with("__xcc_saved_") || occupant.name == "__xcc_frames";
  });
  const bool holds_code = std::ranges::count(occupants, "__xcc_start", &Occupant::name) != 0;
  std::ranges::stable_sort(occupants, std::greater{}, &Occupant::size);
  occupants.resize(std::min(occupants.size(), kListed));
  for (const auto& [name, size] : occupants) message += fmt::format("\n{:8}  {}", size, name);
  if (holds_recursion && !holds_code) throw RecursionDoesNotFit(message);
  throw DoesNotFit(message);
}

std::string error_at(const mir::Program& program, SourceLine line) {
  if (line.line == 0 || line.file >= program.files.size()) return "";
  return fmt::format("{}:{}: error: ", program.files[line.file], line.line);
}

void refuse_place(const mir::Program& program, SymbolId id, std::string_view reason) {
  const Symbol& symbol = program.symbols[id];
  const std::string place = symbol.fixed_address ? fmt::format("at ${:04X}", *symbol.fixed_address)
                                                 : fmt::format("in section '{}'", symbol.section);
  throw InputError(fmt::format("{}'{}' cannot lie {}: {}", error_at(program, symbol.line),
                               source_name(symbol.name), place, reason));
}

std::string source_name(std::string_view name) {
  constexpr std::string_view kStatic = "static.";
  if (name.starts_with(kStatic)) name.remove_prefix(kStatic.size());
  const size_t dot = name.find_last_not_of("0123456789");
  return std::string(dot < name.size() && name[dot] == '.' ? name.substr(0, dot) : name);
}

}  // namespace xcc::linker
