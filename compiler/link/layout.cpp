#include "compiler/link/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "compiler/link/arena.h"
#include "compiler/link/linker.h"
#include "compiler/link/overflow.h"
#include "compiler/link/stack.h"
#include "compiler/link/startup.h"

namespace xcc::linker {
namespace {

constexpr int64_t kPage = 256;
constexpr uint64_t kAddressSpace = 0x10000;

// What is placed as one: a function, an object, or an area of objects.
struct Unit {
  Section section = Section::code;
  Piece piece;
  std::vector<std::pair<SymbolId, uint64_t>> members;  // with their offsets
  bool is_loaded = true;

  void include(SymbolId id, const Piece& part, uint64_t offset) {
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
};

bool is_all_zero(const Symbol& symbol) {
  return symbol.relocations.empty() &&
         std::ranges::all_of(symbol.data, [](uint8_t byte) { return byte == 0; });
}

Section section_of(const Symbol& object) {
  const Assembled::Role role = object.assembled.role;
  if (object.kind == Symbol::Kind::local) return Section::frames;
  if (role == Assembled::Role::code) return Section::code;
  return object.is_constant || role == Assembled::Role::constants ? Section::constants
                                                                  : Section::data;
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

class Planner {
 public:
  Planner(const mir::Program& program, const Survey& survey, const Storage& storage,
          const Target& target, SymbolId scratch)
      : program_(program), survey_(survey), storage_(storage), target_(target), scratch_(scratch) {}

  void plan(Layout& layout, bool is_tight) {
    units_.clear();
    std::vector<SymbolId> objects = storage_.others;
    std::ranges::stable_sort(objects, std::greater{},
                             [&](SymbolId id) { return placing_order(id); });
    const Unit zeroed = gather_zeroed(objects, layout.zeroed, is_tight);
    const StartupNeeds needs{layout.startup, scratch_, layout.zeroed,
                             static_cast<uint32_t>(zeroed.piece.size), layout.stack_bytes};
    add_function(make_startup(program_.functions.at(program_.entry), needs, target_), 0, layout);
    for (const Node& node : survey_.nodes) add_function(*node.fn, node.runs, layout);
    for (const SymbolId id : objects) add_object(id);
    if (zeroed.piece.size != 0) units_.push_back(zeroed);
    Unit frames{.section = Section::frames, .is_loaded = false};
    for (const auto& [id, offset] : storage_.frames) frames.include(id, object_piece(id), offset);
    if (frames.piece.size != 0) units_.push_back(frames);
    place_units(layout, is_tight);
  }

 private:
  // Large tables go first, and what is not indexed fills the gaps that they leave.
  uint32_t placing_order(SymbolId id) const {
    return survey_.usage[id].is_indexed ? program_.symbols[id].size : 0;
  }

  Piece object_piece(SymbolId id) const {
    const Symbol& symbol = program_.symbols[id];
    const Usage& usage = survey_.usage[id];
    Piece piece{.size = std::max(symbol.size, 1U),
                .is_indexed = usage.is_indexed,
                .alignment = symbol.alignment};
    const int64_t first = usage.lowest_base,
                  last = std::min<int64_t>(piece.size, first + kPage) - 1;
    // Frequencies take a loop to be short, but one over an array tends to be as long as that is.
    const double scale = std::max<int64_t>(last - first, 8) / 16.0;
    if (usage.indexed_reads > 1) piece.spans.push_back({first, last, usage.indexed_reads * scale});
    for (const int32_t vector : usage.vectors) piece.spans.push_back({vector, vector + 1, 0, true});
    return piece;
  }

  // Takes the objects that the startup code clears out of the list.
  Unit gather_zeroed(std::vector<SymbolId>& objects, SymbolId whole, bool is_tight) const {
    const auto is_cleared = [&](SymbolId id) {
      const Symbol& symbol = program_.symbols[id];
      return section_of(symbol) == Section::data && is_all_zero(symbol);
    };
    Unit unit{.section = Section::zeroed,
              .piece = {.is_indexed = true},
              .members = {{whole, 0}},
              .is_loaded = false};
    const Target no_devices;
    Arena arena(0, no_devices, is_tight);
    for (const SymbolId id : objects) {
      if (!is_cleared(id)) continue;
      const Piece piece = object_piece(id);
      unit.include(id, piece, arena.place(piece));
    }
    const bool shares_data_region =
        &target_.region_of(Section::zeroed) == &target_.region_of(Section::data);
    if (unit.piece.size <= kMostLoadedZeros && shares_data_region) return {};
    std::erase_if(objects, is_cleared);
    return unit;
  }

  void add_function(const mir::Function& fn, double runs, Layout& layout) {
    const Code& code = layout.code[fn.symbol] = expand(fn, program_, storage_, scratch_);
    units_.emplace_back().include(fn.symbol, piece_of(code, runs), 0);
  }

  void add_object(SymbolId id) {
    const Section section = section_of(program_.symbols[id]);
    units_.push_back({.section = section, .is_loaded = section != Section::frames});
    units_.back().include(id, object_piece(id), 0);
  }

  void place_units(Layout& layout, bool is_tight) const {
    for (const Region& region : target_.regions) {
      const auto [start, end] = usable_range(region, target_);
      Arena arena(start, target_, is_tight);
      std::vector<Occupant> occupants;
      for (const Unit& unit : units_) {
        if (&target_.region_of(unit.section) != &region) continue;
        const uint64_t address = arena.place(unit.piece);
        for (const auto& [id, offset] : unit.members) {
          layout.addresses[id] = address + offset;
          if (unit.is_loaded) layout.loaded.push_back(id);
          if (id != layout.zeroed)
            occupants.push_back({layout.symbols[id].name, layout.size_of(id)});
        }
      }
      if (!occupants.empty() && arena.end() > end)
        report_overflow(region, arena.end() - end, occupants);
    }
  }

  const mir::Program& program_;
  const Survey& survey_;
  const Storage& storage_;
  const Target& target_;
  SymbolId scratch_;
  std::vector<Unit> units_;
};

std::vector<uint8_t> encode(const Layout& layout, const Code& code) {
  std::vector<uint8_t> bytes;
  for (const Code::Line& line : code.lines) {
    const mir::Inst& inst = line.inst;
    if (inst.kind == mir::Inst::Kind::label) continue;
    uint16_t value = layout.value_of(inst.operand, code);
    if (line.is_byte) {
      bytes.push_back(value);
      continue;
    }
    const auto opcode = cpu::encode(inst.op, inst.mode);
    if (!opcode)
      throw InternalError(fmt::format("'{}' has a '{}' with no encoding",
                                      layout.symbols[code.symbol].name, cpu::name_of(inst.op)));
    if (inst.mode == mir::Mode::relative)
      value -= layout.addresses.at(code.symbol) + line.offset + line.size();
    bytes.push_back(*opcode);
    if (line.size() > 1) bytes.push_back(value & 0xFF);
    if (line.size() > 2) bytes.push_back(value >> 8);
  }
  return bytes;
}

std::vector<uint8_t> encode(const Layout& layout, const Symbol& object) {
  std::vector<uint8_t> bytes = object.data;
  bytes.resize(object.size);
  for (const Relocation& pointer : object.relocations) {
    if (pointer.apply(layout.addresses.at(pointer.target), bytes)) continue;
    throw InputError(fmt::format("'{}' needs an address in page zero, and '{}'{:+} is not one",
                                 object.name, layout.symbols[pointer.target].name, pointer.addend));
  }
  return bytes;
}

}  // namespace

uint16_t Layout::value_of(const mir::Operand& operand, const Code& within) const {
  uint16_t value = operand.offset;
  if (operand.symbol) value += addresses.at(operand.symbol);
  if (operand.label) value += addresses.at(within.symbol) + within.label_offsets[operand.label];
  if (operand.part == mir::Operand::Part::whole) return value;
  return operand.part == mir::Operand::Part::low ? value & 0xFF : value >> 8;
}

std::vector<uint8_t> Layout::bytes_of(SymbolId id) const {
  return code.contains(id) ? encode(*this, code.at(id)) : encode(*this, symbols[id]);
}

Layout lay_out(mir::Program program, const Target& target) {
  Layout layout;
  const SymbolId scratch = program.symbols.add(
      {.name = "__xcc_scratch", .kind = Symbol::Kind::local, .size = 2, .in_zero_page = true});
  layout.startup = program.symbols.add({.name = "__xcc_start", .kind = Symbol::Kind::function});
  layout.zeroed = program.symbols.add({.name = "__xcc_zeroed"});
  layout.symbols = program.symbols;

  Survey survey(program);
  survey.usage[scratch].is_reached = true;
  const Storage storage = assign_storage(program, survey, target);
  layout.stack_bytes = measure_stack(program, survey, storage, target);
  for (const auto& [id, address] : storage.zero_page) {
    layout.addresses[id] = address;
    if (program.symbols[id].kind == Symbol::Kind::global) layout.loaded.push_back(id);
  }
  for (const SymbolId id : program.symbols.ids()) {
    if (program.symbols[id].name == kExitVector) layout.addresses[id] = target.exit_vector;
  }

  Planner planner(program, survey, storage, target, scratch);
  const std::vector<SymbolId> loaded_in_zero_page = layout.loaded;
  try {
    planner.plan(layout, false);
  } catch (const DoesNotFit&) {
    layout.loaded = loaded_in_zero_page;
    planner.plan(layout, true);
  }
  std::erase_if(layout.loaded, [&](SymbolId id) { return layout.size_of(id) == 0; });
  std::ranges::sort(layout.loaded, {}, [&](SymbolId id) { return layout.addresses.at(id); });
  return layout;
}

}  // namespace xcc::linker
