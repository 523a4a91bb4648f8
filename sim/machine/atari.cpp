#include "sim/machine/atari.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/machine/xex.h"

namespace xcc::sim {
namespace {

using cpu::Native;

constexpr uint16_t kDosVector = 0x000A, kStackPage = 0x0100;
constexpr uint16_t kCioEntry = 0xE456;
constexpr uint16_t kLoaderEntry =
    0xE453;  // where an init routine returns to; any unused ROM would do

// An I/O control block, of which X picks one.
constexpr uint16_t kFirstBlock = 0x0340, kCommand = 2, kStatus = 3, kBuffer = 4, kLength = 8;
constexpr uint8_t kGetRecord = 0x05, kGetBytes = 0x07, kPutRecord = 0x09, kPutBytes = 0x0B;
constexpr uint8_t kDone = 1, kNotOpen = 133, kEndOfFile = 136, kNotImplemented = 146;
constexpr uint8_t kLineEnd = 0x9B;

}  // namespace

Atari::Atari(const Image& image, const Settings& settings) : image_(image), settings_(settings) {
  machine_.memory[kDosVector] = Native::low(kDosEntry);
  machine_.memory[kDosVector + 1] = Native::high(kDosEntry);
  machine_.cpu.registers.s = 0xFF;
  continue_loading();
}

void Atari::continue_loading() {
  while (loaded_segments_ < image_.segments.size()) {
    const Segment& segment = image_.segments[loaded_segments_++];
    std::ranges::copy(segment.bytes, machine_.memory.begin() + segment.address);
    if (segment.address < kClockEnd && segment.address + segment.bytes.size() > kClock)
      next_frame_ = UINT64_MAX;
    if (covers(segment, kInitAddress + 1))
      return call(machine_.word_at(kInitAddress), kLoaderEntry);
  }
  call(image_.start, kDosEntry);
}

void Atari::call(uint16_t routine, uint16_t return_to) {
  uint8_t& s = machine_.cpu.registers.s;
  machine_.memory[kStackPage + s--] = Native::high(return_to - 1);
  machine_.memory[kStackPage + s--] = Native::low(return_to - 1);
  machine_.cpu.pc = routine;
}

bool Atari::is_unset(uint16_t address, unsigned size) const {
  for (; size > 0; --size) {
    if (machine_.memory[address++] != kUnsetByte) return false;
  }
  return true;
}

void Atari::advance_clock() {
  for (; machine_.cycles >= next_frame_; next_frame_ += kFrameCycles) {
    for (uint16_t at = kClockEnd - 1; at >= kClock && ++machine_.memory[at] == 0;) --at;
  }
  next_event_ = std::min(next_frame_, settings_.max_cycles);
}

bool Atari::intervene() {
  using enum Outcome::End;
  advance_clock();
  const uint16_t pc = machine_.cpu.pc;
  const bool is_in_rom = pc >= kFirstRomAddress && is_unset(pc, 3);
  if (machine_.cpu.is_jammed) {
    finish(crashed, 0, fmt::format("JAM at ${:04X}", static_cast<uint16_t>(pc - 1)));
  } else if (is_in_rom && pc == kDosEntry) {
    finish(exited, machine_.cpu.registers.a);
  } else if (machine_.cycles >= settings_.max_cycles) {
    finish(cycle_limit, 0,
           fmt::format("still running after {} cycles, at ${:04X}", settings_.max_cycles, pc));
  } else if (is_in_rom && pc == kLoaderEntry) {
    continue_loading();
  } else if (is_in_rom && pc == kCioEntry) {
    serve_cio();
  } else if (is_in_rom) {
    finish(crashed, 0, fmt::format("jump to ${:04X}, a part of the ROM that is not simulated", pc));
  } else if (machine_.memory[pc] == kBrk && is_unset(cpu::kIrqVector, 2)) {
    finish(crashed, 0, fmt::format("BRK at ${:04X}, with no handler", pc));
  } else {
    return false;
  }
  return true;
}

// Only block 0 is open, on the console. A call costs what its RTS would.
void Atari::serve_cio() {
  auto& r = machine_.cpu.registers;
  const uint16_t block = kFirstBlock + r.x;
  const uint8_t command = machine_.memory[block + kCommand];
  uint8_t status = kNotImplemented;
  if (block != kFirstBlock) {
    status = kNotOpen;
  } else if (command == kPutBytes || command == kPutRecord) {
    put_text(block, command == kPutRecord);
    status = kDone;
  } else if (command == kGetBytes || command == kGetRecord) {
    status = get_text(block, command == kGetRecord) ? kDone : kEndOfFile;
  }
  machine_.memory[block + kStatus] = status;
  r.read(cpu::Op::ldy, status);

  const uint8_t low = machine_.memory[kStackPage + ++r.s];
  machine_.cpu.pc = Native::join(low, machine_.memory[kStackPage + ++r.s]) + 1;
  machine_.cycles += cpu::base_cycles(cpu::Op::rts, cpu::Mode::implied);
}

// A length of zero sends A. A record stops at its line end, and is given one if it has none.
void Atari::put_text(uint16_t block, bool is_record) {
  const auto put_character = [&](uint8_t code) { put(code == kLineEnd ? '\n' : code); };
  uint16_t address = machine_.word_at(block + kBuffer);
  const uint16_t length = machine_.word_at(block + kLength);
  if (length == 0) return put_character(machine_.cpu.registers.a);
  for (unsigned sent = 0; sent < length; ++sent) {
    const uint8_t code = machine_.memory[address++];
    if (is_record && code == kLineEnd) break;
    put_character(code);
  }
  if (is_record) put_character(kLineEnd);
}

// A length of zero gets one character in A. A record stops after its line end. The length becomes
// the number that were stored. Gives false if the input ends first.
bool Atari::get_text(uint16_t block, bool is_record) {
  const uint16_t address = machine_.word_at(block + kBuffer);
  uint16_t stored = 0;
  const uint16_t length = machine_.word_at(block + kLength);
  uint8_t& code = machine_.cpu.registers.a;
  int character = EOF;
  do {
    character = settings_.input != nullptr ? std::fgetc(settings_.input) : EOF;
    if (character == EOF) break;
    code = character == '\n' ? kLineEnd : character;
    if (length != 0) machine_.memory[static_cast<uint16_t>(address + stored++)] = code;
  } while (stored != length && !(is_record && code == kLineEnd));
  machine_.memory[block + kLength] = Native::low(stored);
  machine_.memory[block + kLength + 1] = Native::high(stored);
  return character != EOF;
}

// A write is the last cycle of its instruction, but for the dummy one before a modified byte.
void Atari::write_port(Access access) {
  if (access.is_dummy) return;
  if (access.address >= kClock && access.address < kClockEnd) next_frame_ = UINT64_MAX;
  if (access.address == kOutputPort) put(access.value);
  if (access.address == kExitPort) finish(Outcome::End::exited, access.value);
  if (access.address == kTimerPort) {
    stop_timer();
    if (access.value != 0) timer_started_at_ = machine_.cycles;
  }
}

void Atari::put(uint8_t byte) {
  if (settings_.output != nullptr) {
    std::fputc(byte, settings_.output);
  } else {
    output_.push_back(static_cast<char>(byte));
  }
}

void Atari::stop_timer() {
  timed_cycles_ += machine_.cycles - timer_started_at_.value_or(machine_.cycles);
  timer_started_at_.reset();
}

void Atari::finish(Outcome::End end, uint8_t status, std::string reason) {
  stop_timer();
  outcome_ = {end, status, std::move(reason), std::move(output_), timed_cycles_, machine_.cycles};
}

Outcome run_atari(const Image& image, const Settings& settings) {
  Observer nobody;
  return Atari(image, settings).run(nobody);
}

}  // namespace xcc::sim
