#include "verifier/runtime/routine_state.h"

#include <algorithm>
#include <ranges>

#include "semantics/cpu/operations.h"
#include "semantics/mir/effects.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {
namespace {

using cpu::Mode;
using cpu::Op;
using mir::Location;
using mir::Register;
using Domain = cpu::Over<Terms>;
using Processor = cpu::Registers<Domain>;

template <class Visit>
void for_each_register(Processor& processor, Visit visit) {
  visit(Location{Register::a}, processor.a, 8);
  visit(Location{Register::x}, processor.x, 8);
  visit(Location{Register::y}, processor.y, 8);
  visit(Location{Register::c}, processor.c, 1);
  visit(Location{Register::z}, processor.z, 1);
  visit(Location{Register::n}, processor.n, 1);
  visit(Location{Register::v}, processor.v, 1);
  visit(kStackPointerCell, processor.s, 8);
  visit(kDecimalCell, processor.d, 1);
  visit(kInterruptCell, processor.i, 1);
}

Processor processor_of(Terms& terms, const RoutineState& state) {
  Processor processor;
  for_each_register(processor,
                    [&](Location cell, auto& slot, unsigned) { slot = {&terms, state.at(cell)}; });
  return processor;
}

}  // namespace

Term RoutineState::at(const Location& location) const {
  const auto found = cells.find(location);
  if (found == cells.end()) throw Failure{"a byte lies outside its symbol"};
  return found->second;
}

std::vector<Term> RoutineState::at(const std::vector<Location>& locations) const {
  std::vector<Term> values;
  values.reserve(locations.size());
  for (const Location& location : locations) values.push_back(at(location));
  return values;
}

class RoutineMachine::Step {
 public:
  Step(const RoutineMachine& machine, RoutineState& state, const mir::Inst& inst)
      : machine_(machine),
        terms_(machine.terms_),
        state_(state),
        inst_(inst),
        processor_(processor_of(terms_, state)),
        is_inside_(terms_.truth(true)) {}

  Term run() {
    if (inst_.mode == Mode::implied) {
      run_implied();
    } else if (inst_.mode == Mode::immediate) {
      const unsigned low = inst_.operand.part == mir::Operand::Part::high ? 8 : 0;
      processor_.read(inst_.op, byte(terms_.extract(machine_.address_of(inst_.operand), low, 8)));
    } else if (inst_.operand.symbol && machine_.symbols_[inst_.operand.symbol].is_constant) {
      read_squares(machine_.symbols_[inst_.operand.symbol]);
    } else if (inst_.operand.symbol) {
      access_local();
    } else if (inst_.mode == Mode::absolute && kind() == cpu::Kind::write) {
      const bool is_first =
          state_.outside.emplace(inst_.operand.offset, processor_.written(inst_.op).value).second;
      if (!is_first) throw Failure{"a plain address is written twice"};
    } else {
      throw Failure{"a plain address can only be written, with no index"};
    }
    for_each_register(processor_, [&](Location cell, const auto& slot, unsigned) {
      state_.cells[cell] = slot.value;
    });
    return is_inside_;
  }

 private:
  Domain::Byte byte(Term value) const { return {&terms_, value}; }
  cpu::Kind kind() const { return cpu::kind_of(inst_.op, inst_.mode); }

  void run_implied() {
    const Op op = inst_.op;
    if (op == Op::pha || op == Op::php) {
      state_.pushed.push_back(processor_.written(op).value);
    } else if ((op == Op::pla || op == Op::plp) && !state_.pushed.empty()) {
      processor_.read(op, byte(state_.pushed.back()));
      state_.pushed.pop_back();
    } else if (kind() == cpu::Kind::implied && op != Op::tsx &&
               (op != Op::txs || state_.pushed.empty())) {
      processor_.implied(op);
    } else {
      throw Failure{"the stack is not used in pairs of push and pull"};
    }
  }

  Term index() const {
    if (inst_.mode == Mode::absolute) return terms_.constant(8, 0);
    if (inst_.mode == Mode::absolute_x) return processor_.x.value;
    if (inst_.mode == Mode::absolute_y) return processor_.y.value;
    throw Failure{"a routine may use only the absolute modes"};
  }

  // The bytes that the operand can be, each with the condition that it is.
  std::vector<std::pair<Location, Term>> candidates() const {
    const Symbol& symbol = machine_.symbols_[inst_.operand.symbol];
    if (symbol.kind != Symbol::Kind::local) throw Failure{"a routine may touch only locals"};
    std::vector<std::pair<Location, Term>> found;
    for (int32_t offset = 0; std::cmp_less(offset, symbol.size); ++offset) {
      const int32_t distance = offset - inst_.operand.offset;
      if (distance < 0 || distance > UINT8_MAX) continue;
      found.emplace_back(Location{.symbol = inst_.operand.symbol, .offset = offset},
                         terms_.equal(index(), terms_.constant(8, distance)));
    }
    return found;
  }

  void access_local() {
    const auto bytes = candidates();
    Term operand = terms_.constant(8, 0);
    is_inside_ = terms_.truth(false);
    for (const auto& [cell, is_meant] : bytes) {
      operand = terms_.select(is_meant, state_.at(cell), operand);
      is_inside_ = terms_.either(is_inside_, is_meant);
    }
    if (kind() == cpu::Kind::read) return processor_.read(inst_.op, byte(operand));
    const Domain::Byte stored = kind() == cpu::Kind::write
                                    ? processor_.written(inst_.op)
                                    : processor_.modify(inst_.op, byte(operand));
    for (const auto& [cell, is_meant] : bytes)
      state_.cells[cell] = terms_.select(is_meant, stored.value, state_.at(cell));
  }

  // The only constants are tables whose entry n is one byte of (n - 1)^2 / 4.
  void read_squares(const Symbol& table) {
    const auto entry = [&](Term position, unsigned low_bit) {
      const Term root = terms_.apply(Primitive::sub, position, terms_.constant(32, 1));
      return terms_.extract(terms_.apply(Primitive::mul, root, root), 2 + low_bit, 8);
    };
    const int32_t first = inst_.operand.offset;
    const bool is_inside = first >= 0 && std::cmp_less(first + UINT8_MAX, table.size) &&
                           table.data.size() == table.size;
    if (kind() != cpu::Kind::read || !is_inside || table.kind != Symbol::Kind::global ||
        !table.relocations.empty())
      throw Failure{"a table may only be read, inside its bounds"};
    for (const unsigned low_bit : {0, 8}) {
      const auto is_right = [&](uint32_t position) {
        return terms_.known(entry(terms_.constant(32, position), low_bit)) == table.data[position];
      };
      if (!std::ranges::all_of(std::views::iota(0U, table.size), is_right)) continue;
      const Term position =
          terms_.apply(Primitive::add, resize(terms_, index(), 32), terms_.constant(32, first));
      return processor_.read(inst_.op, byte(entry(position, low_bit)));
    }
    throw Failure{"a table does not hold quarter squares"};
  }

  const RoutineMachine& machine_;
  Terms& terms_;
  RoutineState& state_;
  const mir::Inst& inst_;
  Processor processor_;
  Term is_inside_;
};

RoutineState RoutineMachine::initial_state() {
  RoutineState state;
  Processor processor;
  for_each_register(processor, [&](Location cell, const auto&, unsigned width) {
    state.cells[cell] = terms_.variable(width, variable_count_++);
  });
  state.cells[kDecimalCell] = terms_.truth(false);
  for (const SymbolId id : symbols_.ids()) {
    if (symbols_[id].is_constant) continue;
    for (int32_t offset = 0; std::cmp_less(offset, symbols_[id].size); ++offset)
      state.cells[{.symbol = id, .offset = offset}] = terms_.variable(8, variable_count_++);
  }
  return state;
}

void RoutineMachine::forget(RoutineState& state, const Location& cell) {
  state.cells[cell] = terms_.variable(terms_.width(state.at(cell)), variable_count_++);
}

Term RoutineMachine::address_of(const mir::Operand& operand) const {
  const Term offset = terms_.constant(16, operand.offset);
  if (!operand.symbol) return offset;
  return terms_.apply(Primitive::add, terms_.variable(16, operand.symbol.index), offset);
}

Term RoutineMachine::word_at(const RoutineState& state, const mir::Operand& operand) const {
  if (!operand.symbol) throw Failure{"a vector must be a symbol"};
  return terms_.concat(state.at({.symbol = operand.symbol, .offset = operand.offset}),
                       state.at({.symbol = operand.symbol, .offset = operand.offset + 1}));
}

Term RoutineMachine::is_taken(const RoutineState& state, Op branch) const {
  return processor_of(terms_, state).is_taken(branch).value;
}

Term RoutineMachine::execute(RoutineState& state, const mir::Inst& inst) const {
  if (inst.operand.label || !mir::has_mode(inst.op, inst.mode))
    throw Failure{"an instruction has an operand that it cannot take"};
  return Step(*this, state, inst).run();
}

}  // namespace xcc::verifier
