// A program under the debugger: it runs until something stops it, and says what did.
#pragma once

#include <memory>

#include "sim/debug/breakpoints.h"

namespace xcc::sim {

class Session {
 public:
  // It reports on `settings.output`. `wants_stop` is asked now and then while the program runs.
  Session(const Image& image, const Settings& settings, const SourceMap& map,
          std::function<bool()> wants_stop);

  void restart(std::FILE* input);

  // Each gives false if something else stopped the program first, which it has then reported.
  bool resume();
  bool step_instruction(bool enters_calls);
  enum class Stride : uint8_t { into_calls, over_calls, past_loops };
  bool step_line(Stride stride);
  bool finish(size_t frame);

  // The innermost call first.
  std::vector<Scope> frames() const;
  // As "square (n=3) at game.c:12".
  std::string describe_frame(Scope scope);
  // The line of source, or else the instruction.
  std::string describe_line(uint16_t address) const;
  std::string describe_instruction(uint16_t address) const;

  const Follower& follower() const { return *follower_; }
  Values& values() { return values_; }
  Breakpoints& breakpoints() { return breakpoints_; }
  size_t depth() const { return follower_->calls().size(); }

 private:
  // While `fast_depth` calls or more are under way, it asks only after each jump or return.
  bool run_until(size_t fast_depth, const std::function<bool()>& has_arrived);
  void report_stop(std::string_view cause);
  bool is_stopping_place(bool in_library) const;

  const Image& image_;
  Settings settings_;
  const SourceMap& map_;
  std::function<bool()> wants_stop_;
  std::unique_ptr<Computer> computer_;
  std::optional<Follower> follower_;
  Values values_;
  Breakpoints breakpoints_;
  bool is_fresh_ = true;
};

}  // namespace xcc::sim
