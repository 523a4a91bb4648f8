// What every simulated computer has: the processor, the simulator's ports, and an end.
#pragma once

#include <cstdio>
#include <optional>
#include <string>

#include "semantics/image/image.h"
#include "sim/machine/sprint.h"
#include "sim/machine/stimuli.h"

namespace xcc::sim {

struct Settings {
  uint64_t max_cycles = UINT64_MAX;
  std::FILE* output = nullptr;  // if set, output goes there as it comes, and not into the outcome
  std::FILE* input = nullptr;   // without it, input is at its end
  // An IRQ is held until the processor takes it, and those that come meanwhile are lost.
  Schedule irq, nmi;
  std::vector<Port> ports;
  bool stops_at_rom_write = false;
  std::optional<uint16_t> console;  // a device whose writes are output too
  std::vector<AddressRange> logged_writes;
  std::FILE* log = stderr;
};

struct Outcome {
  enum class End : uint8_t {
    exited,
    cycle_limit,
    crashed,  // on a JAM, a BRK or an interrupt with no handler, or a jump or a write into ROM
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
  // If `interrupt_due` is set, the processor enters a handler instead.
  void before_instruction(const Machine& /*machine*/) {}
  void after_cycle(Access /*access*/) {}
};

// Runs one program, once.
class Computer {
 public:
  Computer(const Computer&) = delete;
  Computer& operator=(const Computer&) = delete;
  virtual ~Computer() = default;

  Outcome run();

  template <std::derived_from<Observer> O>
  Outcome run(O& observer) {
    while (!outcome_) step(observer);
    return std::move(*outcome_);
  }

  // Much faster: the observer hears of the instructions at these addresses, and of a few others.
  template <std::derived_from<Observer> O>
  Outcome run(O& observer, std::span<const uint16_t> instructions) {
    for (const uint16_t address : instructions) observe(address, kObserved);
    for (hurry(); !outcome_; hurry()) step(observer);
    return std::move(*outcome_);
  }

  // One instruction, the entry to a handler or a routine that is served, or else the end.
  template <std::derived_from<Observer> O>
  void step(O& observer) {
    if (needs_attention() && intervene()) return;
    observer.before_instruction(machine_);
    instruction_ = machine_.cpu.pc;
    uint16_t latest_address = 0;
    RamBus bus(machine_, [&](Access access) {
      latest_address = access.address;
      if (is_marked(access.address, access.is_write ? kNoticedWrite : kNoticedRead)) notice(access);
      if (machine_.cycles >= next_interrupt_) raise_interrupts();
      observer.after_cycle(access);
    });
    const bool is_interrupted = machine_.cpu.interrupt_due;
    cpu::Processor(machine_.cpu, bus).step();
    if (is_interrupted) acknowledge(latest_address);
  }

  // Goes on at speed as far as an observed instruction, or through one that jumps, calls, returns
  // or makes an observed access. Gives the last that has run, or nothing if the next needs a step.
  std::optional<Executed> run_to_jump(uint64_t* cycles_by_address);

  void observe(uint16_t address, Mark mark, bool is_wanted = true);
  bool is_marked(uint16_t address, uint8_t marks) const { return (marks_[address] & marks) != 0; }
  std::function<void(Access)> on_observed;

  uint16_t latest_instruction() const { return instruction_; }
  const Machine& machine() const { return machine_; }
  Machine& machine() { return machine_; }
  const std::optional<Outcome>& outcome() const { return outcome_; }

 protected:
  explicit Computer(const Settings& settings);

  // Both ends belong to it.
  void mark(Mark mark, uint16_t first, uint16_t last);

  // Both are asked before a trapped instruction. The status is in A, and `serve` gives false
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
  uint64_t frame_cycles_ = 0;  // 0 if there are no frames

 private:
  static constexpr uint8_t kBrk = 0x00;

  bool needs_attention() const {
    const uint16_t pc = machine_.cpu.pc;
    return is_marked(pc, kTrapped) || machine_.memory[pc] == kBrk || machine_.cpu.is_jammed ||
           machine_.cycles >= next_event_;
  }

  // Goes on without an observer, for as long as nothing needs attention.
  void hurry();
  bool can_sprint() const;
  uint64_t quiet_until() const;
  // Gives false if the processor should just go on.
  bool intervene();
  void start_ports();
  void raise_interrupts();
  void acknowledge(uint16_t latest_address);
  void pass_frames();
  // Gives whether a sprint must end.
  bool notice(Access access);
  void serve_write(Access access);
  void notice_ports(Access access);
  void stop_timer();
  void finish(Outcome::End end, uint8_t status, std::string reason = {});

  Settings settings_;
  std::vector<uint8_t> marks_ = std::vector<uint8_t>(machine_.memory.size());
  Course course_;
  std::vector<size_t> port_reads_;
  Alarm irq_alarm_, nmi_alarm_;
  uint64_t next_interrupt_ = 0;
  uint16_t instruction_ = 0;  // the address of the latest
  uint64_t frames_ = 0;
  uint64_t next_event_ = 0;  // no later than the next frame, or the cycle limit
  std::string output_;
  std::optional<uint64_t> timer_started_at_;
  uint64_t timed_cycles_ = 0;
  std::optional<Outcome> outcome_;
};

}  // namespace xcc::sim
