// This is the same processor as everywhere else. It is fast because each opcode gets a copy in
// which the operation and the mode are constants, and because the state is local, so that the host
// can keep it in registers.
#include "sim/machine/sprint.h"

#include "semantics/cpu/matrix.h"

namespace xcc::sim {
namespace {

using cpu::Op;

// It takes numbers, since an Access would be built in memory on the fast way too.
template <bool IsWrite, bool IsDummy>
[[gnu::cold, gnu::noinline]] bool report(Machine& machine, const Course& course, uint16_t address,
                                         uint64_t cycles, uint16_t instruction) {
  machine.cycles = cycles;
  return course.notice({address, machine.memory[address], IsWrite, IsDummy}, instruction);
}

// Only a careful sprint does what a course may leave out.
template <bool IsCareful>
class Sprinter {
 public:
  Sprinter(Machine& machine, const Course& course) : machine_(machine), course_(course) {}

  std::optional<Executed> run() {
    const uint64_t start = cycles_;
    while (cycles_ < limit_ && (marks_[state_.pc] & (kTrapped | kObserved)) == 0) {
      const uint64_t before = cycles_;
      dispatch(std::make_index_sequence<cpu::kOpcodes.size()>());
      if (IsCareful && cycles_by_address_ != nullptr)
        cycles_by_address_[latest_.address] += cycles_ - before;
    }
    machine_.cpu = state_;
    machine_.cycles = cycles_;
    return cycles_ != start ? std::optional(latest_) : std::nullopt;
  }

  // It is its processor's bus.
  uint8_t read_opcode(uint16_t address) { return read(address); }
  uint8_t read(uint16_t address) {
    const uint8_t value = memory_[address];
    end_cycle<false, false>(address);
    return value;
  }
  void write(uint16_t address, uint8_t value) {
    memory_[address] = value;
    end_cycle<true, false>(address);
  }
  void dummy_read(uint16_t address) { end_cycle<false, true>(address); }
  void dummy_write(uint16_t address, uint8_t value) {
    if (IsCareful) memory_[address] = value;  // only a read with an effect makes it a change
    end_cycle<true, true>(address);
  }
  static bool decide(bool bit) { return bit; }
  static bool wants_interrupt(bool /*irq_is_masked*/) { return false; }
  static bool take_nmi() { return false; }

 private:
  template <bool IsWrite, bool IsDummy>
  void end_cycle(uint16_t address) {
    ++cycles_;
    if constexpr (IsWrite || IsCareful) {
      if ((marks_[address] & (IsWrite ? kNoticedWrite : kNoticedRead)) != 0 &&
          report<IsWrite, IsDummy>(machine_, course_, address, cycles_, latest_.address))
        limit_ = 0;
    }
  }

  template <size_t Code>
  [[gnu::flatten]] void execute() {
    constexpr cpu::Opcode kOpcode = cpu::kOpcodes[Code];
    if constexpr (needs_a_step(kOpcode)) {
      limit_ = 0;
    } else {
      latest_ = {state_.pc, kOpcode.op};
      read_opcode(state_.pc++);
      cpu::Processor<cpu::Native, Sprinter>(state_, *this).template execute<kOpcode.kind>(kOpcode);
      if constexpr (IsCareful &&
                    cpu::is_one_of(kOpcode.op, {Op::jmp, Op::jsr, Op::rts, Op::pla, Op::txs})) {
        if (course_.stops_after_jumps) limit_ = 0;
      }
    }
  }

  // The host's compiler makes a jump table of this.
  template <size_t... Codes>
  void dispatch(std::index_sequence<Codes...> /*codes*/) {
    const uint8_t code = memory_[state_.pc];
    std::ignore = ((code == Codes && (execute<Codes>(), true)) || ...);
  }

  Machine& machine_;
  const Course& course_;
  uint8_t* memory_ = machine_.memory.data();
  const uint8_t* marks_ = course_.marks.data();
  uint64_t* cycles_by_address_ = course_.cycles_by_address;
  uint64_t cycles_ = machine_.cycles, limit_ = course_.limit;
  cpu::State<cpu::Native> state_ = machine_.cpu;
  Executed latest_;
};

template <bool IsCareful>
[[gnu::flatten, gnu::noinline]] std::optional<Executed> run(Machine& machine,
                                                            const Course& course) {
  return Sprinter<IsCareful>(machine, course).run();
}

}  // namespace

std::optional<Executed> sprint(Machine& machine, const Course& course) {
  return course.notices_reads || course.stops_after_jumps || course.cycles_by_address != nullptr
             ? run<true>(machine, course)
             : run<false>(machine, course);
}

}  // namespace xcc::sim
