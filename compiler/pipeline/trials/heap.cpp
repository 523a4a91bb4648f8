#include "compiler/pipeline/trials/heap.h"

#include <algorithm>
#include <utility>

#include "compiler/frontend/source/limits.h"

namespace xcc {

// As runtime/libc/stdlib/heap.c names them.
constexpr std::string_view kHeap = "__heap", kHeapSize = "__heap_size";

// Moving things can change their padding, and the code that clears and measures the heap.
constexpr uint32_t kMargin = 512, kMarginWithoutCode = 16;

static void resize_heap(ir::Module& module, uint32_t size) {
  std::ranges::find(module.symbols, kHeap, &Symbol::name)->size = size;
  std::ranges::find(module.symbols, kHeapSize, &Symbol::name)->data = {
      static_cast<uint8_t>(size), static_cast<uint8_t>(size >> 8)};
}

bool has_heap(const ir::Module& module) {
  return std::ranges::count(module.symbols, kHeap, &Symbol::name) != 0 &&
         std::ranges::count(module.symbols, kHeapSize, &Symbol::name) != 0;
}

void shrink_heap(ir::Module& module, const Target& target) {
  const uint32_t size = std::ranges::find(module.symbols, kHeap, &Symbol::name)->size;
  resize_heap(module, std::min(size, std::max(target.region_of(Section::zeroed).size() / 8,
                                              kMarginWithoutCode)));
}

// Objects with fixed addresses cut the region into rooms. What is placed can stay in its room, or
// move to an empty one.
void grow_heap(ir::Module& module, const Image& trial, const Target& target) {
  const Region& region = target.region_of(Section::zeroed);
  const auto heap = std::ranges::find(trial.placements, kHeap, &Placement::name);
  if (heap == trial.placements.end()) return;
  int64_t end = region.first, growth = 0, movable = 0;
  bool is_heaps_room = false;
  const auto close_room = [&](int64_t limit) {
    growth = std::max(growth, limit - end - (std::exchange(is_heaps_room, false) ? 0 : movable));
  };
  for (const Placement& placement : trial.placements) {
    if (region.contains(placement.address) && !placement.is_fixed &&
        placement.kind != Symbol::Kind::function)
      movable += placement.size;
  }
  for (const Placement& placement : trial.placements) {
    if (!region.contains(placement.address) || target.is_chr(placement.section)) continue;
    if (placement.is_fixed) close_room(placement.address);
    is_heaps_room |= &placement == &*heap;
    end = std::max<int64_t>(end, placement.address + placement.size);
  }
  close_room(region.last);
  growth -= &region == &target.region_of(Section::code) ? kMargin : kMarginWithoutCode;
  if (growth > 0) resize_heap(module, std::min<int64_t>(heap->size + growth, c::kMaxObjectSize));
}

}  // namespace xcc
