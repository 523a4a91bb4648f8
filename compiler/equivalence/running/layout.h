// Where objects lie in a run, and who can see them.
#pragma once

#include "compiler/equivalence/pairing/rivals.h"

namespace xcc::equivalence {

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
