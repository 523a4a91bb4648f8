// A program under the debugger: it runs until something stops it, and says what did.
#pragma once

#include <list>
#include <memory>

#include "sim/debug/location.h"
#include "sim/debug/values.h"

namespace xcc::sim {

struct Watch {
  bool on_read = false, on_write = true;  // with only the second, the value must change
  Value value;
  std::vector<uint16_t> addresses;  // in rising order
  size_t depth = 0;                 // it ends when fewer calls than this are under way
  std::vector<uint8_t> bytes;       // as they were last shown,
  std::string text;                 // and how
  std::optional<uint16_t> toucher;  // the instruction that has touched it since,
  unsigned steps_since = 0;         // and how long ago
};

struct Breakpoint {
  unsigned number = 0;
  std::string subject, condition;  // in the user's words
  std::optional<Location> location;
  std::optional<Watch> watch;
  bool is_enabled = true, is_temporary = false;
  uint64_t hits = 0, hits_to_ignore = 0;
};

class Session {
 public:
  // It reports on `settings.output`. `wants_stop` is asked now and then while the program runs.
  Session(const Image& image, const Settings& settings, const SourceMap& map,
          std::function<bool()> wants_stop);

  void restart(std::FILE* input);
  Breakpoint& add(Breakpoint breakpoint);

  // Each gives false if something else stopped the program first, which it has then reported.
  bool resume();
  bool step_instruction(bool enters_calls);
  bool step_line(bool enters_calls);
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

  std::list<Breakpoint> breakpoints;

 private:
  size_t depth() const { return follower_->calls().size(); }
  bool run_until(const std::function<bool()>& has_arrived);
  void note_access(Access access);
  void remember(Watch& watch) const;
  bool counts_as_hit(Breakpoint& breakpoint);
  bool check_watch(Breakpoint& breakpoint);
  std::optional<std::string> check_breakpoints();
  void report_stop(std::string_view cause);
  bool is_stopping_place(bool in_library) const;

  const Image& image_;
  Settings settings_;
  const SourceMap& map_;
  std::function<bool()> wants_stop_;
  std::unique_ptr<Computer> computer_;
  std::optional<Follower> follower_;
  Values values_;
  unsigned breakpoint_count_ = 0;
  uint16_t instruction_ = 0;  // the one that is running
  bool is_fresh_ = true;
};

}  // namespace xcc::sim
