#include "verifier/image/room.h"

#include <algorithm>
#include <span>

#include "verifier/image/placement.h"
#include "verifier/image/refuse.h"

namespace xcc::verifier {

void check_room(const Extents& objects, const std::map<SymbolId, uint16_t>& addresses,
                const MemoryMap& map) {
  std::vector<unsigned> users(kAddressCount, 1);
  for (const Region& region : map.regions) {
    if (region.kind != Region::Kind::io) std::fill_n(&users[region.first], region.size(), 0);
  }
  users.front() = users.back() = 1;
  const auto bytes_of = [&](SymbolId id) {
    const uint16_t first = addresses.at(id);
    return std::span(users).subspan(first, std::min(objects.at(id), kAddressCount - first));
  };
  for (const auto& [id, address] : addresses) {
    for (unsigned& count : bytes_of(id)) ++count;
  }
  // Two locals that share their bytes each need a second place, for the proofs that had both.
  std::vector<uint32_t> wanted;
  for (const auto& [id, size] : objects) {
    if (!addresses.contains(id) || std::ranges::max(bytes_of(id)) > 1) wanted.push_back(size);
  }
  std::ranges::sort(wanted, std::greater{});
  for (const uint32_t size : wanted) {
    const auto gap = std::ranges::search_n(users, size, 0U);
    if (gap.empty()) refuse("a proof needs room for an object of {} bytes, and none is left", size);
    std::ranges::fill(gap, 1);
  }
}

}  // namespace xcc::verifier
