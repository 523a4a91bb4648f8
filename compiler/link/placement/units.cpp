#include "compiler/link/placement/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "compiler/link/errors.h"

namespace xcc::linker {
namespace {

using Start = Unit::Start;

// Up to this many bytes, loading zeros is shorter than the code that would clear them.
constexpr uint32_t kMostLoadedZeros = 10;

class Gatherer {
 public:
  Gatherer(const mir::Program& program, const Survey& survey, const Storage& storage,
           const Target& target, bool is_tight)
      : program_(program),
        survey_(survey),
        storage_(storage),
        target_(target),
        is_tight_(is_tight) {}

  std::vector<Unit> gather(const std::map<SymbolId, Code>& code) {
    for (const Node& node : survey_.nodes)
      add(node.fn->symbol, piece_of(code.at(node.fn->symbol), node.runs));
    // Large tables go first, and what is not indexed fills the gaps that they leave.
    std::vector<SymbolId> objects = storage_.others;
    std::ranges::stable_sort(objects, std::greater{}, [&](SymbolId id) {
      return survey_.usage[id].is_indexed ? program_.symbols[id].size : 0;
    });
    for (const SymbolId id : objects) add(id, object_piece(id));
    for (auto& [key, members] : sections_) {
      sort_by_source(program_.symbols, members);
      add_group(target_.regions[key.second], members);
    }
    for (const auto& [region, members] : copied_) add_group(target_.regions[region], members);
    add_group(target_.region_of(Section::zeroed), zeroed_, true);
    add_frames();
    for (const SymbolId id : storage_.cached_in_ram) pieces_[id] = object_piece(id);
    add_group(target_.region_of(Section::data), storage_.cached_in_ram);
    add_zero_page();
    return std::move(units_);
  }

 private:
  Piece object_piece(SymbolId id) const {
    const Symbol& symbol = program_.symbols[id];
    const Usage& usage = survey_.usage[id];
    Piece piece{.size = std::max(symbol.size, 1U),
                .is_indexed = usage.is_indexed,
                .alignment = symbol.alignment};
    const int64_t first = usage.lowest_base;
    const int64_t last = std::min<int64_t>(piece.size, first + kPage) - 1;
    // Frequencies take a loop to be short, but one over an array tends to be as long as that is.
    const double scale = std::max<int64_t>(last - first, 8) / 16.0;
    if (usage.indexed_reads > 1) piece.spans.push_back({first, last, usage.indexed_reads * scale});
    for (const int32_t vector : usage.vectors) piece.spans.push_back({vector, vector + 1, 0, true});
    return piece;
  }

  size_t position_of(const Region& region) const { return &region - target_.regions.data(); }

  bool is_loaded(const Region& region) const {
    if (target_.format == Format::prg) return &region == &target_.region_of(Section::code);
    return target_.format == Format::xex || region.kind == Region::Kind::rom;
  }

  void add(SymbolId id, const Piece& piece) {
    pieces_[id] = piece;
    const Symbol& symbol = program_.symbols[id];
    if (symbol.fixed_address) return add_fixed(id, piece);
    const Region& region = choose_region(id);
    check_suits(id, region);
    if (!symbol.section.empty()) {
      sections_[{symbol.section, position_of(region)}].push_back(id);
    } else if (usual_section(symbol) == Section::zeroed) {
      zeroed_.push_back(id);
    } else if (symbol.kind == Symbol::Kind::local || is_loaded(region)) {
      const Start start = symbol.kind == Symbol::Kind::local ? Start::unset : Start::loaded;
      units_.emplace_back(Unit{&region, start}).include(id, piece, 0);
    } else {
      copied_[position_of(region)].push_back(id);
    }
  }

  // A layout that names no sections of its own puts each where its kind of content goes.
  const Region& choose_region(SymbolId id) const {
    const Symbol& symbol = program_.symbols[id];
    const auto named = target_.named_sections.find(symbol.section);
    if (named != target_.named_sections.end()) return target_.regions[named->second];
    if (!symbol.section.empty() && target_.named_sections.size() > kSectionCount)
      refuse_place(program_, id, fmt::format("the layout has no section '{}'", symbol.section));
    const Section usual = usual_section(symbol);
    return target_.region_of(usual == Section::zeroed && symbol.is_placed() ? Section::data
                                                                            : usual);
  }

  void check_suits(SymbolId id, const Region& region) const {
    const Section usual = usual_section(program_.symbols[id]);
    if (region.kind == Region::Kind::rom && usual != Section::code && usual != Section::constants)
      refuse_place(program_, id,
                   fmt::format("it is not const, and region '{}' is ROM", region.name));
    if (program_.functions.contains(id) && (!is_loaded(region) || region.first < kPage))
      refuse_place(program_, id, fmt::format("code is not loaded into region '{}'", region.name));
  }

  // Outside the program's memory it is only a name for what is there.
  void add_fixed(SymbolId id, const Piece& piece) {
    const Symbol& symbol = program_.symbols[id];
    const uint32_t first = *symbol.fixed_address;
    Unit unit{.region = region_holding(id, first, first + piece.size - 1),
              .start = Start::unset,
              .address = first};
    unit.include(id, piece, 0);
    if (first % piece.alignment != 0)
      refuse_place(program_, id, fmt::format("it must be aligned to {} bytes", piece.alignment));
    if (symbol.in_zero_page && first + piece.size > kPage)
      refuse_place(program_, id, "it must also lie in page zero");
    if (unit.region == nullptr &&
        (program_.functions.contains(id) || !symbol.data.empty() || !symbol.relocations.empty()))
      refuse_place(program_, id,
                   "it has contents, and no RAM or ROM region of the layout is there");
    if (unit.region != nullptr && symbol.is_defined) {
      check_suits(id, *unit.region);
      unit.start = start_of(unit);
    }
    units_.push_back(std::move(unit));
  }

  const Region* region_holding(SymbolId id, uint32_t first, uint32_t last) const {
    if (last >= kAddressSpace) refuse_place(program_, id, "it would end past $FFFF");
    for (const Region& region : target_.regions) {
      if (region.kind == Region::Kind::io || last < region.first || region.last < first) continue;
      if (!region.contains(first) || !region.contains(last)) {
        refuse_place(program_, id,
                     fmt::format("its {} bytes lie only partly in region '{}' (${:04X}-${:04X})",
                                 last - first + 1, region.name, region.first, region.last));
      }
      if (first == 0 || last == kAddressSpace - 1 || (first < 2 * kPage && last >= kPage))
        refuse_place(program_, id, "nothing lies at $0000, at $FFFF or in the stack's page");
      return &region;
    }
    return nullptr;
  }

  Start start_of(const Unit& unit) const {
    bool is_zero = true;
    for (const auto& [id, offset] : unit.members) {
      if (program_.functions.contains(id)) return Start::loaded;
      is_zero &= starts_as_zero(program_.symbols[id]);
    }
    if (unit.region->kind == Region::Kind::rom) return Start::loaded;
    // A file in one piece would have to be padded up to a fixed address.
    const bool can_load =
        is_loaded(*unit.region) && !(unit.address && target_.format == Format::prg);
    if (is_zero && (!can_load || unit.piece.size > kMostLoadedZeros)) return Start::cleared;
    return can_load ? Start::loaded : Start::copied;
  }

  // The members follow one another, unless gaps that keep them off page borders are welcome.
  void add_group(const Region& region, const std::vector<SymbolId>& members,
                 bool may_spread = false) {
    if (members.empty()) return;
    Unit unit{&region};
    const Target no_devices;
    Arena arena(0, no_devices, is_tight_);
    for (const SymbolId id : members) {
      const Piece& piece = pieces_.at(id);
      const uint64_t next = (unit.piece.size + piece.alignment - 1) / piece.alignment;
      unit.include(id, piece, may_spread ? *arena.place(piece) : next * piece.alignment);
    }
    unit.start = start_of(unit);
    unit.piece.is_indexed |= unit.start != Start::loaded;
    units_.push_back(std::move(unit));
  }

  void add_frames() {
    Unit frames{&target_.region_of(Section::frames), Start::unset};
    for (const auto& [id, offset] : storage_.frames) frames.include(id, object_piece(id), offset);
    if (!frames.members.empty()) units_.push_back(std::move(frames));
  }

  // Whether so many zeros follow that it is shorter to clear them on their own.
  bool starts_long_zeros(uint32_t address, const std::map<uint32_t, SymbolId>& globals) const {
    uint32_t end = address;
    while (globals.contains(end) && starts_as_zero(program_.symbols[globals.at(end)]))
      end += std::max(program_.symbols[globals.at(end)].size, 1U);
    return end - address > kMostLoadedZeros;
  }

  // A unit for each run of globals, which have their addresses already.
  void add_zero_page() {
    std::map<uint32_t, SymbolId> globals;
    for (const auto& [id, address] : storage_.zero_page) {
      const Symbol& symbol = program_.symbols[id];
      if (symbol.kind == Symbol::Kind::global && !symbol.fixed_address) globals[address] = id;
    }
    for (auto next = globals.begin(); next != globals.end();) {
      const uint32_t first = next->first;
      Unit run{.region = &target_.region_of(Section::zero_page), .address = first};
      const bool is_cleared = starts_long_zeros(next->first, globals);
      for (; next != globals.end() && next->first == first + run.piece.size; ++next) {
        if (is_cleared ? !starts_as_zero(program_.symbols[next->second])
                       : starts_long_zeros(next->first, globals))
          break;
        run.include(next->second, object_piece(next->second), run.piece.size);
      }
      run.start = start_of(run);
      units_.push_back(std::move(run));
    }
  }

  const mir::Program& program_;
  const Survey& survey_;
  const Storage& storage_;
  const Target& target_;
  bool is_tight_;
  std::vector<Unit> units_;
  std::map<std::pair<std::string, size_t>, std::vector<SymbolId>> sections_;  // by name and region
  std::map<size_t, std::vector<SymbolId>> copied_;                            // by region
  std::vector<SymbolId> zeroed_;
  std::map<SymbolId, Piece> pieces_;
};

}  // namespace

void Unit::include(SymbolId id, const Piece& part, uint64_t offset) {
  members.emplace_back(id, offset);
  piece.size = std::max(piece.size, offset + part.size);
  piece.is_indexed |= part.is_indexed;
  piece.alignment = std::min(std::lcm(piece.alignment, part.alignment), kAddressSpace);
  for (Span span : part.spans) {
    span.first += offset;
    span.last += offset;
    piece.spans.push_back(span);
  }
}

// A branch that is taken across a page loses a cycle, and so does an indexed read of a table.
Piece piece_of(const Code& code, double runs) {
  Piece piece{code.size};
  for (const Code::Line& line : code.lines) {
    const mir::Inst& inst = line.inst;
    if (!inst.operand.label || line.is_byte || inst.kind == mir::Inst::Kind::label) continue;
    const int64_t next = line.offset + line.size(),
                  target = code.label_offsets[inst.operand.label] + inst.operand.offset;
    const double weight = runs * inst.frequency;
    if (inst.mode == mir::Mode::relative) {
      piece.spans.push_back(
          {std::min(next, target), std::max(next, target), target < next ? weight : weight / 2});
    } else if (inst.mode == mir::Mode::indirect) {
      piece.spans.push_back({target, target + 1, 0, true});
    } else if (inst.mode == mir::Mode::absolute_x || inst.mode == mir::Mode::absolute_y) {
      piece.is_indexed = true;
    }
  }
  return piece;
}

std::vector<Unit> gather_units(const mir::Program& program, const Survey& survey,
                               const Storage& storage, const std::map<SymbolId, Code>& code,
                               const Target& target, bool is_tight) {
  return Gatherer(program, survey, storage, target, is_tight).gather(code);
}

}  // namespace xcc::linker
