// Where a pointer lies in its object, as a sum whose parts show the size of the elements.
#pragma once

#include <optional>
#include <vector>

#include "compiler/analysis/ranges.h"
#include "compiler/analysis/sum.h"

namespace xcc {

struct Offset {
  struct Part {
    ir::ValueId value;
    int scale = 1;
    unsigned limit = 0;  // on the value's magnitude, if a multiplication sets one
  };
  ir::ValueId root;  // the pointer that it counts from; of an address, from the object's start
  int start = 0;
  std::vector<Part> parts;

  // What all scales are multiples of; 0 if there are none.
  unsigned step() const;
  // The parts, with their scales divided.
  std::vector<Term> terms(unsigned divisor) const;
};

Offset offset_of(const ir::Function& fn, ir::ValueId pointer, uint64_t further = 0);

// The offsets start + step * k, for any k.
struct Spacing {
  int64_t start = 0;
  uint64_t step = 0;
  bool operator==(const Spacing&) const = default;
};

Spacing join(Spacing a, Spacing b);
// Where an offset can lie, given where its root can.
Spacing advanced(Spacing root, const Offset& offset);

// Rounds down, where C++ rounds towards zero.
constexpr int64_t floor_quotient(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }
constexpr int64_t floor_remainder(int64_t a, int64_t b) { return a - floor_quotient(a, b) * b; }

// Bounds on values and offsets. The function's ranges are worked out only if one needs them.
class Bounds {
 public:
  Bounds(const ir::Function& fn, const SymbolTable& symbols) : fn_(fn), symbols_(symbols) {}
  Bounds(const Bounds&) = delete;
  Bounds& operator=(const Bounds&) = delete;

  enum class Need : uint8_t {
    rough,   // a byte may be taken to have any value
    sharp,   // anywhere in the block
    at_end,  // after the block's own accesses
  };

  Range of(ir::ValueId value, ir::BlockId block, Need need = Need::sharp);
  // Of the sum as a whole number, which does not wrap.
  Interval of(const Offset& offset, ir::BlockId block, Need need);

  // Null if no answer has needed them.
  const Ranges* ranges() const { return ranges_ ? &*ranges_ : nullptr; }

 private:
  const ir::Function& fn_;
  const SymbolTable& symbols_;
  std::optional<ir::Cfg> cfg_;
  std::optional<Ranges> ranges_;
};

}  // namespace xcc
