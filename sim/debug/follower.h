// Runs a computer, and keeps track of the calls that are under way. The 6502's own
// stack cannot be walked, since nothing there tells a return address from data.
#pragma once

#include <functional>

#include "sim/debug/source_map.h"
#include "sim/machine/computer.h"

namespace xcc::sim {

struct Call {
  enum class Kind : uint8_t { subroutine, jump, interrupt };
  Kind kind = Kind::subroutine;
  uint16_t site = 0, entry = 0;
  unsigned stack = 0;                // it is over once S is back at this
  uint64_t started = 0;              // the cycle count at its entry
  uint16_t frame_pointer = 0;        // the caller's
  std::optional<uint16_t> previous;  // what Follower::previous gives after it
};

class Follower {
 public:
  Follower(Computer& computer, const SourceMap& map) : computer_(computer), map_(map) {}

  void step();
  // As Computer::run_to_jump. Gives false if the next instruction needs a step.
  bool hurry(uint64_t* cycles_by_address = nullptr);

  Computer& computer() const { return computer_; }
  uint16_t pc() const { return computer_.machine().cpu.pc; }
  // Whether the instruction there is the next thing to happen.
  bool is_about_to_run() const {
    return !computer_.outcome() && !computer_.machine().cpu.interrupt_due;
  }
  uint16_t frame_pointer() const { return computer_.machine().word_at(map_.info().frame_pointer); }
  const std::vector<Call>& calls() const { return calls_; }  // the outermost first
  // The latest instruction of the present call, if it has had one.
  std::optional<uint16_t> previous() const { return previous_; }

  std::function<void(const Call&)> on_return;

 private:
  void end_calls();
  void end_call();
  void begin_call(cpu::Op op, Call call);
  void follow_jump(Call call);

  Computer& computer_;
  const SourceMap& map_;
  std::vector<Call> calls_;
  std::optional<uint16_t> previous_;
};

}  // namespace xcc::sim
