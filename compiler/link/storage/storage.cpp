#include "compiler/link/storage/storage.h"

#include <algorithm>

#include "compiler/link/errors.h"
#include "compiler/link/placement/arena.h"
#include "compiler/link/storage/overlay.h"

namespace xcc::linker {
namespace {

constexpr uint32_t kLargestScalar = 4;

// Frames grow from the bottom of the region, and what is always alive from its top.
class ZeroPage {
 public:
  ZeroPage(const mir::Program& program, const Survey& survey, const Lifetimes& lifetimes,
           const Region& region, BitSet& free)
      : program_(program),
        lifetimes_(lifetimes),
        frames_(program, survey, lifetimes),
        free_(free),
        bottom_(std::max(region.first, 1U)),  // address 0 is the null pointer
        top_(region.last + 1) {
    free_.add(bottom_, top_ - bottom_);
  }

  void reserve(uint32_t first, uint32_t size) {
    for (uint32_t at = std::max(first, bottom_); at < std::min(first + size, top_); ++at) {
      free_.remove(at);
      frames_.reserve(at - bottom_, 1);
    }
  }

  std::optional<uint32_t> place(SymbolId id) {
    if (!lifetimes_.contains(id)) {
      const auto address = take_highest(free_, program_.symbols[id]);
      top_ = std::min(top_, address.value_or(top_));
      return address;
    }
    const auto offset = frames_.place(id, top_ - bottom_);
    if (!offset) return std::nullopt;
    for (uint32_t used = 0; used < frames_.size(); ++used) free_.remove(bottom_ + used);
    return bottom_ + *offset;
  }

  uint32_t unused() const { return top_ - bottom_ - frames_.size(); }

 private:
  const mir::Program& program_;
  const Lifetimes& lifetimes_;
  Overlay frames_;
  BitSet& free_;
  uint32_t bottom_, top_;
};

void place_required(const mir::Program& program, const Region& region,
                    const std::vector<SymbolId>& required, ZeroPage& page, Storage& storage) {
  std::vector<Occupant> occupants;
  uint64_t left_out = 0;
  for (const SymbolId id : required) {
    const Symbol& symbol = program.symbols[id];
    occupants.push_back({symbol.name, symbol.size});
    if (const auto address = page.place(id)) {
      storage.zero_page[id] = *address;
    } else {
      left_out += std::max(symbol.size, 1U);
    }
  }
  if (left_out != 0)
    report_overflow(region, left_out - std::min<uint64_t>(page.unused(), left_out - 1), occupants);
}

void place_frames(const mir::Program& program, Overlay overlay, std::vector<SymbolId> locals,
                  Storage& storage) {
  std::ranges::stable_sort(locals, std::greater{},
                           [&](SymbolId id) { return program.symbols[id].size; });
  for (const SymbolId id : locals) {
    // What finds no room even in the whole address space is left for the layout to report.
    if (const auto offset = overlay.place(id, kAddressSpace)) {
      storage.frames[id] = *offset;
    } else {
      storage.others.push_back(id);
    }
  }
}

bool is_in_zero_page_section(const Symbol& symbol, const Target& target) {
  const auto named = target.named_sections.find(symbol.section);
  return named != target.named_sections.end() && target.regions[named->second].first < kPage;
}

// Whether an object should have page zero, if there is room. Those that the source declares const
// get only what is left, from `cache_constants`.
bool wants_zero_page(const Symbol& symbol, const Usage& usage, const Target& target) {
  if (symbol.assembled || symbol.is_placed() || !suits_zero_page(usage, target)) return false;
  if (symbol.prefers_zero_page) return true;
  // Zeros in page zero take room in the file, which the gain has to pay for.
  const double cost_of_byte = symbol.kind == Symbol::Kind::local ? 0 : 0.5;
  return !symbol.is_declared_const &&
         usage.zero_page_gain > cost_of_byte * std::max(symbol.size, 1U);
}

}  // namespace

bool starts_as_zero(const Symbol& symbol) {
  return symbol.relocations.empty() &&
         std::ranges::all_of(symbol.data, [](uint8_t byte) { return byte == 0; });
}

Section usual_section(const Symbol& symbol) {
  const Assembled::Role role = symbol.assembled.role;
  if (symbol.kind == Symbol::Kind::local) return Section::frames;
  if (symbol.kind == Symbol::Kind::function || role == Assembled::Role::code) return Section::code;
  if (symbol.is_constant || role == Assembled::Role::constants) return Section::constants;
  return starts_as_zero(symbol) ? Section::zeroed : Section::data;
}

void sort_by_source(const SymbolTable& symbols, std::vector<SymbolId>& ids) {
  std::ranges::sort(ids, {}, [&](SymbolId id) {
    return std::tuple(symbols[id].line.file, symbols[id].line.line, id);
  });
}

// Indexing into page zero makes dummy reads there, or with a base below zero in the last page.
bool suits_zero_page(const Usage& usage, const Target& target) {
  return !usage.is_indexed || (!target.touches_io(0, 0xFF) && !target.touches_io(0xFF00, 0xFFFF));
}

std::optional<uint32_t> take_highest(BitSet& free, const Symbol& object) {
  const uint32_t size = std::max(object.size, 1U);
  uint32_t run = 0;
  for (uint32_t address = kPage; address-- > 0;) {
    run = free.contains(address) ? run + 1 : 0;
    if (run < size || address % object.alignment != 0) continue;
    for (uint32_t i = 0; i < size; ++i) free.remove(address + i);
    return address;
  }
  return std::nullopt;
}

Storage assign_storage(const mir::Program& program, const Survey& survey, const Target& target,
                       bool keeps_variables) {
  const Region& region = target.region_of(Section::zero_page);
  const Lifetimes lifetimes = find_lifetimes(program, survey, keeps_variables);
  Storage storage;
  ZeroPage page(program, survey, lifetimes, region, storage.free_zero_page);
  std::vector<SymbolId> required, optional, locals;
  for (const SymbolId id : program.symbols.ids()) {
    const Symbol& symbol = program.symbols[id];
    const Usage& usage = survey.usage[id];
    if (!usage.is_reached || program.functions.contains(id)) continue;
    if (target.is_chr(symbol.section)) {
      storage.chr.push_back(id);
    } else if (const auto address = symbol.fixed_address) {
      page.reserve(*address, std::max(symbol.size, 1U));
      if (*address + std::max(symbol.size, 1U) <= kPage) storage.zero_page[id] = *address;
      storage.others.push_back(id);
    } else if (symbol.is_defined) {
      const bool is_required =
          symbol.in_zero_page || usage.needs_zero_page || is_in_zero_page_section(symbol, target);
      (is_required ? required : optional).push_back(id);
    }
  }
  place_required(program, region, required, page, storage);
  std::ranges::stable_sort(optional, std::greater{}, [&](SymbolId id) {
    const Symbol& symbol = program.symbols[id];
    // Small variables that have a first value stay together, so that the rest can be cleared.
    const bool has_value = symbol.size <= kLargestScalar && !starts_as_zero(symbol);
    return std::tuple(symbol.prefers_zero_page, survey.is_for_size() && has_value,
                      survey.usage[id].zero_page_gain / std::max(symbol.size, 1U));
  });
  for (const SymbolId id : optional) {
    const bool is_wanted = wants_zero_page(program.symbols[id], survey.usage[id], target);
    if (const auto address = is_wanted ? page.place(id) : std::nullopt) {
      storage.zero_page[id] = *address;
    } else {
      (lifetimes.contains(id) ? locals : storage.others).push_back(id);
    }
  }
  place_frames(program, {program, survey, lifetimes}, std::move(locals), storage);
  storage.handlers = plan_saves(program, survey, storage, target.format);
  return storage;
}

}  // namespace xcc::linker
