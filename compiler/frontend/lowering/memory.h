// Reads, writes, copies and clears C objects.
#pragma once

#include "compiler/frontend/lowering/emitter.h"
#include "compiler/frontend/lowering/module_builder.h"

namespace xcc::c {

// Where an object lies: `offset` bytes past a pointer.
struct Place : Part {
  ValueId base;

  Place at(Part part) const { return {part.moved(offset), base}; }
};

class Memory {
 public:
  Memory(ModuleBuilder& module, Emitter& out) : module_(module), out_(out) {}

  ValueId address(Place place) { return out_.advance(place.base, place.offset); }

  // Of a scalar. Initialisation is never a volatile access.
  ValueId load(Place place);
  void store(Place place, ValueId value, bool is_volatile);
  // What a load would give after this value is stored.
  ValueId as_stored(Place place, ValueId value);

  // A volatile side is accessed byte by byte. At most one side is volatile.
  enum class Volatile : uint8_t { neither, source, destination };
  void copy(Place destination, Place source, Volatile side = Volatile::neither);
  // Zeroes the object, but may skip the bytes that `is_set` marks.
  void clear(Place place, const std::vector<bool>& is_set = {});

  // Objects up to this size are copied and cleared without a call.
  static constexpr uint32_t kInlineBytes = 16;

 private:
  ValueId access(ir::Inst inst, Place place, uint32_t offset);
  ValueId read(Place place, uint32_t offset, ir::Type type, bool is_volatile);
  void write(Place place, uint32_t offset, ValueId value, bool is_volatile);
  ValueId load_bits(Place place, ir::Type type, bool is_volatile);
  void store_bits(Place place, ValueId value, bool is_volatile);
  void call(const std::string& routine, std::vector<ValueId> pointers, uint32_t size);

  ModuleBuilder& module_;
  Emitter& out_;
};

}  // namespace xcc::c
