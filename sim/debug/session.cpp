#include "sim/debug/session.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/debug/trace.h"

namespace xcc::sim {

static constexpr size_t kNeverFast = SIZE_MAX;

Session::Session(const Image& image, const Settings& settings, const SourceMap& map,
                 std::function<bool()> wants_stop)
    : image_(image),
      settings_(settings),
      map_(map),
      wants_stop_(std::move(wants_stop)),
      values_(map),
      breakpoints_(map, values_, settings.output) {
  restart(settings.input);
}

void Session::restart(std::FILE* input) {
  settings_.input = input;
  computer_ = computer_for(image_, settings_);
  follower_.emplace(*computer_, map_);
  values_.attach(computer_->machine());
  is_fresh_ = true;
  breakpoints_.attach(*follower_);
}

void Session::report_stop(std::string_view cause) {
  fmt::print(settings_.output, "{}{}\n{}\n", cause, describe_frame(frames().front()),
             describe_line(follower_->pc()));
}

bool Session::run_until(size_t fast_depth, const std::function<bool()>& has_arrived) {
  constexpr uint64_t kCyclesBetweenPolls = 1 << 20;
  if (computer_->outcome()) throw InputError("The program is not being run.");
  is_fresh_ = false;
  const uint64_t& cycles = computer_->machine().cycles;
  for (uint64_t polled = cycles;;) {
    if (depth() < fast_depth || breakpoints_.need_every_step() || !follower_->hurry())
      follower_->step();
    std::optional<std::string> cause = breakpoints_.check();
    if (const std::optional<Outcome>& outcome = computer_->outcome()) {
      if (outcome->end == Outcome::End::exited) {
        fmt::print(settings_.output, "[The program exited with status {}]\n", outcome->status);
        return false;
      }
      cause = fmt::format("\nThe program stopped: {}.\n", outcome->reason);
    }
    if (!cause && has_arrived()) return true;
    if (!cause && cycles - polled >= kCyclesBetweenPolls) {
      polled = cycles;
      if (wants_stop_()) cause = "\nInterrupted.\n";
    }
    if (cause) {
      report_stop(*cause);
      return false;
    }
  }
}

bool Session::resume() {
  if (const auto cause = std::exchange(is_fresh_, false) ? breakpoints_.check() : std::nullopt) {
    report_stop(*cause);
    return false;
  }
  return run_until(0, [] { return false; });
}

bool Session::step_instruction(bool enters_calls) {
  const size_t start = depth();
  return run_until(enters_calls ? kNeverFast : start + 1,
                   [&] { return enters_calls || depth() <= start; });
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
bool Session::step_line(Stride stride) {
  if (map_.info().lines.empty()) throw InputError("There are no lines to step by: use stepi.");
  uint16_t start = follower_->pc();
  size_t start_depth = depth();
  const debug::Line* line = map_.line_at(start);
  const bool in_library = line != nullptr && map_.info().files[line->file].is_library;
  const bool is_in_startup = line == nullptr && start_depth == 0;
  const bool enters_calls = stride == Stride::into_calls;
  const auto is_behind = [&, first = start, first_depth = start_depth] {
    const debug::Line* here = map_.line_at(follower_->pc());
    return line != nullptr && depth() == first_depth && here->function == line->function &&
           (here->line <= line->line || follower_->pc() < first);
  };
  return run_until(enters_calls || is_in_startup ? kNeverFast : start_depth + 1, [&] {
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
    if (stride == Stride::past_loops && is_behind()) return false;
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
  return run_until(is_inlined ? start_depth + 1 : 0, [&] {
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
