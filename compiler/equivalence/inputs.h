// All that a run of one function depends on.
#pragma once

#include <random>

#include "compiler/equivalence/rivals.h"

namespace xcc::equivalence {

struct Input {
  enum class Kind : uint8_t {
    argument,       // by position
    memory,         // a byte: its address and, above that, the number of calls so far
    volatile_read,  // a byte, by the number of its event
    result,         // of a call, by the number of its event
  };
  Kind kind = Kind::argument;
  uint32_t number = 0;
  auto operator<=>(const Input&) const = default;
};

class Inputs {
 public:
  // What is not in `values` is zero.
  Inputs() = default;
  // What is not in `values` is drawn at random, often small or near a constant of the code.
  Inputs(const Rivals& rivals, unsigned seed);

  // Settles a value for good, as are the bytes of one that lies in memory.
  uint64_t get(Input input, ir::Type type);

  std::map<Input, uint64_t> values;

 private:
  uint64_t draw(ir::Type type);

  std::optional<std::mt19937_64> random_;
  std::vector<uint64_t> constants_;
  unsigned tenths_small_ = 0;
};

// Where objects lie in a run, and who can see them.
class Layout {
 public:
  enum class Role : uint8_t {
    open,   // external, or no object at all: any call may read and write it
    state,  // a static variable of both sides, which holds anything at first
    fixed,  // a constant, or a static variable of one side, which starts with its initial data
    local,
  };

  explicit Layout(const Rivals& rivals);

  bool fits() const { return end_ < 0xFFFF; }
  uint32_t begin() const { return begin_; }
  uint32_t end() const { return end_; }
  uint16_t base(SymbolId object) const { return bases_[object]; }
  uint32_t size(SymbolId object) const;
  SymbolId object_at(uint16_t address) const;
  Role role(SymbolId object) const;
  // The cell, as in meaning.h, with which a byte of a fixed object starts.
  uint64_t initial_cell(SymbolId object, uint32_t offset) const;

  static constexpr uint64_t tag_of(SymbolId object) { return object.index + 1; }
  static constexpr SymbolId object_of(uint64_t tag) {
    return tag == 0 ? SymbolId{} : SymbolId(tag - 1);
  }

 private:
  const Rivals& rivals_;
  IdVector<SymbolId, uint32_t> bases_;
  uint32_t begin_ = 0, end_ = 0;
};

// What uninitialised locals hold in a run.
inline constexpr Both<uint8_t> kUninitialised{0x00, 0xA5};

}  // namespace xcc::equivalence
