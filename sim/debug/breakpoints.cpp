#include "sim/debug/breakpoints.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/debug/expression.h"

namespace xcc::sim {

// These routines end the program, and with it the calls that would show why.
static constexpr Trap kTraps[] = {
    {"__xcc_stack_overflow", "\nThe program has run out of stack.\n", 139},
    {"abort", "\nThe program has called abort.\n", 134}};

void Breakpoints::attach(const Follower& follower) {
  follower_ = &follower;
  computer().on_observed = [this](Access access) { note_access(access); };
  by_address_.clear();
  pending_.clear();
  failure_ = nullptr;
  std::erase_if(all_,
                [](const auto& old) { return old.second.watch && old.second.watch->depth > 0; });
  for (auto& [number, breakpoint] : all_) arm(breakpoint);
  for (const debug::Object& object : map_.info().objects) {
    for (const Trap& trap : kTraps) {
      if (object.name != trap.routine || object.function == debug::kNone) continue;
      traps_[object.address] = &trap;
      computer().observe(object.address, kObserved);
    }
  }
}

const Breakpoint& Breakpoints::add(Breakpoint breakpoint) {
  breakpoint.number = ++count_;
  Breakpoint& added = all_[count_] = std::move(breakpoint);
  arm(added);
  return added;
}

void Breakpoints::remove(unsigned number) {
  for (const uint16_t address : addresses_of(all_.at(number))) {
    by_address_[address].erase(number);
    if (!by_address_[address].empty()) continue;
    by_address_.erase(address);
    computer().observe(address, kObserved, traps_.contains(address));
    for (const Mark mark : {kObservedRead, kObservedWrite})
      computer().observe(address, mark, false);
  }
  pending_.erase(number);
  all_.erase(number);
}

Breakpoint* Breakpoints::find(unsigned number) {
  const auto found = all_.find(number);
  return found != all_.end() ? &found->second : nullptr;
}

std::vector<uint16_t> Breakpoints::addresses_of(const Breakpoint& breakpoint) const {
  return breakpoint.watch ? values_.addresses_of(breakpoint.watch->value)
                          : breakpoint.location->addresses(map_);
}

void Breakpoints::arm(Breakpoint& breakpoint) {
  std::optional<Watch>& watch = breakpoint.watch;
  breakpoint.hits = 0;
  for (const uint16_t address : addresses_of(breakpoint)) {
    by_address_[address].insert(breakpoint.number);
    if (!watch) computer().observe(address, kObserved);
    if (watch && watch->on_read) computer().observe(address, kObservedRead);
    if (watch && watch->on_write) computer().observe(address, kObservedWrite);
    if (watch) watch->bytes[address] = values_.machine().memory[address];
  }
  if (!watch) return;
  watch->touched.clear();
  deepest_watch_ = std::max(deepest_watch_, watch->depth);
}

void Breakpoints::note_access(Access access) {
  if (access.is_dummy) return;
  for (const unsigned number : by_address_.at(access.address)) {
    std::optional<Watch>& watch = all_.at(number).watch;
    if (!watch || !(access.is_write ? watch->on_write : watch->on_read)) continue;
    if (watch->touched.empty()) {
      watch->toucher = computer().latest_instruction();
      watch->steps_since = 0;
    }
    watch->touched.insert(access.address);
    pending_.insert(number);
  }
}

std::set<unsigned> Breakpoints::take_due() {
  std::set<unsigned> due = std::exchange(pending_, {});
  if (const auto here = by_address_.find(follower_->pc()); here != by_address_.end())
    due.insert(here->second.begin(), here->second.end());
  if (const size_t depth = follower_->calls().size(); depth < deepest_watch_) {
    deepest_watch_ = 0;
    for (const auto& [number, each] : all_) {
      if (!each.watch) continue;
      if (each.watch->depth > depth) {
        due.insert(number);
      } else {
        deepest_watch_ = std::max(deepest_watch_, each.watch->depth);
      }
    }
  }
  return due;
}

std::optional<std::string> Breakpoints::check() {
  if (pending_.empty() && follower_->calls().size() >= deepest_watch_ &&
      !computer().is_marked(follower_->pc(), kObserved))
    return std::nullopt;
  std::optional<std::string> cause;
  for (const unsigned number : take_due()) {
    Breakpoint& breakpoint = all_.at(number);
    if (!(breakpoint.watch ? check_watch(breakpoint) : check_location(breakpoint))) continue;
    if (!cause) cause = "";
    if (breakpoint.location && cause->empty()) {
      cause = fmt::format("\n{} {}, ",
                          breakpoint.is_temporary ? "Temporary breakpoint" : "Breakpoint", number);
    }
    if (breakpoint.is_temporary) remove(number);
  }
  const auto trap = traps_.find(follower_->pc());
  if (trap == traps_.end() || !follower_->is_about_to_run()) return cause;
  failure_ = trap->second;
  return cause.value_or(std::string(failure_->cause));
}

bool Breakpoints::counts_as_hit(Breakpoint& breakpoint) {
  if (!breakpoint.is_enabled) return false;
  try {
    const Scope scope{follower_->pc(), follower_->frame_pointer()};
    if (!breakpoint.condition.empty() &&
        values_.number_of(evaluate(breakpoint.condition, values_, scope)) == 0)
      return false;
  } catch (const InputError& error) {
    fmt::print(output_, "Error in the condition of breakpoint {}: {}\n", breakpoint.number,
               error.what());
  }
  ++breakpoint.hits;
  if (breakpoint.hits_to_ignore == 0) return true;
  --breakpoint.hits_to_ignore;
  return false;
}

bool Breakpoints::check_location(Breakpoint& breakpoint) {
  Location& location = *breakpoint.location;
  const bool is_reached = follower_->is_about_to_run() && location.is_reached(*follower_, map_);
  if (location.is_in_copy()) pending_.insert(breakpoint.number);
  return is_reached && counts_as_hit(breakpoint);
}

bool Breakpoints::check_watch(Breakpoint& breakpoint) {
  // A value of several bytes is written by several instructions, so the rest of the line runs
  // first.
  constexpr unsigned kLongestWait = 32;
  Watch& watch = *breakpoint.watch;
  if (follower_->calls().size() < watch.depth) {
    fmt::print(output_, "\nWatchpoint {} is deleted, since its function has returned.\n",
               breakpoint.number);
    breakpoint.is_temporary = true;
    return true;
  }
  if (watch.touched.empty()) return false;
  const uint16_t pc = follower_->pc();
  const bool is_on_line =
      map_.have_same_line(watch.toucher, pc) && pc > computer().latest_instruction();
  if (watch.bytes.size() > 1 && is_on_line && !computer().outcome() &&
      ++watch.steps_since < kLongestWait) {
    pending_.insert(breakpoint.number);
    return false;
  }
  const bool stops = report_change(breakpoint);
  for (const uint16_t address : std::exchange(watch.touched, {}))
    watch.bytes[address] = values_.machine().memory[address];
  return stops;
}

std::string Breakpoints::old_text_of(const Watch& watch) const {
  Machine& now = values_.machine();
  Machine earlier = now;
  for (const uint16_t address : watch.touched) earlier.memory[address] = watch.bytes.at(address);
  values_.attach(earlier);
  std::string text = values_.text_of(watch.value);
  values_.attach(now);
  return text;
}

// Gives whether there was anything to report.
bool Breakpoints::report_change(Breakpoint& breakpoint) {
  const Watch& watch = *breakpoint.watch;
  bool has_changed = std::ranges::any_of(watch.touched, [&](uint16_t address) {
    return watch.bytes.at(address) != values_.machine().memory[address];
  });
  // A bit-field shares its bytes with others.
  if (has_changed && watch.value.width != 0)
    has_changed = old_text_of(watch) != values_.text_of(watch.value);
  if ((!has_changed && !watch.on_read) || !counts_as_hit(breakpoint)) return false;
  const debug::Line* line = map_.line_at(watch.toucher);
  fmt::print(output_, "\nWatchpoint {}: {}, {} at {}\n", breakpoint.number, breakpoint.subject,
             has_changed ? "changed" : "accessed",
             line != nullptr ? map_.place_of(*line) : fmt::format("0x{:04x}", watch.toucher));
  if (has_changed) fmt::print(output_, "Old value = {}\n", old_text_of(watch));
  fmt::print(output_, "{} = {}\n", has_changed ? "New value" : "Value",
             values_.text_of(watch.value));
  return true;
}

}  // namespace xcc::sim
