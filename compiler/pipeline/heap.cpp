#include "compiler/pipeline/heap.h"

#include <algorithm>

namespace xcc {

// As runtime/libc/stdlib/heap.c names them.
constexpr std::string_view kHeap = "__heap", kHeapSize = "__heap_size";

// Moving things can change their padding, and the code that clears and measures the heap.
constexpr uint32_t kMargin = 512;

bool has_heap(const ir::Module& module) {
  return std::ranges::count(module.symbols, kHeap, &Symbol::name) != 0 &&
         std::ranges::count(module.symbols, kHeapSize, &Symbol::name) != 0;
}

void grow_heap(ir::Module& module, const Image& trial, const Target& target) {
  const Region& region = target.region_of(Section::zeroed);
  uint32_t end = region.first;
  for (const Placement& placement : trial.placements) {
    if (placement.address <= region.last) end = std::max(end, placement.address + placement.size);
  }
  if (end + kMargin > region.last) return;
  uint32_t& size = std::ranges::find(module.symbols, kHeap, &Symbol::name)->size;
  size += region.last - end - kMargin;
  std::ranges::find(module.symbols, kHeapSize, &Symbol::name)->data = {
      static_cast<uint8_t>(size), static_cast<uint8_t>(size >> 8)};
}

}  // namespace xcc
