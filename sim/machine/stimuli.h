// What the world outside does to a running program: interrupts, and the devices on its bus.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace xcc::sim {

// When an interrupt is raised, in cycles since the start. The three kinds add up.
struct Schedule {
  std::optional<uint64_t> at;
  uint64_t period = 0;    // at each multiple of this, unless it is 0
  uint64_t mean_gap = 0;  // at random, this far apart on average, unless it is 0
  uint64_t seed = 0;
};

// Follows a schedule.
class Alarm {
 public:
  // `stream` makes two alarms with one seed differ.
  Alarm(const Schedule& schedule, uint64_t stream);

  uint64_t next() const { return next_; }
  // Whether its time has come. If so, it moves on to a later one.
  bool rings(uint64_t now);

 private:
  uint64_t random_gap();
  void plan(uint64_t earliest);

  Schedule schedule_;
  uint64_t random_state_;
  uint64_t next_random_ = 0;
  uint64_t next_ = 0;
};

// Each read gives the next value, and so does a dummy read. Writes change nothing.
struct Port {
  uint16_t address = 0;
  std::vector<uint8_t> values;  // at least one
  bool starts_again = false;    // after the last value, which otherwise stays

  uint8_t value_after(size_t reads) const;
};

struct AddressRange {
  uint16_t first = 0, last = 0;
  bool contains(uint16_t address) const { return first <= address && address <= last; }
};

// In decimal, or in hexadecimal after $ or 0x.
std::optional<uint64_t> parse_number(std::string_view text);

// These throw UsageError, which names the flag.

uint16_t parse_address(std::string_view flag, std::string_view text);

// ADDRESS or FIRST..LAST
AddressRange parse_range(std::string_view flag, std::string_view text);

// ADDRESS=VALUE,VALUE or ADDRESS=@FILE. A last value of "..." starts again.
Port parse_port(std::string_view text);

}  // namespace xcc::sim
