// All that a run of one function depends on.
#pragma once

#include <random>

#include "compiler/equivalence/pairing/rivals.h"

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

}  // namespace xcc::equivalence
