#include "sim/debug/source_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc::sim {

using debug::kNone;

std::optional<debug::Info> find_debug_info(const std::string& image_path, std::string_view image) {
  const std::string path = debug::info_path_for(image_path);
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return std::nullopt;
  debug::Info info = debug::read_info(read_file(path), path);
  if (info.checksum != debug::checksum_of(image)) {
    throw InputError(fmt::format("{} belongs to another build of {}: build with -g, or delete it",
                                 path, image_path));
  }
  return info;
}

static std::vector<uint32_t> by_address(const auto& runs) {
  std::vector<uint32_t> positions(0x10000, kNone);
  for (uint32_t position = 0; position < runs.size(); ++position)
    std::fill_n(positions.begin() + runs[position].address, runs[position].size, position);
  return positions;
}

SourceMap::SourceMap(debug::Info info)
    : info_(std::move(info)),
      lines_(by_address(info_.lines)),
      objects_(by_address(info_.objects)) {}

const debug::Line* SourceMap::line_at(uint16_t address) const {
  return lines_[address] == kNone ? nullptr : &info_.lines[lines_[address]];
}

const debug::Object* SourceMap::object_at(uint16_t address) const {
  return objects_[address] == kNone ? nullptr : &info_.objects[objects_[address]];
}

const debug::Object* SourceMap::code_at(uint16_t address) const {
  const debug::Object* object = object_at(address);
  return object != nullptr && object->function != kNone ? object : nullptr;
}

uint32_t SourceMap::function_at(uint16_t address) const {
  if (const debug::Line* line = line_at(address)) return line->function;
  const debug::Object* object = object_at(address);
  return object != nullptr ? object->function : kNone;
}

bool SourceMap::have_same_line(uint16_t one, uint16_t other) const {
  const debug::Line *first = line_at(one), *second = line_at(other);
  return first != nullptr && second != nullptr && first->file == second->file &&
         first->line == second->line;
}

bool SourceMap::is_inlined_below(uint32_t function, uint16_t address) const {
  const debug::Object* code = code_at(address);
  const uint32_t origin = function_at(address);
  if (function == kNone || code == nullptr || origin == code->function || origin == function)
    return false;
  std::vector<bool>& reached = reached_[function];
  if (!reached.empty()) return reached[origin];
  reached.resize(info_.functions.size());
  for (std::vector<uint32_t> pending{function}; !pending.empty();) {
    const debug::Function& caller = info_.functions[pending.back()];
    pending.pop_back();
    for (const uint32_t callee : caller.callees) {
      if (!reached[callee]) pending.push_back(callee);
      reached[callee] = true;
    }
  }
  return reached[origin];
}

std::string SourceMap::name_of(uint16_t address) const {
  const debug::Object* object = object_at(address);
  if (object == nullptr) return "";
  if (address == object->address) return object->name;
  return fmt::format("{}+{}", object->name, address - object->address);
}

std::string SourceMap::place_of(const debug::Line& line) const {
  return fmt::format("{}:{}", info_.files[line.file].path, line.line);
}

std::string_view SourceMap::text_of(uint32_t file, uint32_t line) const {
  const std::vector<std::string>& lines = info_.files[file].lines;
  return line - 1 < lines.size() ? std::string_view(lines[line - 1]) : "";
}

}  // namespace xcc::sim
