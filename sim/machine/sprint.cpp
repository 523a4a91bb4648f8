// This is the same processor as everywhere else. It is fast because each opcode gets a copy in
// which the operation and the mode are constants, and because the state is local, so that the host
// can keep it in registers.
#include "sim/machine/sprint.h"

#include "semantics/cpu/matrix.h"

namespace xcc::sim {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

struct QuietBus {
  uint8_t* memory;
  const uint8_t* marks;
  uint64_t cycles, limit;
  uint32_t watched = kNone;  // the address of a watched write

  uint8_t read_opcode(uint16_t address) { return read(address); }
  uint8_t read(uint16_t address) {
    ++cycles;
    return memory[address];
  }
  void write(uint16_t address, uint8_t value) {
    ++cycles;
    memory[address] = value;
    if ((marks[address] & kWatchedWrite) != 0) [[unlikely]] {
      watched = address;
      limit = 0;
    }
  }
  void dummy_read(uint16_t /*address*/) { ++cycles; }
  void dummy_write(uint16_t /*address*/, uint8_t /*value*/) { ++cycles; }

  static bool decide(bool bit) { return bit; }
  static bool wants_interrupt(bool /*irq_is_masked*/) { return false; }
  static bool take_nmi() { return false; }
};

using State = cpu::State<cpu::Native>;

template <size_t Code>
[[gnu::flatten]] inline void execute(State& state, QuietBus& bus) {
  constexpr cpu::Opcode kOpcode = cpu::kOpcodes[Code];
  if constexpr (!kOpcode.is_documented || kOpcode.op == cpu::Op::brk) {
    bus.limit = 0;
  } else {
    bus.read_opcode(state.pc++);
    cpu::Processor<cpu::Native, QuietBus>(state, bus).execute<kOpcode.kind>(kOpcode);
  }
}

// The host's compiler makes a jump table of this.
template <size_t... Codes>
void dispatch(State& state, QuietBus& bus, std::index_sequence<Codes...> /*codes*/) {
  const uint8_t code = bus.memory[state.pc];
  std::ignore = ((code == Codes && (execute<Codes>(state, bus), true)) || ...);
}

}  // namespace

[[gnu::flatten]] std::optional<WatchedWrite> sprint(Machine& machine,
                                                    std::span<const uint8_t> marks,
                                                    uint64_t limit) {
  QuietBus bus{machine.memory.data(), marks.data(), machine.cycles, limit};
  State state = machine.cpu;
  uint16_t instruction = 0;
  while (bus.cycles < bus.limit && (marks[state.pc] & (kTrapped | kObserved)) == 0) {
    instruction = state.pc;
    dispatch(state, bus, std::make_index_sequence<cpu::kOpcodes.size()>());
  }
  machine.cpu = state;
  machine.cycles = bus.cycles;
  if (bus.watched == kNone) return std::nullopt;
  return WatchedWrite{instruction,
                      {static_cast<uint16_t>(bus.watched), bus.memory[bus.watched], true}};
}

}  // namespace xcc::sim
