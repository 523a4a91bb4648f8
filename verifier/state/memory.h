// One side's memory in a segment: what it has done to the contents that both sides start with.
#pragma once

#include <vector>

#include "verifier/state/world.h"

namespace xcc::verifier {

// The memory that a call may touch.
struct Footprint {
  enum class Reach : uint8_t { none, partly, wholly };

  std::vector<SymbolId> objects;  // sorted
  bool unknown_pointers = false;  // so every exposed object, and absolute addresses
  bool absolute = false;          // addresses that hold no object
  bool exposed_object = false;    // one of `objects` is exposed
  bool all_globals = false;
  // For machine code: the frames of other functions, and this one if the call `reenters`.
  const std::vector<SymbolId>* own_frame = nullptr;
  bool reenters = false;
  bool is_scratch = false;  // it covers what only the target has, and nothing else

  Reach reach(const World& world, View view) const;
  // Returns whether it grew.
  bool merge(const Footprint& other);

  static const Footprint& everything();
};

class Memory {
 public:
  struct Write {
    Place place;
    Cell cell;
    const Footprint* call = nullptr;  // if set, this is all that a call may have written
    uint32_t generation = 0;
  };

  Cell read(World& world, const Place& place) const;
  void write(const Place& place, Cell cell) { log_.push_back({place, cell}); }
  void overwrite(const Footprint& footprint, uint32_t generation) {
    log_.push_back({.call = &footprint, .generation = generation});
  }

  Term load(World& world, ir::Type type, Term pointer) const;
  void store(World& world, ir::Type type, Term pointer, Term value);

  const std::vector<Write>& log() const { return log_; }

 private:
  std::vector<Write> log_;
};

Cell cell_of(World& world, ir::Type type, Term value, unsigned byte);
Term value_of(World& world, ir::Type type, std::span<const Cell> cells);

}  // namespace xcc::verifier
