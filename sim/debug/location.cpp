#include "sim/debug/location.h"

#include <fmt/core.h>

#include <algorithm>

namespace xcc::sim {

using debug::kNone;

// Any tail of a path names it. The user's files come before the library's.
static uint32_t find_file(std::string_view name, const debug::Info& info) {
  if (name.starts_with("./")) name.remove_prefix(2);
  const auto rank = [&](const debug::File& file) {
    if (file.path == name) return 0;
    const bool matches =
        file.path.ends_with(fmt::format("/{}", name)) || name.ends_with("/" + file.path);
    return !matches ? 3 : file.is_library ? 2 : 1;
  };
  const auto best = std::ranges::min_element(info.files, {}, rank);
  if (best == info.files.end() || rank(*best) == 3)
    throw InputError(fmt::format("No source file named {}.", name));
  return best - info.files.begin();
}

debug::Line find_source(std::string_view text, uint32_t present_file, const SourceMap& map) {
  const debug::Info& info = map.info();
  if (info.functions.empty())
    throw InputError(
        "There is no debug information: build with -g, or give an address as *0x2000.");
  const size_t colon = text.rfind(':');
  const bool has_file = colon != std::string_view::npos;
  const uint32_t file = has_file ? find_file(text.substr(0, colon), info) : present_file;
  const std::string_view name = text.substr(has_file ? colon + 1 : 0);
  if (const auto line = parse_number(name); line && *line <= UINT32_MAX && file != kNone)
    return {.file = file, .line = static_cast<uint32_t>(*line), .function = kNone};

  std::optional<debug::Line> found;
  for (uint32_t index = 0; index < info.functions.size(); ++index) {
    const debug::Function& function = info.functions[index];
    if (function.name == name && (function.file == file || (!has_file && !found)))
      found = {.file = function.file, .line = function.line, .function = index};
  }
  if (!found) throw InputError(fmt::format("Function \"{}\" not defined.", name));
  return *found;
}

static bool is_inlined_copy(const debug::Line& line, uint32_t function, const SourceMap& map) {
  if (line.function != function) return false;
  const debug::Object* code = map.code_at(line.address);
  return code != nullptr && code->function != function;
}

Location::Location(debug::Line source, const SourceMap& map) {
  if (source.function != kNone) {
    find_function(source.function, map);
    return;
  }
  const std::vector<debug::Function>& functions = map.info().functions;
  const auto around = std::ranges::find_if(functions, [&](const debug::Function& function) {
    return function.file == source.file && function.line <= source.line &&
           source.line <= function.last_line;
  });
  const debug::Line* next = nullptr;
  for (const debug::Line& line : map.info().lines) {
    if (line.file != source.file || line.line < source.line) continue;
    if (around != functions.end() && line.line > around->last_line) continue;
    if (next == nullptr || line.line < next->line) next = &line;
  }
  if (next == nullptr)
    throw InputError(fmt::format("There is no code for {}.", map.place_of(source)));
  if (std::min(source.line, next->line) <= functions[next->function].line) {
    find_function(next->function, map);
    return;
  }
  kind_ = Kind::line;
  address_ = next->address;
}

void Location::find_function(uint32_t function, const SourceMap& map) {
  const debug::Info& info = map.info();
  kind_ = Kind::function;
  function_ = function;
  for (const debug::Line& line : info.lines) {
    if (!is_inlined_copy(line, function, map)) continue;
    if (last_line_ == 0) address_ = line.address;
    last_line_ = std::max(last_line_, line.line);
  }
  const auto own = std::ranges::find(info.objects, function, &debug::Object::function);
  if (own == info.objects.end() && last_line_ == 0) {
    throw InputError(
        fmt::format("Function \"{}\" has no code: it is unused, or was optimised away.",
                    info.functions[function].name));
  }
  if (own != info.objects.end()) address_ = own->body;
}

std::vector<uint16_t> Location::addresses(const SourceMap& map) const {
  if (kind_ == Kind::address) return {address_};
  std::vector<uint16_t> found;
  for (const debug::Line& line : map.info().lines) {
    const bool belongs = kind_ == Kind::line ? map.have_same_line(line.address, address_)
                                             : is_inlined_copy(line, function_, map);
    for (uint32_t byte = 0; belongs && byte < line.size; ++byte)
      found.push_back(line.address + byte);
  }
  for (const debug::Object& code : map.info().objects) {
    if (kind_ == Kind::function && code.function == function_) found.push_back(code.body);
  }
  return found;
}

bool Location::is_reached(const Follower& follower, const SourceMap& map) {
  const uint16_t pc = follower.pc();
  if (kind_ == Kind::address) return pc == address_;
  if (kind_ == Kind::function) return enters_function(follower, map);
  if (!map.have_same_line(pc, address_)) return false;
  const std::optional<uint16_t> previous = follower.previous();
  if (!previous || !map.have_same_line(pc, *previous)) return true;
  // A loop that is all on this line.
  return pc == map.line_at(pc)->address && map.line_at(*previous) == map.line_at(pc);
}

bool Location::enters_function(const Follower& follower, const SourceMap& map) {
  const uint16_t pc = follower.pc();
  const std::optional<uint16_t> previous = follower.previous();
  const debug::Object* code = map.code_at(pc);
  if (code == nullptr) return false;
  if (code->function == function_) return pc == code->body && (!previous || *previous < pc);
  if (map.function_at(pc) != function_) {
    if (!map.is_inlined_below(function_, pc)) is_in_copy_ = false;
    return false;
  }
  // The caller's instructions can be mixed in. After those, a copy that had not come to its last
  // line goes on further down, in the code and in the source.
  const uint32_t line = map.line_at(pc)->line;
  const bool resumes = map.code_at(latest_) == code && pc > latest_ && line >= latest_line_ &&
                       latest_line_ < last_line_;
  const bool goes_on = previous && (resumes || map.function_at(*previous) == function_ ||
                                    (is_in_copy_ && map.is_inlined_below(function_, *previous)));
  is_in_copy_ = true;
  latest_ = pc;
  latest_line_ = line;
  return !goes_on;
}

std::string Location::describe(const SourceMap& map) const {
  std::string text = fmt::format("0x{:04x}", address_);
  if (const debug::Line* line = map.line_at(address_))
    text += fmt::format(": file {}, line {}", map.info().files[line->file].path, line->line);
  return last_line_ != 0 ? text + ", and each inlined copy" : text;
}

}  // namespace xcc::sim
