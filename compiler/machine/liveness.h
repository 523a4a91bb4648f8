// Which registers, flags and local bytes can still be read.
#pragma once

#include <optional>
#include <unordered_map>

#include "compiler/machine/flow.h"
#include "compiler/support/bit_set.h"

namespace xcc::mir {

// As `effects_of`, but a call also reads and writes the registers that its contract says.
Effects effects_in(const Program& program, const Inst& inst);

// Only small locals that nothing but the function's own direct accesses can reach are followed.
// Each of their bytes is a numbered slot.
class Liveness {
 public:
  struct State {
    Registers registers;
    BitSet slots;
  };

  Liveness(const Function& fn, const Program& program, const FlowGraph& graph);

  const std::vector<Location>& slots() const { return slots_; }
  std::optional<size_t> slot_of(SymbolId symbol, int32_t offset) const;
  // The slot that an instruction stores to or modifies.
  std::optional<size_t> slot_written(const Inst& inst) const;

  const State& before(size_t block) const { return before_[block]; }
  State after(size_t block) const;
  // Turns the state after an instruction into the state before it.
  void step_back(const Inst& inst, State& state) const;

  // Calls visit(position, state after it) for each instruction that is reached, last first.
  template <class Visit>
  void for_each_inst(Visit visit) const {
    for (const size_t block : graph_.postorder) {
      State state = after(block);
      for (size_t i = graph_.blocks[block].end; i-- > graph_.blocks[block].begin;) {
        visit(i, state);
        step_back(fn_.code[i], state);
      }
    }
  }

 private:
  void number_slots();
  void use(const Location& location, State& state) const;

  const Function& fn_;
  const Program& program_;
  const FlowGraph& graph_;
  std::vector<Location> slots_;
  std::unordered_map<SymbolId, size_t> first_slot_;
  std::vector<State> before_;
};

}  // namespace xcc::mir
