#include "sim/debug/viewer.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/support/text.h"
#include "sim/debug/expression.h"
#include "sim/debug/trace.h"

namespace xcc::sim {

using debug::kNone;

static constexpr uint32_t kListedLines = 10;

void Viewer::say(Text line) const { fmt::print(output_, "{}\n", line); }

Value Viewer::value_of(Text expression) { return evaluate(expression, values(), scope()); }

void Viewer::leave_frame() {
  frame_ = 0;
  listed_.reset();
}

// Before the program has come to a line, that is where `main` is.
debug::Line Viewer::present_line() const {
  const debug::Line* line = map_.line_at(scope().pc);
  return line != nullptr ? *line : find_source("main", kNone, map_);
}

debug::Line Viewer::source_in(Text text) const {
  const bool has_main =
      std::ranges::count(map_.info().functions, "main", &debug::Function::name) != 0;
  return find_source(text, has_main ? present_line().file : kNone, map_);
}

void Viewer::show_frame(size_t frame, Scope place) {
  say(fmt::format("#{:<2} {}", frame, session_.describe_frame(place)));
}

// The startup code is left out, unless there is nothing else.
size_t Viewer::frame_count() const {
  const std::vector<Scope> frames = session_.frames();
  const debug::Object* outermost = map_.code_at(frames.back().pc);
  const bool hides = frames.size() > 1 && outermost != nullptr && outermost->name == "__xcc_start";
  return frames.size() - (hides ? 1 : 0);
}

void Viewer::backtrace(Text count) {
  const bool is_full = count.starts_with("full");
  if (is_full) take_until(count, " ");
  const std::vector<Call>& calls = session_.follower().calls();
  const std::vector<Scope> frames = session_.frames();
  const size_t shown = std::min(frame_count(), count_in(count, SIZE_MAX));
  for (size_t frame = 0; frame < shown; ++frame) {
    if (frame > 0 && calls[calls.size() - frame].kind == Call::Kind::interrupt)
      say("    <interrupt>");
    show_frame(frame, frames[frame]);
    if (is_full) show_variables(frames[frame], false, "        ");
  }
}

void Viewer::select(size_t frame) {
  if (frame >= frame_count()) throw InputError("There is no such frame.");
  frame_ = frame;
  listed_.reset();
  show_frame(frame, scope());
  say(session_.describe_line(scope().pc));
}
void Viewer::select_frame(Text number) { select(count_in(number, frame_)); }
void Viewer::up(Text count) { select(frame_ + count_in(count, 1)); }
void Viewer::down(Text count) { select(frame_ - count_in(count, 1)); }

std::string Viewer::printed(Text text) {
  const Text format = text.starts_with('/') ? take_until(text, " ").substr(1) : "";
  if (format.size() > 1 || format.find_first_not_of("xdutc") != Text::npos)
    throw InputError(fmt::format("Undefined output format \"{}\".", format));
  const Value value = value_of(text);
  const std::string shown = values().text_of(value, format.empty() ? 0 : format[0]);
  const debug::Type& type = values().type_of(value);
  const bool shows_type = type.kind == debug::Type::Kind::pointer && format.empty();
  return fmt::format("{} = {}{}", text, shows_type ? "(" + type.name + ") " : "", shown);
}

void Viewer::print(Text text) { say(printed(text)); }

void Viewer::display(Text text) {
  if (text.empty()) return show_displays();
  const std::string first = printed(text);
  displays_[++display_count_] = text;
  say(fmt::format("{}: {}", display_count_, first));
}

void Viewer::undisplay(Text numbers) {
  if (numbers.empty()) displays_.clear();
  while (!numbers.empty()) {
    const Text word = take_until(numbers, " ");
    if (displays_.erase(count_in(word, 0)) == 0)
      throw InputError(fmt::format("No display number {}.", word));
  }
}

void Viewer::show_displays() {
  for (const auto& [number, text] : displays_) {
    try {
      say(fmt::format("{}: {}", number, printed(text)));
    } catch (const InputError&) {
      continue;  // its names are out of scope here
    }
  }
}

void Viewer::show_type_name(Text text) { say("type = " + values().type_of(value_of(text)).name); }

void Viewer::show_type(Text text) {
  const Value value = value_of(text);
  show_type_name(text);
  for (const debug::Enumerator& each : values().type_of(value).enumerators)
    say(fmt::format("    {} = {},", each.name, each.value));
  for (const debug::Member& member : values().type_of(value).members) {
    say(fmt::format("    {} {}{};", values().type_of({member.type}).name, member.name,
                    member.width != 0 ? fmt::format(" : {}", member.width) : ""));
  }
}

void Viewer::show_variables(Scope place, bool parameters, Text indent) {
  size_t count = 0;
  for (const debug::Variable* variable : values().locals_in(place)) {
    if (variable->is_parameter != parameters) continue;
    say(fmt::format("{}{} = {}", indent, variable->name,
                    values().text_of(values().value_of(*variable, place))));
    ++count;
  }
  if (count == 0) say(fmt::format("{}No {}.", indent, parameters ? "arguments" : "locals"));
}

void Viewer::show_registers() {
  const Machine& machine = values().machine();
  const auto& r = machine.cpu.registers;
  for (const auto& [name, byte] : {std::pair("a", r.a), {"x", r.x}, {"y", r.y}, {"sp", r.s}})
    say(fmt::format("{0:<7}0x{1:02x}    {1}", name, byte));
  say(fmt::format("p      0x{:02x}    {}", r.status(false), flags_of(machine)));
  say(trimmed(fmt::format("pc     0x{:04x}  {}", machine.cpu.pc, map_.name_of(machine.cpu.pc))));
  say(fmt::format("cycles {}", machine.cycles));
}

// x/NFU ADDRESS
void Viewer::examine(Text text) {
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
      std::min<uint64_t>(count_in(digits, options.empty() ? kUsualBytes : 1), kMemorySize / size);
  if (format == 'i') return show_instructions(address, UINT32_MAX, count);
  if (format == 's') return say(fmt::format("0x{:04x}:\t{}", address, values().string_at(address)));
  show_memory(address, count, size, format);
}

void Viewer::show_memory(uint16_t address, uint64_t count, unsigned size, char format) {
  constexpr unsigned kPerRow = 8;
  const uint32_t type = values().type_named(fmt::format("uint{}_t", 8 * size)).value_or(0);
  while (count > 0) {
    std::string row = fmt::format("0x{:04x}:", address);
    for (unsigned column = 0; column < kPerRow && count > 0; ++column, --count, address += size) {
      const Value item{type, true, address};
      row += format == 'x' ? fmt::format(" 0x{:0{}x}",
                                         static_cast<uint64_t>(values().number_of(item)), 2 * size)
                           : " " + values().text_of(item, format);
    }
    say(row);
  }
}

void Viewer::show_instructions(uint32_t address, uint32_t end, uint64_t count) {
  for (std::optional<uint16_t> previous; address < std::min(end, kMemorySize) && count > 0;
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

void Viewer::disassemble(Text text) {
  const Text first = take_until(text, ",");
  const uint32_t address = first.empty() ? scope().pc : address_in(first);
  if (!text.empty())
    return show_instructions(address, address_in(text) + (text.starts_with('+') ? address : 0),
                             UINT64_MAX);
  const debug::Object* code = map_.code_at(address);
  if (code == nullptr) return show_instructions(address, UINT32_MAX, kListedLines);
  show_instructions(code->address, code->address + code->size, UINT64_MAX);
}

void Viewer::list(Text text) {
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

void Viewer::show_result(const debug::Object& code) {
  const uint32_t type = map_.info().functions[code.function].result;
  if (type == kNone || code.result.empty() ||
      map_.info().types[type].kind > debug::Type::Kind::pointer)
    return;
  const Machine& machine = values().machine();
  const auto& r = machine.cpu.registers;
  uint64_t bits = 0;
  for (size_t byte = code.result.size(); byte-- > 0;) {
    const int32_t place = code.result[byte];
    bits =
        bits << 8 | (place == debug::Object::kInA   ? r.a
                     : place == debug::Object::kInX ? r.x
                     : place == debug::Object::kInY ? r.y
                                                    : machine.memory[static_cast<uint16_t>(place)]);
  }
  say(fmt::format("Value returned is {}",
                  values().text_of({type, false, static_cast<int64_t>(bits)})));
}

}  // namespace xcc::sim
