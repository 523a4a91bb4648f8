#include "verifier/state/world.h"

#include <fmt/core.h>

#include <ranges>

#include "verifier/state/failure.h"

namespace xcc::verifier {

using ir::kAddressBits;
using ir::kTagBits;

// Tag 0 is wild, so a view's tag is one more than its number.
static Term tag_of_view(Terms& terms, View view) { return terms.constant(kTagBits, view + 1); }

Term World::pointer_to(SymbolId object) {
  return terms.concat(address_of(object), tag_of_view(terms, object.index));
}

// Only a base is taken to lie apart from the others. Variables with fixed addresses may overlap,
// and a frame lies inside the software stack.
Term World::address_of(SymbolId object) {
  const Symbol& symbol = symbols[object];
  if (symbol.fixed_address && (symbol.kind != Symbol::Kind::function || !symbol.is_defined))
    return terms.constant(kAddressBits, *symbol.fixed_address);
  const auto in_frame = placed.find(object);
  return in_frame != placed.end() ? in_frame->second : terms.base(object.index, symbol.size);
}

Term World::absolute(Term address) {
  return terms.concat(address, tag_of_view(terms, kAbsoluteView));
}

Term World::unknown(ir::Type type, Sort sort, uint64_t number, SymbolId object) {
  const uint64_t name = number << 8 | static_cast<uint64_t>(sort);
  const Term value = terms.variable(type.width, name);
  if (!type.is_pointer) return value;
  if (object) return terms.concat(value, tag_of_view(terms, object.index));
  return has_tags ? terms.concat(value, terms.variable(kTagBits, name)) : wild(value);
}

bool World::may_be_private(Term tag) const {
  TermSet visited;
  for (std::vector<Term> stack{tag}; !stack.empty();) {
    const Node node = terms[stack.back()];
    const bool is_new = !std::exchange(visited[stack.back()], true);
    stack.pop_back();
    if (node.kind == Node::Kind::constant && node.imm != 0 && is_private(node.imm - 1)) return true;
    if (node.kind == Node::Kind::select && is_new)
      stack.insert(stack.end(), {node.args[1], node.args[2]});
  }
  return false;
}

// The exposed object that an address is plainly inside, if any.
SymbolId World::object_at(Term address) {
  const Displaced parts = split_off_constant(terms, address);
  const Node start = terms[parts.rest];
  if (start.kind != Node::Kind::base) return {};
  const SymbolId object(start.object());
  return symbols[object].is_exposed && parts.constant < symbols[object].size ? object : SymbolId{};
}

Place World::locate(Term pointer) {
  if (const Place* place = places_.find(pointer)) return *place;
  Place place{.address = meaning.address_of(pointer), .tag = meaning.tag_of(pointer)};
  const auto tag = terms.known(place.tag);
  if (tag && *tag != 0) {
    place.view = *tag - 1;
  } else if (may_be_private(place.tag)) {
    throw Failure{"a pointer may or may not point into a private object"};
  } else if (view_of_) {
    place.view = view_of_(place.address);
  } else if (const auto number = terms.known(place.address); number && holds_no_object(*number)) {
    place.view = kAbsoluteView;
  } else if (const SymbolId object = tag ? object_at(place.address) : SymbolId{}) {
    place.view = object.index;
  }
  const Term index = is_object(place.view) ? terms.apply(Primitive::sub, place.address,
                                                         address_of(SymbolId(place.view)))
                                           : place.address;
  const Displaced parts = split_off_constant(terms, index);
  place.stem = parts.rest;
  place.index =
      terms.apply(Primitive::add, parts.rest, terms.constant(kAddressBits, parts.constant));
  return places_[pointer] = place;
}

Term World::is_inside(const Place& place, unsigned size) {
  const uint32_t room = std::min<uint32_t>(symbols[SymbolId(place.view)].size, 0xFFFF);
  if (room < size) return terms.truth(false);
  return terms.apply(Primitive::ult, place.index, terms.constant(kAddressBits, room - size + 1));
}

Term World::overlap(const Place& a, const Place& b) {
  if (a.view == b.view)
    return a.stem == b.stem ? terms.truth(a.index == b.index) : terms.equal(a.index, b.index);
  const View other = a.view == kUnknownView ? b.view : a.view;
  if ((a.view != kUnknownView && b.view != kUnknownView) || is_private(other) ||
      is_read_only(other))
    return terms.truth(false);
  return terms.equal(a.address, b.address);
}

bool World::is_read_only(View view) const {
  if (!is_object(view)) return false;
  const Symbol& symbol = symbols[SymbolId(view)];
  return symbol.kind == Symbol::Kind::global && symbol.is_constant;
}

Cell World::initial_cell(SymbolId object, uint32_t offset) {
  const Symbol& symbol = symbols[object];
  // Where two overlap, the linker leaves the later one.
  for (const Relocation& relocation : symbol.relocations | std::views::reverse) {
    if (offset - relocation.offset >= relocation.size()) continue;
    const Term pointer = meaning.advance_by(pointer_to(relocation.target), relocation.addend);
    const unsigned byte =
        relocation.part == Relocation::Part::high ? 1 : offset - relocation.offset;
    const bool keeps_tag = has_tags && relocation.part == Relocation::Part::word;
    return {terms.extract(pointer, 8 * byte, 8),
            keeps_tag ? meaning.tag_of(pointer) : meaning.wild()};
  }
  return {terms.constant(8, offset < symbol.data.size() ? symbol.data[offset] : 0), meaning.wild()};
}

// A tree over the bits of the index, which is shallow. Past the end it gives any entry.
static Term choose_entry(Terms& terms, std::vector<Term> entries, Term index) {
  for (unsigned bit = 0; entries.size() > 1; ++bit) {
    for (size_t i = 0; i < entries.size(); i += 2) {
      entries[i / 2] = terms.select(terms.extract(index, bit, 1),
                                    entries[std::min(i + 1, entries.size() - 1)], entries[i]);
    }
    entries.resize((entries.size() + 1) / 2);
  }
  return entries[0];
}

// A table holds numbers and pointers, or else one half of each of some addresses in one object.
Cell World::table_entry(SymbolId table, Term index) {
  const Symbol& symbol = symbols[table];
  std::vector<Term> entries;
  if (symbol.relocations.empty() || symbol.relocations[0].size() == 2) {
    std::vector<Term> tags;
    for (uint32_t offset = 0; offset == 0 || offset < symbol.size; ++offset) {
      const Cell cell = initial_cell(table, offset);
      entries.push_back(cell.data);
      tags.push_back(cell.tag);
    }
    return {choose_entry(terms, std::move(entries), index),
            choose_entry(terms, std::move(tags), index)};
  }
  const Relocation& first = symbol.relocations[0];
  for (const auto& [offset, target, addend, part] : symbol.relocations) {
    if (offset == entries.size() && target == first.target && part == first.part)
      entries.push_back(terms.constant(kAddressBits, addend));
  }
  if (entries.size() != symbol.size || entries.size() != symbol.relocations.size() ||
      first.size() != 1)
    throw Failure{"@" + symbol.name + " is no table that can be opened"};
  const Term pointer =
      meaning.advance(pointer_to(first.target), choose_entry(terms, std::move(entries), index));
  return {terms.extract(pointer, first.part == Relocation::Part::high ? 8 : 0, 8), meaning.wild()};
}

Cell World::contents(const Place& place, uint32_t generation, const Cell* old) {
  const SymbolId object(place.view);
  if (generation == 0 && is_object(place.view)) {
    // The source's uninitialised bytes are ours to choose.
    if (at_entry_ && source_only.contains(object)) return {terms.constant(8, 0), meaning.wild()};
    const auto offset = terms.known(place.index);
    const Symbol& symbol = symbols[object];
    if (offset && *offset < symbol.size && is_read_only(place.view) && symbol.is_defined)
      return initial_cell(object, *offset);
    // The tables that selection makes stand for arithmetic, so their contents must be known.
    const bool is_open =
        !is_shared(place.view) || (opened_tables.contains(object) && symbol.is_defined);
    if (is_read_only(place.view) && is_open) return table_entry(object, place.index);
  }
  const uint64_t array = uint64_t{generation} << 32 | place.view;
  const Term key = old != nullptr ? terms.concat(place.index, old->data) : place.index;
  return {resolved(terms.lookup(8, array, key)),
          has_tags ? resolved(terms.lookup(kTagBits, array, key)) : meaning.wild()};
}

std::pair<View, uint32_t> World::origin_of(const Node& lookup) {
  return {static_cast<View>(lookup.imm), lookup.imm >> 32};
}

Term World::resolved(Term lookup) const {
  const Term* value = pinned_.find(lookup);
  return value != nullptr ? *value : lookup;
}

std::string World::describe(const Place& place) const {
  const auto index = terms.known(place.index);
  if (!is_object(place.view)) return index ? fmt::format("${:04X}", *index) : "a computed address";
  const std::string& name = symbols[SymbolId(place.view)].name;
  return index ? fmt::format("@{}+{}", name, *index) : fmt::format("a byte of @{}", name);
}

void World::locate_with(std::function<View(Term)> view_of) {
  view_of_ = std::move(view_of);
  places_ = {};
}

void World::start_segment(bool at_entry) {
  at_entry_ = at_entry;
  pinned_ = {};
}

}  // namespace xcc::verifier
