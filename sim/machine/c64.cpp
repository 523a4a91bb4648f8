#include "sim/machine/c64.h"

#include <algorithm>
#include <cctype>

#include "semantics/image/formats.h"

namespace xcc::sim {
namespace {

constexpr uint16_t kKernal = 0xE000, kAfterSys = 0xE147, kChrin = 0xFFCF, kChrout = 0xFFD2;
constexpr uint16_t kKernalStatus = 0x90, kJiffies = 0xA0;
constexpr uint8_t kUsualBanks = 0x37, kStackUnderSys = 0xF8, kAtEnd = 0x40;
constexpr uint8_t kReturn = 13, kLowerCase = 14, kShifted = 0x80;
constexpr uint64_t kJiffyCycles = 17045;

}  // namespace

C64::C64(const Image& image, const Settings& settings) : Computer(settings) {
  mark(kRom, kKernal, 0xFFFF);
  mark(kTrapped, kKernal, 0xFFFF);
  frame_cycles_ = kJiffyCycles;
  for (const Segment& segment : image.segments) load(segment);
  machine_.memory[kBankPort] = kUsualBanks;
  std::fill_n(&machine_.memory[kJiffies], 3, 0);
  machine_.cpu.registers.s = kStackUnderSys;
  call(image.start, kAfterSys);
}

bool C64::has_exited() const { return machine_.cpu.pc == kAfterSys && is_unset(kAfterSys, 3); }

bool C64::serve() {
  const uint16_t pc = machine_.cpu.pc;
  if (!is_unset(pc, 3)) return false;
  if (pc != kChrin && pc != kChrout) {
    refuse_rom_call();
    return true;
  }
  uint8_t& a = machine_.cpu.registers.a;
  if (pc == kChrin) a = get_petscii();
  if (pc == kChrout) put_petscii(a);
  machine_.cpu.registers.c = false;
  return_from_routine();
  return true;
}

void C64::on_frame() { count_frame(kJiffies); }

// As the screen shows it with lower case on.
void C64::put_petscii(uint8_t code) {
  if ((std::exchange(is_echoed_, false) && code == kReturn) || code == kLowerCase) return;
  const bool is_capital = code >= kShifted && std::isupper(code - kShifted) != 0;
  put(code == kReturn ? '\n' : is_capital ? code - kShifted : std::tolower(code));
}

uint8_t C64::get_petscii() {
  const int character = get();
  if (character == EOF) machine_.memory[kKernalStatus] |= kAtEnd;
  is_echoed_ = character == '\n';
  if (character == EOF || character == '\n') return kReturn;
  return std::isupper(character) != 0 ? character + kShifted : std::toupper(character);
}

}  // namespace xcc::sim
