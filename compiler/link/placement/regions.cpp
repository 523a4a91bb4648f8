#include "compiler/link/placement/regions.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/link/errors.h"
#include "compiler/link/names.h"

namespace xcc::linker {
namespace {

using Units = std::vector<const Unit*>;

// The 6502 makes dummy reads just after an instruction and elsewhere in that page, so code shares
// no page with a device. Nothing lies at $FFFF, which has no address after it.
std::pair<uint64_t, uint64_t> usable_range(const Region& region, const Target& target) {
  constexpr uint32_t kInPage = kPage - 1;
  uint32_t start = region.first, end = std::min(region.last + 1, 0xFFFFU);
  if (&region != &target.region_of(Section::code)) return {start, end};
  if (target.touches_io(start & ~kInPage, start)) start = (start | kInPage) + 1;
  if (target.touches_io(end, end | kInPage)) end = (end & ~kInPage) - 1;
  return {start, end};
}

// A run of addresses that no fixed unit takes.
struct Room {
  Arena arena;
  uint64_t end = 0;

  int64_t left() const { return static_cast<int64_t>(end - arena.end()); }
};

class RegionPlacer {
 public:
  RegionPlacer(const mir::Program& program, const Target& target, bool is_tight, Layout& layout)
      : program_(program), target_(target), is_tight_(is_tight), layout_(layout) {}

  void settle(const Unit& unit, uint64_t address) {
    for (const auto& [id, offset] : unit.members) {
      layout_.addresses[id] = address + offset;
      if (unit.start == Unit::Start::loaded && layout_.size_of(id) != 0)
        layout_.loaded.push_back(id);
    }
  }

  void fill(const Region& region, Units fixed, Units free) {
    std::ranges::stable_sort(fixed, {}, &Unit::address);
    check_overlaps(fixed);
    if (free.empty() && &region != &target_.region_of(Section::data)) return;
    std::vector<Room> rooms = rooms_around(region, fixed);
    // The startup code stays first, since the C64 has to reach it before its RAM is all there.
    if (is_tight_ && rooms.size() > 1 && !free.empty()) {
      std::ranges::stable_sort(free.begin() + 1, free.end(), std::greater{},
                               [](const Unit* unit) { return unit->piece.size; });
    }
    for (const Unit* unit : free) settle(*unit, find_room(rooms, unit->piece));
    const auto [least, most] = std::ranges::minmax_element(rooms, {}, &Room::left);
    if (least->left() < 0 && !free.empty())
      report_overflow(region, -least->left(), occupants(free));
    if (&region == &target_.region_of(Section::data))
      layout_.spare_data_bytes = std::max<int64_t>(most->left(), 0);
  }

 private:
  // Names that are only declared can lie anywhere.
  void check_overlaps(const Units& fixed) const {
    const Unit* before = nullptr;
    for (const Unit* unit : fixed) {
      if (unit->start == Unit::Start::unset) continue;
      if (before != nullptr && *before->address + before->piece.size > *unit->address) {
        const bool is_users = program_.symbols.contains(unit->members[0].first);
        refuse_overlap(is_users ? *unit : *before, is_users ? *before : *unit);
      }
      before = unit;
    }
  }

  [[noreturn]] void refuse_overlap(const Unit& unit, const Unit& other) const {
    refuse_place(program_, unit.members[0].first,
                 fmt::format("it overlaps '{}' (${:04X}-${:04X})",
                             source_name(layout_.symbols[other.members[0].first].name),
                             *other.address, *other.address + other.piece.size - 1));
  }

  std::vector<Room> rooms_around(const Region& region, const Units& fixed) const {
    auto [start, end] = usable_range(region, target_);
    std::vector<Room> rooms;
    for (const Unit* unit : fixed) {
      const uint64_t stop = std::min<uint64_t>(*unit->address, end);
      if (start < stop) rooms.push_back({{start, target_, is_tight_}, stop});
      start = std::max(start, *unit->address + unit->piece.size);
    }
    if (start < end || rooms.empty()) rooms.push_back({{start, target_, is_tight_}, end});
    return rooms;
  }

  // What fits nowhere overflows one room, which then says by how much.
  static uint64_t find_room(std::vector<Room>& rooms, const Piece& piece) {
    for (Room& room : rooms) {
      if (const auto address = room.arena.place(piece, room.end)) return *address;
    }
    const auto [least, most] = std::ranges::minmax_element(rooms, {}, &Room::left);
    return *(least->left() < 0 ? least : most)->arena.place(piece);
  }

  std::vector<Occupant> occupants(const Units& units) const {
    std::vector<Occupant> all;
    for (const Unit* unit : units) {
      for (const auto& [id, offset] : unit->members)
        all.push_back({layout_.symbols[id].name, layout_.size_of(id)});
    }
    return all;
  }

  const mir::Program& program_;
  const Target& target_;
  bool is_tight_;
  Layout& layout_;
};

}  // namespace

void place_units(const std::vector<Unit>& units, const mir::Program& program, const Target& target,
                 bool is_tight, Layout& layout) {
  RegionPlacer placer(program, target, is_tight, layout);
  for (const Unit& unit : units) {
    if (unit.address) placer.settle(unit, *unit.address);
  }
  for (const Region& region : target.regions) {
    Units fixed, free;
    for (const Unit& unit : units) {
      if (unit.region == &region) (unit.address ? fixed : free).push_back(&unit);
    }
    placer.fill(region, std::move(fixed), std::move(free));
  }
  std::ranges::sort(layout.loaded, {}, [&](SymbolId id) { return layout.addresses.at(id); });
}

}  // namespace xcc::linker
