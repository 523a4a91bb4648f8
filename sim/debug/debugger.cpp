#include "sim/debug/debugger.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "semantics/support/text.h"
#include "sim/debug/viewer.h"

namespace xcc::sim {
namespace {

using Stride = Session::Stride;

// It adds the commands that run the program, stop it and change it.
class Debugger : public Viewer {
 public:
  using Viewer::Viewer;

  void obey(Text line) {
    has_run_ = false;
    const Text name(line.begin(), std::ranges::find_if_not(
                                      line, [](unsigned char c) { return std::isalpha(c); }));
    const std::string verb = lower_case(std::string(name));
    (this->*find_command(verb.empty() ? line : verb).action)(trimmed(line.substr(name.size())));
    if (has_run_ && !outcome()) show_displays();
  }

  const std::optional<Outcome>& outcome() const { return session_.follower().computer().outcome(); }

  bool has_quit = false;

 private:
  struct Command {
    Text name, abbreviation;
    void (Debugger::*action)(Text);
    Text arguments, help;
  };
  static const std::vector<Command>& commands();

  static const Command& find_command(Text name) {
    std::vector<const Command*> found;
    for (const Command& command : commands()) {
      if (command.name == name || command.abbreviation == name) return command;
      if (command.name.starts_with(name)) found.push_back(&command);
    }
    if (found.size() == 1) return *found[0];
    throw InputError(fmt::format("{} command \"{}\". Try \"help\".",
                                 found.empty() ? "Undefined" : "Ambiguous", name));
  }

  // Running.

  void prepare_to_run() {
    leave_frame();
    has_run_ = true;
  }

  // The program cannot share standard input with the commands.
  void run(Text redirection) {
    std::FILE* input = nullptr;
    if (!redirection.empty()) {
      if (!redirection.starts_with('<')) throw InputError("\"run\" takes only \"< FILE\".");
      const std::string path(trimmed(redirection.substr(1)));
      input = std::fopen(path.c_str(), "rb");
      if (input == nullptr) throw InputError(fmt::format("{}: {}.", path, std::strerror(errno)));
    }
    input_.reset(input);
    session_.restart(input);
    resume("");
  }

  void start(Text redirection) {
    set_temporary_breakpoint("main");
    run(redirection);
  }

  void resume(Text count) {
    prepare_to_run();
    for (uint64_t left = count_in(count, 1); left > 0; --left) {
      session_.resume();
      if (outcome()) return;
    }
  }

  void advance(Text where) {
    set_temporary_breakpoint(where);
    resume("");
  }

  void step(Text count, bool is_by_line, const std::function<bool()>& take_step) {
    prepare_to_run();
    const auto call = [&] { return std::pair(session_.depth(), map_.function_at(scope().pc)); };
    for (uint64_t left = count_in(count, 1); left > 0; --left) {
      const auto before = call();
      const uint16_t from = scope().pc;
      if (!take_step()) return;
      const uint16_t pc = scope().pc;
      if (call() != before) say(session_.describe_frame(scope()));
      if (is_by_line || (map_.line_at(pc) != nullptr && !map_.have_same_line(from, pc)))
        say(session_.describe_line(pc));
      if (!is_by_line) say(session_.describe_instruction(pc));
    }
  }

  template <Stride How>
  void step_line(Text count) {
    step(count, true, [&] { return session_.step_line(How); });
  }

  template <bool EntersCalls>
  void step_instruction(Text count) {
    step(count, false, [&] { return session_.step_instruction(EntersCalls); });
  }

  void until(Text where) { where.empty() ? step_line<Stride::past_loops>("") : advance(where); }

  void finish(Text /*nothing*/) {
    const size_t frame = frame_;
    const uint16_t pc = scope().pc;
    prepare_to_run();
    if (!session_.finish(frame)) return;
    say(session_.describe_frame(scope()));
    say(session_.describe_line(scope().pc));
    const debug::Object* code = map_.code_at(pc);
    if (code != nullptr && code->function == map_.function_at(pc)) show_result(*code);
  }

  void quit(Text /*nothing*/) { has_quit = true; }

  // Breakpoints.

  Breakpoints& breakpoints() const { return session_.breakpoints(); }

  Location location_in(Text text) {
    if (text.empty()) return Location(scope().pc);
    return text.starts_with('*') ? Location(address_in(text.substr(1)))
                                 : Location(source_in(text), map_);
  }

  void add_breakpoint(Text text, bool is_temporary) {
    const Text subject = take_until(text, text.starts_with("if ") ? "if " : " if ");
    const Breakpoint& added = breakpoints().add({.subject = std::string(subject),
                                                 .condition = std::string(text),
                                                 .location = location_in(subject),
                                                 .is_temporary = is_temporary});
    say(fmt::format("{} {} at {}.", is_temporary ? "Temporary breakpoint" : "Breakpoint",
                    added.number, added.location->describe(map_)));
  }
  void set_breakpoint(Text text) { add_breakpoint(text, false); }
  void set_temporary_breakpoint(Text text) { add_breakpoint(text, true); }

  template <bool OnRead, bool OnWrite>
  void watch(Text text) {
    const Text subject = take_until(text, " if ");
    Value value = value_of(subject);
    if (!value.is_object) value = values().byte_at(values().number_of(value));
    Watch watch{OnRead, OnWrite, value};
    if (values().addresses_of(value).empty())
      throw InputError(
          fmt::format("Cannot watch {}, which is {}.", subject, values().text_of(value)));
    if (value.is_local) watch.depth = session_.depth() - frame_;
    const Breakpoint& added = breakpoints().add({.subject = std::string(subject),
                                                 .condition = std::string(text),
                                                 .watch = std::move(watch)});
    say(fmt::format("Watchpoint {}: {}", added.number, subject));
  }

  Breakpoint& take_breakpoint(Text& text) {
    const Text word = take_until(text, " ");
    Breakpoint* found = breakpoints().find(std::min<uint64_t>(count_in(word, 0), UINT32_MAX));
    if (found == nullptr) throw InputError(fmt::format("No breakpoint number {}.", word));
    return *found;
  }

  // With no numbers, all of them.
  std::vector<unsigned> breakpoints_in(Text numbers) {
    std::set<unsigned> named;
    if (numbers.empty()) {
      for (const auto& [number, each] : breakpoints().all()) named.insert(number);
    }
    while (!numbers.empty()) named.insert(take_breakpoint(numbers).number);
    return {named.begin(), named.end()};
  }

  void remove(Text numbers) {
    for (const unsigned number : breakpoints_in(numbers)) breakpoints().remove(number);
  }

  void clear(Text where) {
    const uint16_t address = location_in(where).address();
    std::vector<unsigned> numbers = breakpoints_in("");
    std::erase_if(numbers, [&](unsigned number) {
      const std::optional<Location>& location = breakpoints().find(number)->location;
      return !location || location->address() != address;
    });
    if (numbers.empty()) throw InputError("There is no breakpoint there.");
    for (const unsigned number : numbers) {
      breakpoints().remove(number);
      say(fmt::format("Deleted breakpoint {}.", number));
    }
  }

  template <bool IsEnabled>
  void enable(Text numbers) {
    for (const unsigned number : breakpoints_in(numbers))
      breakpoints().find(number)->is_enabled = IsEnabled;
  }

  void set_condition(Text text) {
    Breakpoint& breakpoint = take_breakpoint(text);
    breakpoint.condition = text;
  }

  void ignore(Text text) {
    Breakpoint& breakpoint = take_breakpoint(text);
    breakpoint.hits_to_ignore = count_in(text, 0);
  }

  void show_breakpoints() const {
    if (breakpoints().all().empty()) say("No breakpoints or watchpoints.");
    for (const auto& [number, each] : breakpoints().all()) {
      say(fmt::format("{:<3} {} {}{}{}{}, hits: {}", number,
                      each.watch ? "watchpoint" : "breakpoint", each.subject,
                      each.location ? " at " + each.location->describe(map_) : "",
                      each.condition.empty() ? "" : ", if " + each.condition,
                      each.is_enabled ? "" : ", disabled", each.hits));
    }
  }

  // The rest.

  void set(Text text) {
    if (text.starts_with("var ") || text.starts_with("variable ")) take_until(text, " ");
    if (text.find('=') == Text::npos) throw InputError("Expected \"set var NAME = VALUE\".");
    value_of(text);
  }

  void info(Text text) {
    const Text subject = take_until(text, " ");
    const auto is = [&](Text name) { return !subject.empty() && name.starts_with(subject); };
    if (is("registers")) return show_registers();
    if (is("breakpoints") || is("watchpoints")) return show_breakpoints();
    if (is("locals") || is("args")) return show_variables(scope(), is("args"));
    if (is("stack")) return backtrace(text);
    throw InputError("\"info\" takes registers, breakpoints, locals, args or stack.");
  }

  void help(Text name) {
    for (const Command& command : commands()) {
      if (command.help.empty() || (!name.empty() && command.action != find_command(name).action))
        continue;
      const std::string usage = fmt::format("{} {}", command.name, command.arguments);
      say(fmt::format("{:<26} {:<4} {}", usage, command.abbreviation, command.help));
    }
  }

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> input_{nullptr, std::fclose};
  bool has_run_ = false;  // in this command
};

const std::vector<Debugger::Command>& Debugger::commands() {
  using D = Debugger;
  // clang-format off
  static const std::vector<Command> kCommands{
      {"run", "r", &D::run, "[< FILE]", "Run from the start, with FILE as the program's input"},
      {"start", "", &D::start, "[< FILE]", "Run from the start to main"},
      {"continue", "c", &D::resume, "[N]", "Go on"},
      {"advance", "", &D::advance, "PLACE", "Go on to a place"},
      {"step", "s", &D::step_line<Stride::into_calls>, "[N]", "Go to the next line, into calls"},
      {"next", "n", &D::step_line<Stride::over_calls>, "[N]", "Go to the next line, over calls"},
      {"until", "u", &D::until, "[PLACE]", "Go to a later line, past the end of a loop"},
      {"stepi", "si", &D::step_instruction<true>, "[N]", "Run one instruction"},
      {"nexti", "ni", &D::step_instruction<false>, "[N]", "Run one instruction, or a whole call"},
      {"finish", "fin", &D::finish, "", "Go on until the selected function returns"},
      {"break", "b", &D::set_breakpoint, "PLACE [if EXPR]", "Stop at FILE:LINE, LINE, FUNCTION or *ADDRESS"},
      {"tbreak", "tb", &D::set_temporary_breakpoint, "PLACE [if EXPR]", "Stop there once"},
      {"watch", "wa", &D::watch<false, true>, "EXPR [if EXPR]", "Stop when a variable or an address changes"},
      {"rwatch", "", &D::watch<true, false>, "EXPR [if EXPR]", "Stop when it is read"},
      {"awatch", "", &D::watch<true, true>, "EXPR [if EXPR]", "Stop when it is read or written"},
      {"delete", "d", &D::remove, "[N...]", "Delete breakpoints and watchpoints"},
      {"clear", "", &D::clear, "[PLACE]", "Delete the breakpoints at a place"},
      {"disable", "dis", &D::enable<false>, "[N...]", "Turn them off"},
      {"enable", "en", &D::enable<true>, "[N...]", "Turn them on"},
      {"condition", "", &D::set_condition, "N [EXPR]", "Set or drop a condition"},
      {"ignore", "", &D::ignore, "N COUNT", "Pass a breakpoint COUNT times"},
      {"backtrace", "bt", &D::backtrace, "[full] [N]", "Show the calls that are under way, and with full their locals"},
      {"where", "", &D::backtrace},
      {"frame", "f", &D::select_frame, "[N]", "Select one of them"},
      {"up", "", &D::up, "[N]", "Select the caller"},
      {"down", "", &D::down, "[N]", "Select the callee"},
      {"print", "p", &D::print, "[/xdutc] EXPR", "Show a C expression; $a, $x, $y, $sp, $p and $pc are registers"},
      {"display", "", &D::display, "[/xdutc] [EXPR]", "Show it now, and at each stop"},
      {"undisplay", "", &D::undisplay, "[N...]", "Stop doing so"},
      {"set", "", &D::set, "var EXPR = EXPR", "Change a variable, memory or a register"},
      {"whatis", "", &D::show_type_name, "EXPR", "Show its type"},
      {"ptype", "", &D::show_type, "EXPR", "Show its type, with the members"},
      {"x", "", &D::examine, "[/NFU] ADDRESS", "Show N items; F is one of xdutcsi, and U one of bhwg"},
      {"info", "i", &D::info, "SUBJECT", "Show registers, breakpoints, locals or args"},
      {"list", "l", &D::list, "[PLACE[,LAST]]", "Show source"},
      {"disassemble", "", &D::disassemble, "[FROM[,TO]]", "Show a function's code, or a range"},
      {"help", "h", &D::help, "[COMMAND]", "Show this"},
      {"quit", "q", &D::quit, "", "Leave"},
      {"exit", "", &D::quit},
  };
  // clang-format on
  return kCommands;
}

}  // namespace

std::optional<Outcome> run_debugger(const Image& image, const Settings& settings,
                                    const SourceMap& map, const Console& console) {
  Session session(image, settings, map, console.wants_stop);
  Debugger debugger(session, map, settings.output);
  if (map.info().is_optimised)
    fmt::print(console.errors,
               "note: at this level locals are not shown and globals can lag; -O0 has both\n");
  while (!debugger.has_quit) {
    const std::optional<std::string> command = console.read_command();
    if (!command) break;
    Text line = *command;
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    line = trimmed(line);
    try {
      if (!line.empty() && !line.starts_with('#')) debugger.obey(line);
    } catch (const InputError& error) {
      std::fflush(settings.output);
      fmt::print(console.errors, "{}\n", error.what());
    }
    std::fflush(settings.output);
  }
  if (const Trap* trap = session.breakpoints().failure(); trap != nullptr && !debugger.outcome())
    return Outcome{.status = trap->status};
  return debugger.outcome();
}

}  // namespace xcc::sim
