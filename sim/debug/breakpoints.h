// Breakpoints and watchpoints. They are found by address, so those that the program does not come
// to cost it no time.
#pragma once

#include <set>

#include "sim/debug/location.h"
#include "sim/debug/values.h"

namespace xcc::sim {

struct Watch {
  bool on_read = false, on_write = true;  // with only the second, the value must change
  Value value;
  size_t depth = 0;                   // it ends when fewer calls than this are under way
  std::map<uint16_t, uint8_t> bytes;  // as they were last seen
  std::set<uint16_t> touched;         // those that have been accessed since,
  uint16_t toucher = 0;               // first by this instruction,
  unsigned steps_since = 0;           // so long ago
};

struct Breakpoint {
  unsigned number = 0;
  std::string subject, condition;  // in the user's words
  std::optional<Location> location;
  std::optional<Watch> watch;
  bool is_enabled = true, is_temporary = false;
  uint64_t hits = 0, hits_to_ignore = 0;
};

// A routine with which a program fails.
struct Trap {
  std::string_view routine, cause;
  uint8_t status = 0;
};

class Breakpoints {
 public:
  Breakpoints(const SourceMap& map, Values& values, std::FILE* output)
      : map_(map), values_(values), output_(output) {}

  // For each new run. The watchpoints on locals end.
  void attach(const Follower& follower);

  const Breakpoint& add(Breakpoint breakpoint);
  void remove(unsigned number);
  Breakpoint* find(unsigned number);
  const std::map<unsigned, Breakpoint>& all() const { return all_; }

  // If not, it is enough to check where Follower::hurry stops.
  bool need_every_step() const { return !pending_.empty(); }
  // Gives the words that go before the frame, if the program is to stop.
  std::optional<std::string> check();
  // The trap that this run has come to, if any.
  const Trap* failure() const { return failure_; }

 private:
  Computer& computer() const { return follower_->computer(); }
  std::vector<uint16_t> addresses_of(const Breakpoint& breakpoint) const;
  void arm(Breakpoint& breakpoint);
  void note_access(Access access);
  std::set<unsigned> take_due();
  bool counts_as_hit(Breakpoint& breakpoint);
  bool check_location(Breakpoint& breakpoint);
  bool check_watch(Breakpoint& breakpoint);
  bool report_change(Breakpoint& breakpoint);
  std::string old_text_of(const Watch& watch) const;

  const SourceMap& map_;
  Values& values_;
  std::FILE* output_;
  const Follower* follower_ = nullptr;
  unsigned count_ = 0;
  std::map<unsigned, Breakpoint> all_;
  std::map<uint16_t, std::set<unsigned>> by_address_;
  std::map<uint16_t, const Trap*> traps_;
  const Trap* failure_ = nullptr;
  std::set<unsigned> pending_;  // to be checked after the next step, wherever it is
  size_t deepest_watch_ = 0;
};

}  // namespace xcc::sim
