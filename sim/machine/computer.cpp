#include "sim/machine/computer.h"

#include <fmt/core.h>

#include <algorithm>

namespace xcc::sim {

using cpu::Native;

static constexpr uint16_t kStackPage = 0x0100;

void Computer::load(const Segment& segment) {
  std::ranges::copy(segment.bytes, machine_.memory.begin() + segment.address);
}

bool Computer::is_unset(uint16_t address, unsigned size) const {
  for (; size > 0; --size) {
    if (machine_.memory[address++] != kUnsetByte) return false;
  }
  return true;
}

void Computer::call(uint16_t routine, uint16_t return_to) {
  uint8_t& s = machine_.cpu.registers.s;
  machine_.memory[kStackPage + s--] = Native::high(return_to - 1);
  machine_.memory[kStackPage + s--] = Native::low(return_to - 1);
  machine_.cpu.pc = routine;
}

void Computer::return_from_routine() {
  uint8_t& s = machine_.cpu.registers.s;
  const uint8_t low = machine_.memory[kStackPage + ++s];
  machine_.cpu.pc = Native::join(low, machine_.memory[kStackPage + ++s]) + 1;
  machine_.cycles += cpu::base_cycles(cpu::Op::rts, cpu::Mode::implied);
}

void Computer::count_frame(uint16_t clock) {
  for (uint16_t at = clock + 2; at >= clock && ++machine_.memory[at] == 0;) --at;
}

void Computer::put(uint8_t byte) {
  if (settings_.output != nullptr) {
    std::fputc(byte, settings_.output);
  } else {
    output_.push_back(static_cast<char>(byte));
  }
}

void Computer::refuse_rom_call() {
  finish(Outcome::End::crashed, 0,
         fmt::format("jump to ${:04X}, a part of the ROM that is not simulated", machine_.cpu.pc));
}

void Computer::pass_frames() {
  next_event_ = settings_.max_cycles;
  if (frame_cycles_ == 0) return;
  for (; frames_ < machine_.cycles / frame_cycles_; ++frames_) on_frame();
  next_event_ = std::min(next_event_, (frames_ + 1) * frame_cycles_);
}

bool Computer::intervene() {
  using enum Outcome::End;
  pass_frames();
  const uint16_t pc = machine_.cpu.pc;
  if (machine_.cpu.is_jammed) {
    finish(crashed, 0, fmt::format("JAM at ${:04X}", static_cast<uint16_t>(pc - 1)));
  } else if (traps_.contains(pc) && has_exited()) {
    finish(exited, machine_.cpu.registers.a);
  } else if (machine_.cycles >= settings_.max_cycles) {
    finish(cycle_limit, 0,
           fmt::format("still running after {} cycles, at ${:04X}", settings_.max_cycles, pc));
  } else if (machine_.memory[pc] == kBrk && !handles_brk()) {
    finish(crashed, 0, fmt::format("BRK at ${:04X}, with no handler", pc));
  } else {
    return traps_.contains(pc) && serve();
  }
  return true;
}

// A write is the last cycle of its instruction, but for the dummy one before a modified byte.
void Computer::notice(Access access) {
  on_access(access);
  if (access.is_dummy || !access.is_write) return;
  if (access.address == kOutputPort) put(access.value);
  if (access.address == kExitPort) finish(Outcome::End::exited, access.value);
  if (access.address == kTimerPort) {
    stop_timer();
    if (access.value != 0) timer_started_at_ = machine_.cycles;
  }
}

void Computer::stop_timer() {
  timed_cycles_ += machine_.cycles - timer_started_at_.value_or(machine_.cycles);
  timer_started_at_.reset();
}

void Computer::finish(Outcome::End end, uint8_t status, std::string reason) {
  stop_timer();
  outcome_ = {end, status, std::move(reason), std::move(output_), timed_cycles_, machine_.cycles};
}

}  // namespace xcc::sim
