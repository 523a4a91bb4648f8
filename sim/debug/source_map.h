// Answers what lies at an address, from an image's debug information.
#pragma once

#include <map>
#include <optional>

#include "semantics/debug/info.h"

namespace xcc::sim {

// Nothing if there is no such file beside the image. Throws InputError if it is another build's.
std::optional<debug::Info> find_debug_info(const std::string& image_path, std::string_view image);

class SourceMap {
 public:
  explicit SourceMap(debug::Info info = {});

  const debug::Info& info() const { return info_; }

  // These give null, or debug::kNone, where there is none.
  const debug::Line* line_at(uint16_t address) const;
  const debug::Object* object_at(uint16_t address) const;
  const debug::Object* code_at(uint16_t address) const;
  // For inlined code, the function that it came from.
  uint32_t function_at(uint16_t address) const;
  bool have_same_line(uint16_t one, uint16_t other) const;

  // Whether the code at an address may be there because `function` calls it, at any remove.
  bool is_inlined_below(uint32_t function, uint16_t address) const;

  // As "table+2", or empty.
  std::string name_of(uint16_t address) const;
  // As "game.c:12".
  std::string place_of(const debug::Line& line) const;
  std::string_view text_of(uint32_t file, uint32_t line) const;

 private:
  debug::Info info_;
  std::vector<uint32_t> lines_, objects_;                  // by address
  mutable std::map<uint32_t, std::vector<bool>> reached_;  // by function, as they are asked for
};

}  // namespace xcc::sim
