// The Atari as a program sees it: RAM, DOS's loader, text output through CIO, and the simulator's
// ports. There is no ROM. A jump to one of its entry points is caught and served here.
#pragma once

#include <cstdio>
#include <optional>
#include <string>

#include "semantics/image/image.h"
#include "sim/machine/machine.h"

namespace xcc::sim {

struct Settings {
  uint64_t max_cycles = UINT64_MAX;
  std::FILE* output = nullptr;  // if set, output goes there as it comes, and not into the outcome
  std::FILE* input = nullptr;   // without it, input is at its end
};

struct Outcome {
  enum class End : uint8_t {
    exited,
    cycle_limit,
    crashed,  // on a JAM, a stray BRK, or a jump into ROM
  };

  End end = End::exited;
  uint8_t status = 0;
  std::string reason;  // why it did not exit
  std::string output;
  uint64_t timed_cycles = 0;  // those between writes of 1 and 0 to the timer port
  uint64_t total_cycles = 0;
};

// Derive from this and hide what you want to hear of. The rest costs nothing.
struct Observer {
  void before_instruction(const Machine& /*machine*/) {}
  void after_cycle(Access /*access*/) {}
};

// Runs one program, once.
class Atari {
 public:
  // Where JMP ($000A) and the program's last RTS lead. The status is then in A.
  static constexpr uint16_t kDosEntry = 0xE471;

  Atari(const Image& image, const Settings& settings);

  template <std::derived_from<Observer> O>
  Outcome run(O& observer) {
    RamBus bus(machine_, [&](Access access) {
      if (access.is_write && is_watched(access.address)) write_port(access);
      observer.after_cycle(access);
    });
    cpu::Processor processor(machine_.cpu, bus);
    while (!outcome_) {
      if (needs_attention() && intervene()) continue;
      observer.before_instruction(machine_);
      processor.step();
    }
    return std::move(*outcome_);
  }

 private:
  static constexpr uint16_t kFirstRomAddress = 0xD800;
  static constexpr uint8_t kBrk = 0x00;

  // RTCLOK: three bytes, highest first, that count NTSC frames.
  static constexpr uint16_t kClock = 0x12, kClockEnd = 0x15;
  static constexpr uint64_t kFrameCycles = uint64_t{114} * 262;

  // One comparison covers the ports and, by wrapping round, the clock.
  static bool is_watched(uint16_t address) {
    return static_cast<uint16_t>(address - kClockEnd) >= kOutputPort - kClockEnd;
  }

  bool needs_attention() const {
    const uint16_t pc = machine_.cpu.pc;
    return pc >= kFirstRomAddress || machine_.memory[pc] == kBrk || machine_.cpu.is_jammed ||
           machine_.cycles >= next_event_;
  }

  // Gives false if the processor should just go on.
  bool intervene();
  bool is_unset(uint16_t address, unsigned size) const;
  void advance_clock();
  void continue_loading();
  void call(uint16_t routine, uint16_t return_to);
  void serve_cio();
  void put_text(uint16_t block, bool is_record);
  bool get_text(uint16_t block, bool is_record);
  void write_port(Access access);
  void put(uint8_t byte);
  void stop_timer();
  void finish(Outcome::End end, uint8_t status, std::string reason = {});

  const Image& image_;
  Settings settings_;
  Machine machine_;
  size_t loaded_segments_ = 0;
  uint64_t next_frame_ = kFrameCycles;  // never, once the program has written over the clock
  uint64_t next_event_ = 0;             // no later than that frame, or the cycle limit
  std::string output_;
  std::optional<uint64_t> timer_started_at_;
  uint64_t timed_cycles_ = 0;
  std::optional<Outcome> outcome_;
};

Outcome run_atari(const Image& image, const Settings& settings = {});

}  // namespace xcc::sim
