#include "compiler/link/storage.h"

#include <algorithm>

#include "compiler/link/overflow.h"
#include "compiler/link/overlay.h"

namespace xcc::linker {
namespace {

constexpr uint32_t kAddressSpace = 0x10000;

// Frames grow from the bottom of the region, and what is always alive from its top.
class ZeroPage {
 public:
  ZeroPage(const mir::Program& program, const Survey& survey, const Lifetimes& lifetimes,
           const Region& region)
      : program_(program),
        lifetimes_(lifetimes),
        frames_(program, survey, lifetimes),
        bottom_(std::max(region.first, 1U)),  // address 0 is the null pointer
        top_(region.last + 1) {}

  std::optional<uint32_t> place(SymbolId id) {
    if (lifetimes_.contains(id)) {
      const auto offset = frames_.place(id, top_ - bottom_);
      return offset ? std::optional(bottom_ + *offset) : std::nullopt;
    }
    const Symbol& symbol = program_.symbols[id];
    uint32_t size = std::max(symbol.size, 1U);
    if (size <= top_) size += (top_ - size) % symbol.alignment;
    return size <= unused() ? std::optional(top_ -= size) : std::nullopt;
  }

  uint32_t unused() const { return top_ - bottom_ - frames_.size(); }

 private:
  const mir::Program& program_;
  const Lifetimes& lifetimes_;
  Overlay frames_;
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

}  // namespace

Storage assign_storage(const mir::Program& program, const Survey& survey, const Target& target) {
  std::vector<SymbolId> required, optional, locals;
  for (const SymbolId id : program.symbols.ids()) {
    const Symbol& symbol = program.symbols[id];
    const Usage& usage = survey.usage[id];
    if (!usage.is_reached || !symbol.is_defined || program.functions.contains(id)) continue;
    (symbol.in_zero_page || usage.needs_zero_page ? required : optional).push_back(id);
  }
  const auto gain = [&](SymbolId id) {
    return survey.usage[id].zero_page_gain / std::max(program.symbols[id].size, 1U);
  };
  std::ranges::stable_sort(optional, std::greater{}, gain);

  const Region& region = target.region_of(Section::zero_page);
  const Lifetimes lifetimes = find_lifetimes(program, survey);
  ZeroPage page(program, survey, lifetimes, region);
  Storage storage;
  place_required(program, region, required, page, storage);
  // Indexing into page zero makes dummy reads there, or with a base below zero in the last page.
  const bool can_index = !target.touches_io(0, 0xFF) && !target.touches_io(0xFF00, 0xFFFF);
  for (const SymbolId id : optional) {
    // Zeros in page zero are loaded from the file, which the gain has to pay for.
    const double cost = program.symbols[id].kind == Symbol::Kind::local ? 0 : 0.5;
    const bool is_wanted = gain(id) > cost && !program.symbols[id].assembled &&
                           (can_index || !survey.usage[id].is_indexed);
    if (const auto address = is_wanted ? page.place(id) : std::nullopt) {
      storage.zero_page[id] = *address;
    } else {
      (lifetimes.contains(id) ? locals : storage.others).push_back(id);
    }
  }
  place_frames(program, {program, survey, lifetimes}, std::move(locals), storage);
  return storage;
}

}  // namespace xcc::linker
