#include "sim/debug/session.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/debug/expression.h"
#include "sim/debug/trace.h"

namespace xcc::sim {

Session::Session(const Image& image, const Settings& settings, const SourceMap& map,
                 std::function<bool()> wants_stop)
    : image_(image),
      settings_(settings),
      map_(map),
      wants_stop_(std::move(wants_stop)),
      values_(map) {
  restart(settings.input);
}

void Session::restart(std::FILE* input) {
  settings_.input = input;
  computer_ = computer_for(image_, settings_);
  follower_.emplace(*computer_, map_);
  values_.attach(computer_->machine());
  is_fresh_ = true;
  std::erase_if(breakpoints,
                [](const Breakpoint& old) { return old.watch && old.watch->depth > 0; });
  for (Breakpoint& breakpoint : breakpoints) {
    breakpoint.hits = 0;
    if (breakpoint.watch) remember(*breakpoint.watch);
  }
}

Breakpoint& Session::add(Breakpoint breakpoint) {
  breakpoint.number = ++breakpoint_count_;
  if (breakpoint.watch) remember(*breakpoint.watch);
  return breakpoints.emplace_back(std::move(breakpoint));
}

void Session::remember(Watch& watch) const {
  watch.bytes.clear();
  for (const uint16_t address : watch.addresses)
    watch.bytes.push_back(values_.machine().memory[address]);
  watch.text = values_.text_of(watch.value);
  watch.toucher.reset();
  watch.steps_since = 0;
}

void Session::note_access(Access access) {
  if (access.is_dummy) return;
  for (Breakpoint& breakpoint : breakpoints) {
    std::optional<Watch>& watch = breakpoint.watch;
    if (watch && !watch->toucher && (access.is_write ? watch->on_write : watch->on_read) &&
        std::ranges::binary_search(watch->addresses, access.address))
      watch->toucher = instruction_;
  }
}

bool Session::counts_as_hit(Breakpoint& breakpoint) {
  if (!breakpoint.is_enabled) return false;
  try {
    const Scope scope{follower_->pc(), follower_->frame_pointer()};
    if (!breakpoint.condition.empty() &&
        values_.number_of(evaluate(breakpoint.condition, values_, scope)) == 0)
      return false;
  } catch (const InputError& error) {
    fmt::print(settings_.output, "Error in the condition of breakpoint {}: {}\n", breakpoint.number,
               error.what());
  }
  ++breakpoint.hits;
  if (breakpoint.hits_to_ignore == 0) return true;
  --breakpoint.hits_to_ignore;
  return false;
}

bool Session::check_watch(Breakpoint& breakpoint) {
  // A value of several bytes is written by several instructions, so the rest of the line runs
  // first.
  constexpr unsigned kLongestWait = 32;
  Watch& watch = *breakpoint.watch;
  if (depth() < watch.depth) {
    fmt::print(settings_.output, "\nWatchpoint {} is deleted, since its function has returned.\n",
               breakpoint.number);
    return breakpoint.is_temporary = true;
  }
  if (!watch.toucher) return false;
  const uint16_t toucher = *watch.toucher;
  const bool is_on_line =
      map_.have_same_line(toucher, follower_->pc()) && follower_->pc() > instruction_;
  if (watch.addresses.size() > 1 && is_on_line && !computer_->outcome() &&
      ++watch.steps_since < kLongestWait)
    return false;

  const Watch old = watch;
  remember(watch);
  const bool has_changed = old.value.width != 0 ? old.text != watch.text : old.bytes != watch.bytes;
  if ((!has_changed && !watch.on_read) || !counts_as_hit(breakpoint)) return false;
  const debug::Line* line = map_.line_at(toucher);
  fmt::print(settings_.output, "\nWatchpoint {}: {}, {} at {}\n", breakpoint.number,
             breakpoint.subject, has_changed ? "changed" : "accessed",
             line != nullptr ? map_.place_of(*line) : fmt::format("0x{:04x}", toucher));
  if (has_changed) fmt::print(settings_.output, "Old value = {}\n", old.text);
  fmt::print(settings_.output, "{} = {}\n", has_changed ? "New value" : "Value", watch.text);
  return true;
}

// Gives the words that go before the frame, if the program is to stop.
std::optional<std::string> Session::check_breakpoints() {
  const bool is_about_to_run = !computer_->outcome() && !computer_->machine().cpu.interrupt_due;
  std::optional<std::string> cause;
  for (auto next = breakpoints.begin(); next != breakpoints.end();) {
    Breakpoint& breakpoint = *next;
    const bool stops = breakpoint.watch
                           ? check_watch(breakpoint)
                           : is_about_to_run && breakpoint.location->is_reached(*follower_, map_) &&
                                 counts_as_hit(breakpoint);
    if (stops && !cause) cause = "";
    if (stops && breakpoint.location && cause->empty()) {
      cause =
          fmt::format("\n{} {}, ", breakpoint.is_temporary ? "Temporary breakpoint" : "Breakpoint",
                      breakpoint.number);
    }
    next = stops && breakpoint.is_temporary ? breakpoints.erase(next) : std::next(next);
  }
  return cause;
}

void Session::report_stop(std::string_view cause) {
  fmt::print(settings_.output, "{}{}\n{}\n", cause, describe_frame(frames().front()),
             describe_line(follower_->pc()));
}

bool Session::run_until(const std::function<bool()>& has_arrived) {
  constexpr unsigned kStepsBetweenPolls = 1U << 16;
  if (computer_->outcome()) throw InputError("The program is not being run.");
  is_fresh_ = false;
  follower_->on_access = nullptr;
  if (std::ranges::any_of(breakpoints,
                          [](const Breakpoint& each) { return each.watch.has_value(); }))
    follower_->on_access = [this](Access access) { note_access(access); };
  for (uint64_t steps = 1;; ++steps) {
    instruction_ = follower_->pc();
    follower_->step();
    std::optional<std::string> cause = check_breakpoints();
    if (const std::optional<Outcome>& outcome = computer_->outcome()) {
      if (outcome->end == Outcome::End::exited) {
        fmt::print(settings_.output, "[The program exited with status {}]\n", outcome->status);
        return false;
      }
      cause = fmt::format("\nThe program stopped: {}.\n", outcome->reason);
    }
    if (!cause && has_arrived()) return true;
    if (!cause && steps % kStepsBetweenPolls == 0 && wants_stop_()) cause = "\nInterrupted.\n";
    if (cause) {
      report_stop(*cause);
      return false;
    }
  }
}

bool Session::resume() {
  if (const auto cause = std::exchange(is_fresh_, false) ? check_breakpoints() : std::nullopt) {
    report_stop(*cause);
    return false;
  }
  return run_until([] { return false; });
}

bool Session::step_instruction(bool enters_calls) {
  const size_t start = depth();
  return run_until([&] { return enters_calls || depth() <= start; });
}

// The start of a line, after the function's prologue.
bool Session::is_stopping_place(bool in_library) const {
  const uint16_t pc = follower_->pc();
  const debug::Line* line = map_.line_at(pc);
  const debug::Object* code = map_.code_at(pc);
  if (line == nullptr || code == nullptr || pc < code->body) return false;
  if (map_.info().files[line->file].is_library && !in_library) return false;
  const std::optional<uint16_t> previous = follower_->previous();
  return !previous || *previous < code->body || !map_.have_same_line(*previous, pc);
}

// As in gdb, calls of the library and interrupt handlers are passed over, and so is the rest of a
// line that a call returns to.
bool Session::step_line(bool enters_calls) {
  if (map_.info().lines.empty()) throw InputError("There are no lines to step by: use stepi.");
  uint16_t start = follower_->pc();
  size_t start_depth = depth();
  const debug::Line* line = map_.line_at(start);
  const bool in_library = line != nullptr && map_.info().files[line->file].is_library;
  const bool is_in_startup = line == nullptr && start_depth == 0;
  return run_until([&] {
    if (depth() < start_depth) {
      start = follower_->previous().value_or(follower_->pc());
      start_depth = depth();
    }
    if (computer_->machine().cpu.interrupt_due || !is_stopping_place(in_library)) return false;
    if (depth() > start_depth) {
      const std::span entered = std::span(follower_->calls()).subspan(start_depth);
      return (enters_calls || is_in_startup) &&
             std::ranges::count(entered, Call::Kind::interrupt, &Call::kind) == 0;
    }
    if (!enters_calls && map_.is_inlined_below(map_.function_at(start), follower_->pc()))
      return false;
    return !map_.have_same_line(start, follower_->pc());
  });
}

bool Session::finish(size_t frame) {
  const uint16_t start = frames()[frame].pc;
  const size_t start_depth = depth() - frame;
  const uint32_t function = map_.function_at(start);
  const debug::Object* code = map_.code_at(start);
  const bool is_inlined = code != nullptr && code->function != function;
  if (start_depth == 0 && !is_inlined)
    throw InputError("\"finish\" not meaningful in the outermost frame.");
  return run_until([&] {
    const uint16_t pc = follower_->pc();
    return depth() < start_depth ||
           (is_inlined && depth() == start_depth && map_.function_at(pc) != function &&
            !map_.is_inlined_below(function, pc));
  });
}

std::vector<Scope> Session::frames() const {
  std::vector<Scope> scopes{{follower_->pc(), follower_->frame_pointer()}};
  const std::vector<Call>& calls = follower_->calls();
  for (size_t index = calls.size(); index-- > 0;)
    scopes.push_back({calls[index].site, calls[index].frame_pointer});
  return scopes;
}

std::string Session::describe_frame(Scope scope) {
  const debug::Object* code = map_.code_at(scope.pc);
  if (code == nullptr) return fmt::format("0x{:04x} in ?? ()", scope.pc);
  const std::vector<debug::Function>& functions = map_.info().functions;
  const uint32_t function = map_.function_at(scope.pc);
  std::string arguments;
  for (const debug::Variable* variable : values_.locals_in(scope)) {
    if (!variable->is_parameter) continue;
    arguments += fmt::format("{}{}={}", arguments.empty() ? "" : ", ", variable->name,
                             values_.text_of(values_.value_of(*variable, scope)));
  }
  std::string text = fmt::format("{} ({})", functions[function].name, arguments);
  const debug::Line* line = map_.line_at(scope.pc);
  if (line == nullptr) return fmt::format("0x{:04x} in {}", scope.pc, text);
  text += " at " + map_.place_of(*line);
  return function == code->function ? text
                                    : text + ", inlined into " + functions[code->function].name;
}

std::string Session::describe_line(uint16_t address) const {
  const debug::Line* line = map_.line_at(address);
  if (line == nullptr) return describe_instruction(address);
  return fmt::format("{}\t{}", line->line, map_.text_of(line->file, line->line));
}

std::string Session::describe_instruction(uint16_t address) const {
  const Machine& machine = computer_->machine();
  const std::string name = map_.name_of(address);
  std::string text =
      fmt::format("{} 0x{:04x}{}:\t{}", address == machine.cpu.pc ? "=>" : "  ", address,
                  name.empty() ? "" : " <" + name + ">", disassemble(machine, address));
  const cpu::Mode mode = cpu::opcodes()[machine.memory[address]].mode;
  if (mode <= cpu::Mode::immediate || mode == cpu::Mode::relative) return text;
  const uint16_t word = machine.word_at(address + 1);
  const std::string operand = map_.name_of(cpu::size_of(mode) == 3 ? word : cpu::Native::low(word));
  return operand.empty() ? text : fmt::format("{}\t; {}", text, operand);
}

}  // namespace xcc::sim
