#include "sim/machine/atari.h"

#include "sim/machine/xex.h"

namespace xcc::sim {
namespace {

using cpu::Native;

// RTCLOK: three bytes, highest first, that count NTSC frames.
constexpr uint16_t kClock = 0x12, kClockEnd = 0x15;
constexpr uint64_t kFrameCycles = uint64_t{114} * 262;

constexpr uint16_t kDosVector = 0x000A, kFirstRomAddress = 0xD800;
constexpr uint16_t kCioEntry = 0xE456;
// Where an init routine returns to. Any unused ROM would do.
constexpr uint16_t kLoaderEntry = 0xE453;

// An I/O control block, of which X picks one.
constexpr uint16_t kFirstBlock = 0x0340, kCommand = 2, kStatus = 3, kBuffer = 4, kLength = 8;
constexpr uint8_t kGetRecord = 0x05, kGetBytes = 0x07, kPutRecord = 0x09, kPutBytes = 0x0B;
constexpr uint8_t kDone = 1, kNotOpen = 133, kEndOfFile = 136, kNotImplemented = 146;
constexpr uint8_t kLineEnd = 0x9B;

}  // namespace

Atari::Atari(const Image& image, const Settings& settings) : Computer(settings), image_(image) {
  mark(kRom, kFirstRomAddress, 0xFFFF);
  mark(kTrapped, kFirstRomAddress, 0xFFFF);
  mark(kWatchedWrite, kClock, kClockEnd - 1);
  frame_cycles_ = kFrameCycles;
  machine_.memory[kDosVector] = Native::low(kDosEntry);
  machine_.memory[kDosVector + 1] = Native::high(kDosEntry);
  machine_.cpu.registers.s = 0xFF;
  continue_loading();
}

void Atari::continue_loading() {
  while (loaded_segments_ < image_.segments.size()) {
    const Segment& segment = image_.segments[loaded_segments_++];
    load(segment);
    if (segment.address < kClockEnd && segment.address + segment.bytes.size() > kClock)
      has_clock_ = false;
    if (covers(segment, kInitAddress + 1))
      return call(machine_.word_at(kInitAddress), kLoaderEntry);
  }
  call(image_.start, kDosEntry);
}

bool Atari::has_exited() const { return machine_.cpu.pc == kDosEntry && is_unset(kDosEntry, 3); }

bool Atari::serve() {
  const uint16_t pc = machine_.cpu.pc;
  if (!is_unset(pc, 3)) return false;
  if (pc == kLoaderEntry) {
    continue_loading();
  } else if (pc == kCioEntry) {
    serve_cio();
  } else {
    refuse_rom_call();
  }
  return true;
}

void Atari::on_frame() {
  if (has_clock_) count_frame(kClock);
}

void Atari::on_access(Access access) {
  if (access.address >= kClock && access.address < kClockEnd) has_clock_ = false;
}

// Only block 0 is open, on the console.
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
  return_from_routine();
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
    character = get();
    if (character == EOF) break;
    code = character == '\n' ? kLineEnd : character;
    if (length != 0) machine_.memory[static_cast<uint16_t>(address + stored++)] = code;
  } while (stored != length && !(is_record && code == kLineEnd));
  machine_.memory[block + kLength] = Native::low(stored);
  machine_.memory[block + kLength + 1] = Native::high(stored);
  return character != EOF;
}

Outcome run_atari(const Image& image, const Settings& settings) {
  return Atari(image, settings).run();
}

}  // namespace xcc::sim
