#include "compiler/link/overflow.h"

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
  std::ranges::stable_sort(occupants, std::greater{}, &Occupant::size);
  occupants.resize(std::min(occupants.size(), kListed));
  for (const auto& [name, size] : occupants) message += fmt::format("\n{:8}  {}", size, name);
  throw DoesNotFit(message);
}

}  // namespace xcc::linker
