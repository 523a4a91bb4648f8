#include "sim/machine/board.h"

#include <algorithm>

#include "semantics/image/formats.h"

namespace xcc::sim {

static constexpr uint8_t kStackAfterReset = 0xFD, kVerticalBlank = 0x80;
static constexpr uint64_t kNesFrameCycles = 29781;

Board::Board(const Image& image, const Settings& settings)
    : Computer(settings), rom_(machine_.memory.size()) {
  for (const Segment& segment : image.segments) {
    load(segment);
    std::ranges::copy(segment.bytes, rom_.begin() + segment.address);
    if (segment.bytes.empty()) continue;
    const uint16_t last = segment.address + segment.bytes.size() - 1;
    mark(kRom, segment.address, last);
    mark(kWatchedWrite, segment.address, last);
  }
  const uint16_t end = machine_.word_at(kRomExitVector);
  mark(kTrapped, end, end);
  machine_.cpu.registers.s = kStackAfterReset;
  machine_.cpu.registers.i = true;
  machine_.cpu.pc = image.start;
}

void Board::on_access(Access access) {
  if (is_marked(access.address, kRom)) machine_.memory[access.address] = rom_[access.address];
}

// The exit vector leads to a jump to itself.
bool Board::has_exited() const {
  const uint16_t pc = machine_.cpu.pc;
  return machine_.memory[pc] == cpu::encode(cpu::Op::jmp, cpu::Mode::absolute) &&
         machine_.word_at(pc + 1) == pc;
}

// A vector that leads straight to RTI is there only to ignore interrupts.
bool Board::handles_brk() const {
  const uint8_t first = machine_.memory[machine_.word_at(cpu::kIrqVector)];
  return Computer::handles_brk() && cpu::opcodes()[first].op != cpu::Op::rti;
}

Nes::Nes(const Image& image, const Settings& settings) : Board(image, settings) {
  machine_.memory[kPpuControl] = machine_.memory[kPpuStatus] = 0;
  mark(kWatchedRead, kPpuStatus, kPpuStatus);
  frame_cycles_ = kNesFrameCycles;
}

void Nes::on_access(Access access) {
  if (access.address == kPpuStatus) machine_.memory[kPpuStatus] = 0;
  Board::on_access(access);
}

void Nes::on_frame() {
  machine_.memory[kPpuStatus] = kVerticalBlank;
  if ((machine_.memory[kPpuControl] & kVerticalBlank) != 0) machine_.nmi_waiting = true;
}

}  // namespace xcc::sim
