#include "sim/debug/debugger.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "semantics/support/text.h"
#include "sim/debug/expression.h"
#include "sim/debug/session.h"
#include "sim/debug/trace.h"

namespace xcc::sim {
namespace {

using debug::kNone;
using Text = std::string_view;

constexpr uint32_t kListedLines = 10;

Text trimmed(Text text) {
  constexpr Text kSpaces = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpaces)));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

// Takes what comes before the separator, and leaves what comes after it.
Text take_until(Text& rest, Text separator) {
  const Text taken = rest.substr(0, rest.find(separator));
  rest = trimmed(rest.substr(std::min(rest.size(), taken.size() + separator.size())));
  return trimmed(taken);
}

uint64_t count_in(Text text, uint64_t usual) {
  const std::optional<uint64_t> count = text.empty() ? usual : parse_number(text);
  if (!count) throw InputError(fmt::format("Invalid number \"{}\".", text));
  return *count;
}

class Debugger {
 public:
  Debugger(const Image& image, const Settings& settings, const SourceMap& map,
           const Console& console)
      : session_(image, settings, map, console.wants_stop), map_(map), output_(settings.output) {}

  void obey(Text line) {
    const Text name(line.begin(), std::ranges::find_if_not(
                                      line, [](unsigned char c) { return std::isalpha(c); }));
    const std::string verb = lower_case(std::string(name));
    (this->*find_command(verb.empty() ? line : verb).action)(trimmed(line.substr(name.size())));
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

  void say(Text line) const { fmt::print(output_, "{}\n", line); }
  Scope scope() const { return session_.frames()[frame_]; }
  Values& values() { return session_.values(); }
  Value value_of(Text expression) { return evaluate(expression, values(), scope()); }
  uint16_t address_in(Text expression) { return values().number_of(value_of(expression)); }

  // Before the program has come to a line, that is where `main` is.
  debug::Line present_line() const {
    const debug::Line* line = map_.line_at(scope().pc);
    return line != nullptr ? *line : find_source("main", kNone, map_);
  }

  debug::Line source_in(Text text) const {
    const bool has_main =
        std::ranges::count(map_.info().functions, "main", &debug::Function::name) != 0;
    return find_source(text, has_main ? present_line().file : kNone, map_);
  }

  // Running.

  void leave_frame() {
    frame_ = 0;
    listed_.reset();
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
    leave_frame();
    for (uint64_t left = count_in(count, 1); left > 0; --left) {
      session_.resume();
      if (outcome()) return;
    }
  }

  void advance(Text where) {
    set_temporary_breakpoint(where);
    resume("");
  }

  template <bool ByLine, bool EntersCalls>
  void step(Text count) {
    leave_frame();
    for (uint64_t left = count_in(count, 1); left > 0; --left) {
      const auto call = [&] {
        return std::pair(session_.frames().size(), map_.function_at(scope().pc));
      };
      const auto before = call();
      const uint16_t from = scope().pc;
      if (!(ByLine ? session_.step_line(EntersCalls) : session_.step_instruction(EntersCalls)))
        return;
      const uint16_t pc = scope().pc;
      if (call() != before) say(session_.describe_frame(scope()));
      if (ByLine || (map_.line_at(pc) != nullptr && !map_.have_same_line(from, pc)))
        say(session_.describe_line(pc));
      if (!ByLine) say(session_.describe_instruction(pc));
    }
  }

  void finish(Text /*nothing*/) {
    const size_t frame = frame_;
    const uint16_t pc = scope().pc;
    leave_frame();
    if (!session_.finish(frame)) return;
    say(session_.describe_frame(scope()));
    say(session_.describe_line(scope().pc));
    const debug::Object* code = map_.code_at(pc);
    if (code != nullptr && code->function == map_.function_at(pc)) show_result(*code);
  }

  void show_result(const debug::Object& code) {
    const uint32_t type = map_.info().functions[code.function].result;
    if (type == kNone || code.result.empty() ||
        map_.info().types[type].kind > debug::Type::Kind::pointer)
      return;
    const Machine& machine = values().machine();
    const auto& r = machine.cpu.registers;
    uint64_t bits = 0;
    for (size_t byte = code.result.size(); byte-- > 0;) {
      const int32_t place = code.result[byte];
      bits = bits << 8 |
             (place == debug::Object::kInA   ? r.a
              : place == debug::Object::kInX ? r.x
              : place == debug::Object::kInY ? r.y
                                             : machine.memory[static_cast<uint16_t>(place)]);
    }
    say(fmt::format("Value returned is {}",
                    values().text_of({type, false, static_cast<int64_t>(bits)})));
  }

  void quit(Text /*nothing*/) { has_quit = true; }

  // Breakpoints.

  Location location_in(Text text) {
    if (text.empty()) return Location(scope().pc);
    return text.starts_with('*') ? Location(address_in(text.substr(1)))
                                 : Location(source_in(text), map_);
  }

  void add_breakpoint(Text text, bool is_temporary) {
    const Text subject = take_until(text, text.starts_with("if ") ? "if " : " if ");
    const Breakpoint& added = session_.add({.subject = std::string(subject),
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
    Watch watch{OnRead, OnWrite, value, values().addresses_of(value)};
    if (watch.addresses.empty())
      throw InputError(
          fmt::format("Cannot watch {}, which is {}.", subject, values().text_of(value)));
    std::ranges::sort(watch.addresses);
    if (value.is_local) watch.depth = session_.frames().size() - 1 - frame_;
    const Breakpoint& added = session_.add({.subject = std::string(subject),
                                            .condition = std::string(text),
                                            .watch = std::move(watch)});
    say(fmt::format("Watchpoint {}: {}", added.number, subject));
  }

  Breakpoint& take_breakpoint(Text& text) {
    const Text word = take_until(text, " ");
    const auto found =
        std::ranges::find(session_.breakpoints, count_in(word, 0), &Breakpoint::number);
    if (found == session_.breakpoints.end())
      throw InputError(fmt::format("No breakpoint number {}.", word));
    return *found;
  }

  void remove(Text numbers) {
    if (numbers.empty()) session_.breakpoints.clear();
    while (!numbers.empty()) {
      const unsigned number = take_breakpoint(numbers).number;
      std::erase_if(session_.breakpoints,
                    [&](const Breakpoint& each) { return each.number == number; });
    }
  }

  template <bool IsEnabled>
  void enable(Text numbers) {
    if (numbers.empty()) {
      for (Breakpoint& breakpoint : session_.breakpoints) breakpoint.is_enabled = IsEnabled;
    }
    while (!numbers.empty()) take_breakpoint(numbers).is_enabled = IsEnabled;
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
    if (session_.breakpoints.empty()) say("No breakpoints or watchpoints.");
    for (const Breakpoint& each : session_.breakpoints) {
      say(fmt::format("{:<3} {} {}{}{}{}, hits: {}", each.number,
                      each.watch ? "watchpoint" : "breakpoint", each.subject,
                      each.location ? " at " + each.location->describe(map_) : "",
                      each.condition.empty() ? "" : ", if " + each.condition,
                      each.is_enabled ? "" : ", disabled", each.hits));
    }
  }

  // The stack.

  void show_frame(size_t frame) {
    say(fmt::format("#{:<2} {}", frame, session_.describe_frame(session_.frames()[frame])));
  }

  // The startup code is left out, unless there is nothing else.
  size_t frame_count() const {
    const std::vector<Scope> frames = session_.frames();
    const debug::Object* outermost = map_.code_at(frames.back().pc);
    const bool hides =
        frames.size() > 1 && outermost != nullptr && outermost->name == "__xcc_start";
    return frames.size() - (hides ? 1 : 0);
  }

  void backtrace(Text count) {
    const std::vector<Call>& calls = session_.follower().calls();
    for (size_t frame = 0; frame < std::min(frame_count(), count_in(count, SIZE_MAX)); ++frame) {
      if (frame > 0 && calls[calls.size() - frame].kind == Call::Kind::interrupt)
        say("    <interrupt>");
      show_frame(frame);
    }
  }

  void select(size_t frame) {
    if (frame >= frame_count()) throw InputError("There is no such frame.");
    frame_ = frame;
    listed_.reset();
    show_frame(frame);
    say(session_.describe_line(scope().pc));
  }
  void select_frame(Text number) { select(count_in(number, frame_)); }
  void up(Text count) { select(frame_ + count_in(count, 1)); }
  void down(Text count) { select(frame_ - count_in(count, 1)); }

  // Data.

  void print(Text text) {
    const Text format = text.starts_with('/') ? take_until(text, " ").substr(1) : "";
    if (format.size() > 1 || format.find_first_not_of("xdutc") != Text::npos)
      throw InputError(fmt::format("Undefined output format \"{}\".", format));
    const Value value = value_of(text);
    const std::string shown = values().text_of(value, format.empty() ? 0 : format[0]);
    const debug::Type& type = values().type_of(value);
    const bool shows_type = type.kind == debug::Type::Kind::pointer && format.empty();
    say(fmt::format("{} = {}{}", text, shows_type ? "(" + type.name + ") " : "", shown));
  }

  void set(Text text) {
    if (text.starts_with("var ") || text.starts_with("variable ")) take_until(text, " ");
    if (text.find('=') == Text::npos) throw InputError("Expected \"set var NAME = VALUE\".");
    value_of(text);
  }

  void show_type_name(Text text) { say("type = " + values().type_of(value_of(text)).name); }

  void show_type(Text text) {
    const Value value = value_of(text);
    show_type_name(text);
    for (const debug::Member& member : values().type_of(value).members) {
      say(fmt::format("    {} {}{};", values().type_of({member.type}).name, member.name,
                      member.width != 0 ? fmt::format(" : {}", member.width) : ""));
    }
  }

  void show_variables(bool parameters) {
    size_t count = 0;
    for (const debug::Variable* variable : values().locals_in(scope())) {
      if (variable->is_parameter != parameters) continue;
      say(fmt::format("{} = {}", variable->name,
                      values().text_of(values().value_of(*variable, scope()))));
      ++count;
    }
    if (count == 0) say(parameters ? "No arguments." : "No locals.");
  }

  void show_registers() {
    const Machine& machine = values().machine();
    const auto& r = machine.cpu.registers;
    for (const auto& [name, byte] : {std::pair("a", r.a), {"x", r.x}, {"y", r.y}, {"sp", r.s}})
      say(fmt::format("{0:<7}0x{1:02x}    {1}", name, byte));
    say(fmt::format("p      0x{:02x}    {}", r.status(false), flags_of(machine)));
    say(trimmed(fmt::format("pc     0x{:04x}  {}", machine.cpu.pc, map_.name_of(machine.cpu.pc))));
    say(fmt::format("cycles {}", machine.cycles));
  }

  void info(Text text) {
    const Text subject = take_until(text, " ");
    const auto is = [&](Text name) { return !subject.empty() && name.starts_with(subject); };
    if (is("registers")) return show_registers();
    if (is("breakpoints") || is("watchpoints")) return show_breakpoints();
    if (is("locals") || is("args")) return show_variables(is("args"));
    if (is("stack")) return backtrace(text);
    throw InputError("\"info\" takes registers, breakpoints, locals, args or stack.");
  }

  // x/NFU ADDRESS
  void examine(Text text) {
    constexpr uint64_t kUsualBytes = 16;
    const Text options = text.starts_with('/') ? take_until(text, " ").substr(1) : "";
    const Text digits = options.substr(0, options.find_first_not_of("0123456789"));
    char format = 'x';
    unsigned size = 1;
    for (const char letter : options.substr(digits.size())) {
      if (const size_t unit = Text("bhwg").find(letter); unit != Text::npos) {
        size = 1U << unit;
      } else if (Text("xdutcsi").find(letter) != Text::npos) {
        format = letter;
      } else {
        throw InputError(fmt::format("Undefined output format \"{}\".", letter));
      }
    }
    const uint16_t address = address_in(text);
    const uint64_t count =
        std::min<uint64_t>(count_in(digits, options.empty() ? kUsualBytes : 1), 0x10000 / size);
    if (format == 'i') return show_instructions(address, UINT32_MAX, count);
    if (format == 's')
      return say(fmt::format("0x{:04x}:\t{}", address, values().string_at(address)));
    show_memory(address, count, size, format);
  }

  void show_memory(uint16_t address, uint64_t count, unsigned size, char format) {
    constexpr unsigned kPerRow = 8;
    const uint32_t type = values().type_named(fmt::format("uint{}_t", 8 * size)).value_or(0);
    while (count > 0) {
      std::string row = fmt::format("0x{:04x}:", address);
      for (unsigned column = 0; column < kPerRow && count > 0; ++column, --count, address += size) {
        const Value item{type, true, address};
        row += format == 'x'
                   ? fmt::format(" 0x{:0{}x}", static_cast<uint64_t>(values().number_of(item)),
                                 2 * size)
                   : " " + values().text_of(item, format);
      }
      say(row);
    }
  }

  // Code.

  void show_instructions(uint32_t address, uint32_t end, uint64_t count) {
    for (std::optional<uint16_t> previous; address < std::min(end, 0x10000U) && count > 0;
         --count) {
      const debug::Line* line = map_.line_at(address);
      if (line != nullptr && !(previous && map_.have_same_line(*previous, address)))
        say(fmt::format("{}\t{}", map_.place_of(*line),
                        trimmed(map_.text_of(line->file, line->line))));
      say(session_.describe_instruction(address));
      previous = address;
      address += cpu::size_of(cpu::opcodes()[values().machine().memory[address]].mode);
    }
  }

  void disassemble(Text text) {
    const Text first = take_until(text, ",");
    const uint32_t address = first.empty() ? scope().pc : address_in(first);
    if (!text.empty())
      return show_instructions(address, address_in(text) + (text.starts_with('+') ? address : 0),
                               UINT64_MAX);
    const debug::Object* code = map_.code_at(address);
    if (code == nullptr) return show_instructions(address, UINT32_MAX, kListedLines);
    show_instructions(code->address, code->address + code->size, UINT64_MAX);
  }

  void list(Text text) {
    const Text where = take_until(text, ",");
    if (!where.empty() || !listed_) {
      const debug::Line centre = where.empty() ? present_line() : source_in(where);
      if (centre.file == kNone) throw InputError("That function has no source.");
      listed_ = centre;
      if (text.empty()) listed_->line -= std::min(centre.line, kListedLines / 2);
      listed_->line = std::max(listed_->line, 1U);
    }
    const debug::File& file = map_.info().files[listed_->file];
    if (listed_->line > file.lines.size())
      throw InputError(fmt::format("{} has {} lines.", file.path, file.lines.size()));
    const uint64_t last =
        std::min(count_in(text, listed_->line + kListedLines - 1), file.lines.size());
    for (uint32_t& line = listed_->line; line <= last; ++line)
      say(fmt::format("{}\t{}", line, file.lines[line - 1]));
  }

  void help(Text name) {
    for (const Command& command : commands()) {
      if (command.help.empty() || (!name.empty() && command.action != find_command(name).action))
        continue;
      const std::string usage = fmt::format("{} {}", command.name, command.arguments);
      say(fmt::format("{:<26} {:<4} {}", usage, command.abbreviation, command.help));
    }
  }

  Session session_;
  const SourceMap& map_;
  std::FILE* output_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> input_{nullptr, std::fclose};
  size_t frame_ = 0;
  std::optional<debug::Line> listed_;  // where `list` goes on
};

const std::vector<Debugger::Command>& Debugger::commands() {
  using D = Debugger;
  // clang-format off
  static const std::vector<Command> kCommands{
      {"run", "r", &D::run, "[< FILE]", "Run from the start, with FILE as the program's input"},
      {"start", "", &D::start, "[< FILE]", "Run from the start to main"},
      {"continue", "c", &D::resume, "[N]", "Go on"},
      {"advance", "", &D::advance, "PLACE", "Go on to a place"},
      {"step", "s", &D::step<true, true>, "[N]", "Go to the next line, into calls"},
      {"next", "n", &D::step<true, false>, "[N]", "Go to the next line, over calls"},
      {"stepi", "si", &D::step<false, true>, "[N]", "Run one instruction"},
      {"nexti", "ni", &D::step<false, false>, "[N]", "Run one instruction, or a whole call"},
      {"finish", "fin", &D::finish, "", "Go on until the selected function returns"},
      {"break", "b", &D::set_breakpoint, "PLACE [if EXPR]", "Stop at FILE:LINE, LINE, FUNCTION or *ADDRESS"},
      {"tbreak", "tb", &D::set_temporary_breakpoint, "PLACE [if EXPR]", "Stop there once"},
      {"watch", "wa", &D::watch<false, true>, "EXPR [if EXPR]", "Stop when a variable or an address changes"},
      {"rwatch", "", &D::watch<true, false>, "EXPR [if EXPR]", "Stop when it is read"},
      {"awatch", "", &D::watch<true, true>, "EXPR [if EXPR]", "Stop when it is read or written"},
      {"delete", "d", &D::remove, "[N...]", "Delete breakpoints and watchpoints"},
      {"disable", "dis", &D::enable<false>, "[N...]", "Turn them off"},
      {"enable", "en", &D::enable<true>, "[N...]", "Turn them on"},
      {"condition", "", &D::set_condition, "N [EXPR]", "Set or drop a condition"},
      {"ignore", "", &D::ignore, "N COUNT", "Pass a breakpoint COUNT times"},
      {"backtrace", "bt", &D::backtrace, "[N]", "Show the calls that are under way"},
      {"where", "", &D::backtrace},
      {"frame", "f", &D::select_frame, "[N]", "Select one of them"},
      {"up", "", &D::up, "[N]", "Select the caller"},
      {"down", "", &D::down, "[N]", "Select the callee"},
      {"print", "p", &D::print, "[/xdutc] EXPR", "Show a C expression; $a, $x, $y, $sp, $p and $pc are registers"},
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
  Debugger debugger(image, settings, map, console);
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
  return debugger.outcome();
}

}  // namespace xcc::sim
