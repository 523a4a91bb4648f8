#include "verifier/state/memory.h"

#include <algorithm>
#include <ranges>

namespace xcc::verifier {

Footprint::Reach Footprint::reach(const World& world, View view) const {
  const auto wholly_if = [](bool holds) { return holds ? Reach::wholly : Reach::none; };
  if (world.is_shared(view) == is_scratch) return Reach::none;
  if (view == kAbsoluteView) return wholly_if(unknown_pointers || absolute);
  if (view == kUnknownView)
    return !unknown_pointers && (absolute || exposed_object) ? Reach::partly
                                                             : wholly_if(unknown_pointers);
  if (world.is_read_only(view)) return Reach::none;
  const SymbolId object(view);
  const Symbol& symbol = world.symbols[object];
  if (symbol.is_exposed && unknown_pointers) return Reach::wholly;
  if (symbol.kind == Symbol::Kind::global)
    return wholly_if(all_globals || std::ranges::binary_search(objects, object));
  if (own_frame == nullptr) return Reach::none;
  if (!std::ranges::binary_search(*own_frame, object)) return Reach::wholly;
  return reenters ? Reach::partly : Reach::none;
}

bool Footprint::merge(const Footprint& other) {
  bool grew = false;
  for (const auto flag : {&Footprint::unknown_pointers, &Footprint::absolute,
                          &Footprint::exposed_object, &Footprint::all_globals}) {
    grew |= other.*flag && !std::exchange(this->*flag, true);
  }
  std::vector<SymbolId> both;
  std::ranges::set_union(objects, other.objects, std::back_inserter(both));
  grew |= both.size() != objects.size();
  objects = std::move(both);
  return grew;
}

const Footprint& Footprint::everything() {
  static const Footprint all{.unknown_pointers = true, .all_globals = true};
  return all;
}

using Doubt = std::pair<const Memory::Write*, Term>;  // and the condition under which it hits

// Oldest first. Writes that cannot overlap each other are put in one fixed order, so that two sides
// which make them in different orders read the same term.
static std::vector<Doubt> in_standard_order(const std::vector<Doubt>& newest_first) {
  constexpr ptrdiff_t kFurthestMove = 64;
  const auto key = [](const Doubt& doubt) {
    return std::pair(doubt.first->place.view, doubt.first->place.index);
  };
  const auto commute = [](const Doubt& one, const Doubt& other) {
    const Place &a = one.first->place, &b = other.first->place;
    if (!one.second || !other.second) return false;
    return a.view == b.view ? a.stem == b.stem && a.index != b.index
                            : is_object(a.view) && is_object(b.view);
  };
  std::vector<Doubt> ordered;
  for (const Doubt& doubt : newest_first | std::views::reverse) {
    auto at = ordered.end();
    while (at != ordered.begin() && ordered.end() - at < kFurthestMove && commute(at[-1], doubt))
      --at;
    if (at != ordered.begin() && at[-1].second && doubt.second && key(at[-1]) == key(doubt)) {
      at = ordered.erase(at - 1);
    }
    ordered.insert(std::find_if(at, ordered.end(),
                                [&](const Doubt& later) { return key(doubt) < key(later); }),
                   doubt);
  }
  return ordered;
}

Cell Memory::read(World& world, const Place& place) const {
  Terms& terms = world.terms;
  // Walk back to the last write that certainly covers the place, then replay those that may.
  std::vector<Doubt> doubtful;
  Cell cell;
  for (auto write = log_.rbegin(); write != log_.rend() && !cell.data; ++write) {
    if (write->call != nullptr) {
      const Footprint::Reach reach = write->call->reach(world, place.view);
      if (reach == Footprint::Reach::wholly) cell = world.contents(place, write->generation);
      if (reach == Footprint::Reach::partly) doubtful.emplace_back(&*write, Term{});
    } else if (write->place.view == place.view && write->place.stem == place.stem) {
      if (write->place.index == place.index) cell = write->cell;
    } else if (write->place.view == place.view || write->place.view == kUnknownView ||
               place.view == kUnknownView) {
      const Term hits = world.overlap(write->place, place);
      if (terms.known(hits) != 0U) doubtful.emplace_back(&*write, hits);
    }
  }
  if (!cell.data) cell = world.contents(place, 0);
  for (const auto& [write, hits] : in_standard_order(doubtful)) {
    cell = hits ? Cell{terms.select(hits, write->cell.data, cell.data),
                       terms.select(hits, write->cell.tag, cell.tag)}
                : world.contents(place, write->generation, &cell);
  }
  return cell;
}

Term Memory::load(World& world, ir::Type type, Term pointer) const {
  std::array<Cell, 8> cells;
  for (unsigned byte = 0; byte < type.bytes(); ++byte) {
    cells[byte] = read(world, world.locate(world.meaning.advance_by(pointer, byte)));
  }
  return value_of(world, type, {cells.data(), type.bytes()});
}

void Memory::store(World& world, ir::Type type, Term pointer, Term value) {
  for (unsigned byte = 0; byte < type.bytes(); ++byte) {
    const Place place = world.locate(world.meaning.advance_by(pointer, byte));
    const Cell cell = cell_of(world, type, value, byte);
    // Storing back what was loaded changes nothing, and other views could not tell that. After
    // doubtful writes, tags could make one side see this and not the other.
    const Node::Kind kind = world.terms[cell.data].kind;
    const bool was_loaded =
        kind == Node::Kind::lookup || (kind == Node::Kind::select && !world.has_tags);
    if (!was_loaded || read(world, place) != cell) write(place, cell);
  }
}

Cell cell_of(World& world, ir::Type type, Term value, unsigned byte) {
  const Term cell = world.meaning.cell_of(type, value, byte);
  return {world.terms.extract(cell, 0, 8), world.terms.extract(cell, 8, ir::kTagBits)};
}

Term value_of(World& world, ir::Type type, std::span<const Cell> cells) {
  std::array<Term, 8> joined;
  std::ranges::transform(cells, joined.begin(),
                         [&](Cell cell) { return world.terms.concat(cell.data, cell.tag); });
  return world.meaning.from_cells(type, {joined.data(), cells.size()});
}

}  // namespace xcc::verifier
