// What every simulated computer has: the processor, the simulator's ports, and an end.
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
class Computer {
 public:
  virtual ~Computer() = default;

  template <std::derived_from<Observer> O>
  Outcome run(O& observer) {
    RamBus bus(machine_, [&](Access access) {
      if (access.is_write ? watched_writes_.contains(access.address)
                          : access.address == watched_read_)
        notice(access);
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

 protected:
  // It can wrap round from $FFFF to 0.
  struct Range {
    uint16_t first = 0, size = 0;
    bool contains(uint16_t address) const { return static_cast<uint16_t>(address - first) < size; }
  };
  static constexpr Range from_to(uint16_t first, uint16_t last) {
    return {first, static_cast<uint16_t>(last + 1 - first)};
  }

  explicit Computer(const Settings& settings) : settings_(settings) {}

  // Both are asked before an instruction in `traps_`. The status is in A, and `serve` gives false
  // if the processor should just go on.
  virtual bool has_exited() const = 0;
  virtual bool serve() { return false; }
  virtual bool handles_brk() const { return !is_unset(cpu::kIrqVector, 2); }
  virtual void on_frame() {}
  // After a watched access.
  virtual void on_access(Access /*access*/) {}

  void load(const Segment& segment);
  bool is_unset(uint16_t address, unsigned size) const;
  void call(uint16_t routine, uint16_t return_to);
  // A routine that is served costs what its RTS would.
  void return_from_routine();
  // Counts in three bytes, highest first.
  void count_frame(uint16_t clock);
  void put(uint8_t byte);
  int get() const { return settings_.input != nullptr ? std::fgetc(settings_.input) : EOF; }
  void refuse_rom_call();

  Machine machine_;
  Range traps_;
  Range watched_writes_;                // must hold the ports
  uint32_t watched_read_ = UINT32_MAX;  // or none
  uint64_t frame_cycles_ = 0;           // 0 if there are no frames

 private:
  static constexpr uint8_t kBrk = 0x00;

  bool needs_attention() const {
    const uint16_t pc = machine_.cpu.pc;
    return traps_.contains(pc) || machine_.memory[pc] == kBrk || machine_.cpu.is_jammed ||
           machine_.cycles >= next_event_;
  }

  // Gives false if the processor should just go on.
  bool intervene();
  void pass_frames();
  void notice(Access access);
  void stop_timer();
  void finish(Outcome::End end, uint8_t status, std::string reason = {});

  Settings settings_;
  uint64_t frames_ = 0;
  uint64_t next_event_ = 0;  // no later than the next frame, or the cycle limit
  std::string output_;
  std::optional<uint64_t> timer_started_at_;
  uint64_t timed_cycles_ = 0;
  std::optional<Outcome> outcome_;
};

}  // namespace xcc::sim
