#include "compiler/link/storage/caching.h"

#include <algorithm>

#include "compiler/link/linker.h"

namespace xcc::linker {
namespace {

// The cycles that a read is thought to save: it crosses no page, or it waits for no slow memory.
constexpr double kGainOfRead = 0.25;

// Recursion keeps its variables on stacks in memory.
bool has_stack_or_heap(const mir::Program& program, const Survey& survey) {
  for (const SymbolId id : program.symbols.ids()) {
    if (survey.usage[id].is_reached && program.symbols[id].name == "__heap") return true;
  }
  return std::ranges::any_of(survey.nodes, [](const Node& node) { return node.fn->is_recursive; });
}

ConstCaching mode_of(const mir::Program& program, const Survey& survey, const Options& options) {
  if (options.level < Level::O3 || options.is_local) return ConstCaching::off;
  if (options.const_caching) return *options.const_caching;
  if (has_stack_or_heap(program, survey)) return ConstCaching::off;
  return options.is_for_size() ? ConstCaching::automatic : ConstCaching::on;
}

// The most profitable first. An object that is volatile is never constant.
std::vector<SymbolId> eligible_objects(const mir::Program& program, const Survey& survey,
                                       const Storage& storage) {
  std::vector<SymbolId> objects;
  std::ranges::copy_if(storage.others, std::back_inserter(objects), [&](SymbolId id) {
    const Symbol& symbol = program.symbols[id];
    return symbol.is_declared_const && symbol.is_constant && !symbol.is_placed() &&
           !survey.usage[id].is_named_by_assembly;
  });
  std::ranges::stable_sort(objects, std::greater{}, [&](SymbolId id) {
    return survey.usage[id].zero_page_gain + kGainOfRead * survey.usage[id].reads;
  });
  return objects;
}

struct Cacher {
  const mir::Program& program;
  const Survey& survey;
  const Storage& uncached;
  const Target& target;
  const Plan& plan;

  Storage with_cached(const std::vector<SymbolId>& objects, uint64_t spare_ram) const {
    Storage storage = uncached;
    for (const SymbolId id : objects) {
      const Symbol& object = program.symbols[id];
      const uint64_t room = uint64_t{object.size} + 2 * uint64_t{object.alignment - 1};
      const auto address = suits_zero_page(survey.usage[id], target)
                               ? take_highest(storage.free_zero_page, object)
                               : std::nullopt;
      if (address) {
        storage.zero_page[id] = *address;
      } else if (room <= spare_ram) {
        spare_ram -= room;
        storage.cached_in_ram.push_back(id);
      } else {
        continue;
      }
      storage.cached.insert(id);
    }
    std::erase_if(storage.others, [&](SymbolId id) { return storage.cached.contains(id); });
    return storage;
  }

  // The code that copies them may find no room.
  std::optional<Layout> try_caching(const std::vector<SymbolId>& objects,
                                    uint64_t spare_ram) const {
    try {
      return plan(with_cached(objects, spare_ram));
    } catch (const DoesNotFit&) {
      return std::nullopt;
    }
  }

  Layout cache_all(const std::vector<SymbolId>& objects) const {
    if (target.region_of(Section::constants).is_slow && !target.region_of(Section::data).is_slow) {
      if (auto layout = try_caching(objects, plan(uncached).spare_data_bytes)) return *layout;
    }
    std::optional<Layout> layout = try_caching(objects, 0);
    return layout ? std::move(*layout) : plan(uncached);
  }

  // Those that shorten the code come first, and pay for the copying. RAM shortens nothing.
  Layout cache_for_free(std::vector<SymbolId> objects) const {
    Layout plain = plan(uncached);
    const auto rest = std::ranges::stable_partition(
        objects, [&](SymbolId id) { return survey.usage[id].zero_page_savings > 0; });
    for (const auto end : {rest.end(), rest.begin()}) {
      std::optional<Layout> layout = try_caching({objects.begin(), end}, 0);
      if (layout && layout->stored_bytes(target.format) <= plain.stored_bytes(target.format))
        return std::move(*layout);
    }
    return plain;
  }
};

}  // namespace

Layout cache_constants(const mir::Program& program, const Survey& survey, const Storage& storage,
                       const Target& target, const Options& options, const Plan& plan) {
  const ConstCaching mode = mode_of(program, survey, options);
  const std::vector<SymbolId> objects = eligible_objects(program, survey, storage);
  if (mode == ConstCaching::off || objects.empty()) return plan(storage);
  const Cacher cacher{program, survey, storage, target, plan};
  return mode == ConstCaching::on ? cacher.cache_all(objects) : cacher.cache_for_free(objects);
}

}  // namespace xcc::linker
