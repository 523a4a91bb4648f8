#include "sim/machine/computer.h"

#include <fmt/core.h>

#include <algorithm>

namespace xcc::sim {

using cpu::Native;

static constexpr uint16_t kStackPage = 0x0100;

// An instruction that begins this long before a line is raised cannot see it.
static constexpr uint64_t kLongestInstruction = 8;

Computer::Computer(const Settings& settings)
    : settings_(settings), irq_alarm_(settings.irq, 0), nmi_alarm_(settings.nmi, 1) {
  course_.marks = marks_;
  course_.notice = [this](Access access, uint16_t instruction) {
    instruction_ = instruction;
    return notice(access);
  };
  mark(kWatchedWrite, kOutputPort, kTimerPort);
  if (settings.console) mark(kWatchedWrite, *settings.console, *settings.console);
  for (const AddressRange range : settings.logged_writes)
    mark(kWatchedWrite, range.first, range.last);
  raise_interrupts();
}

void Computer::mark(Mark mark, uint16_t first, uint16_t last) {
  for (unsigned address = first; address <= last; ++address) marks_[address] |= mark;
  course_.notices_reads |= mark == kWatchedRead;
  if (mark == kRom && settings_.stops_at_rom_write) this->mark(kWatchedWrite, first, last);
}

Outcome Computer::run() {
  Observer nobody;
  return run(nobody, {});
}

// An IRQ that is masked can wait, since a sprint never clears I.
bool Computer::can_sprint() const {
  const auto& cpu = machine_.cpu;
  const bool has_interrupt =
      cpu.interrupt_due || machine_.nmi_waiting || (machine_.irq_line && !cpu.registers.i);
  return !outcome_ && !has_interrupt && !cpu.is_jammed;
}

uint64_t Computer::quiet_until() const {
  return std::min(next_event_, next_interrupt_ - std::min(next_interrupt_, kLongestInstruction));
}

void Computer::hurry() {
  if (!can_sprint()) return;
  course_.limit = quiet_until();
  sprint(machine_, course_);
}

std::optional<Executed> Computer::run_to_jump(uint64_t* cycles_by_address) {
  constexpr uint64_t kLongest = 1 << 20;  // a loop of branches must not hold on to the caller
  if (!can_sprint()) return std::nullopt;
  course_.limit = std::min(quiet_until(), machine_.cycles + kLongest);
  course_.stops_after_jumps = true;
  course_.cycles_by_address = cycles_by_address;
  const std::optional<Executed> last = sprint(machine_, course_);
  if (last) instruction_ = last->address;
  return last;
}

void Computer::observe(uint16_t address, Mark mark, bool is_wanted) {
  marks_[address] = is_wanted ? marks_[address] | mark : marks_[address] & ~mark;
}

void Computer::raise_interrupts() {
  if (irq_alarm_.rings(machine_.cycles)) machine_.irq_line = true;
  if (nmi_alarm_.rings(machine_.cycles)) machine_.nmi_waiting = true;
  next_interrupt_ = std::min(irq_alarm_.next(), nmi_alarm_.next());
}

// The entry to a handler ends by reading the high byte of its vector.
void Computer::acknowledge(uint16_t latest_address) {
  const uint16_t vector = latest_address - 1;
  if (vector == cpu::kIrqVector) machine_.irq_line = false;
  if (!is_unset(vector, 2)) return;
  finish(Outcome::End::crashed, 0,
         fmt::format("{} at ${:04X}, with no handler", vector == cpu::kIrqVector ? "IRQ" : "NMI",
                     instruction_));
}

// The next value of a port waits in memory, so this must follow the loading of the image.
void Computer::start_ports() {
  port_reads_.resize(settings_.ports.size());
  for (const Port& port : settings_.ports) {
    machine_.memory[port.address] = port.values.at(0);
    mark(kWatchedRead, port.address, port.address);
    mark(kWatchedWrite, port.address, port.address);
  }
}

void Computer::notice_ports(Access access) {
  for (size_t index = 0; index < port_reads_.size(); ++index) {
    const Port& port = settings_.ports[index];
    if (port.address != access.address) continue;
    if (!access.is_write) ++port_reads_[index];
    machine_.memory[port.address] = port.value_after(port_reads_[index]);
  }
}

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
  if (port_reads_.empty()) start_ports();
  pass_frames();
  const uint16_t pc = machine_.cpu.pc;
  if (machine_.cpu.is_jammed) {
    finish(crashed, 0, fmt::format("JAM at ${:04X}", static_cast<uint16_t>(pc - 1)));
  } else if (is_marked(pc, kTrapped) && has_exited()) {
    finish(exited, machine_.cpu.registers.a);
  } else if (machine_.cycles >= settings_.max_cycles) {
    finish(cycle_limit, 0,
           fmt::format("still running after {} cycles, at ${:04X}", settings_.max_cycles, pc));
  } else if (machine_.memory[pc] == kBrk && !handles_brk()) {
    finish(crashed, 0, fmt::format("BRK at ${:04X}, with no handler", pc));
  } else {
    return is_marked(pc, kTrapped) && serve();
  }
  return true;
}

bool Computer::notice(Access access) {
  if (is_marked(access.address, access.is_write ? kWatchedWrite : kWatchedRead)) {
    on_access(access);
    notice_ports(access);
    if (access.is_write) serve_write(access);
  }
  if (!is_marked(access.address, access.is_write ? kObservedWrite : kObservedRead))
    return outcome_.has_value();
  on_observed(access);
  return true;
}

// A write is the last cycle of its instruction, but for the dummy one before a modified byte.
void Computer::serve_write(Access access) {
  const uint16_t address = access.address;
  const auto is_in = [&](AddressRange range) { return range.contains(address); };
  if (std::ranges::any_of(settings_.logged_writes, is_in)) {
    fmt::print(settings_.log, "cycle {}: ${:04X} = ${:02X}, by ${:04X}\n", machine_.cycles, address,
               access.value, instruction_);
  }
  if (access.is_dummy) return;
  if (address == kOutputPort || address == settings_.console) {
    put(access.value);
  } else if (address == kExitPort) {
    finish(Outcome::End::exited, access.value);
  } else if (address == kTimerPort) {
    stop_timer();
    if (access.value != 0) timer_started_at_ = machine_.cycles;
  } else if (settings_.stops_at_rom_write && is_marked(address, kRom)) {
    finish(Outcome::End::crashed, 0,
           fmt::format("write of ${:02X} to ROM at ${:04X}, by the instruction at ${:04X}",
                       access.value, address, instruction_));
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
