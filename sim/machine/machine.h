// A 6502 with 64 KB of RAM. What makes it one computer or another is the listener on its bus.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "semantics/cpu/processor.h"
#include "semantics/image/ports.h"

namespace xcc::sim {

inline constexpr uint32_t kMemorySize = 0x10000;

struct Machine {
  std::vector<uint8_t> memory = std::vector<uint8_t>(kMemorySize, kUnsetByte);
  cpu::State<cpu::Native> cpu;
  uint64_t cycles = 0;

  bool irq_line = false;     // interrupts for as long as it is held
  bool nmi_waiting = false;  // until the processor takes it

  uint16_t word_at(uint16_t address) const {
    return cpu::Native::join(memory[address], memory[static_cast<uint16_t>(address + 1)]);
  }
};

// What happened on the bus in one cycle.
struct Access {
  uint16_t address = 0;
  uint8_t value = 0;
  bool is_write = false;
  bool is_dummy = false;
};

// The listener is called at the end of every cycle. It is inlined, so one that does nothing is
// free.
template <std::invocable<Access> Listener>
class RamBus {
 public:
  RamBus(Machine& machine, Listener listener) : machine_(machine), listener_(listener) {}

  uint8_t read_opcode(uint16_t address) { return read(address); }
  uint8_t read(uint16_t address) { return cycle({address, machine_.memory[address]}); }
  void dummy_read(uint16_t address) { cycle({address, machine_.memory[address], false, true}); }
  void write(uint16_t address, uint8_t value) { cycle({address, value, true}); }
  void dummy_write(uint16_t address, uint8_t value) { cycle({address, value, true, true}); }

  static bool decide(bool bit) { return bit; }
  bool wants_interrupt(bool irq_is_masked) const {
    return machine_.nmi_waiting || (machine_.irq_line && !irq_is_masked);
  }
  bool take_nmi() { return std::exchange(machine_.nmi_waiting, false); }

 private:
  [[gnu::always_inline]] uint8_t cycle(Access access) {
    if (access.is_write) machine_.memory[access.address] = access.value;
    ++machine_.cycles;
    listener_(access);
    return access.value;
  }

  Machine& machine_;
  Listener listener_;
};

}  // namespace xcc::sim
