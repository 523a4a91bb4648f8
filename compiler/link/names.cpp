#include "compiler/link/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace xcc::linker {

std::string source_name(std::string_view name) {
  constexpr std::string_view kStatic = "static.", kCopy = ".copy";
  if (name.starts_with(kStatic)) name.remove_prefix(kStatic.size());
  for (;;) {
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    if (stem.size() == name.size() || !(stem.ends_with('.') || stem.ends_with(kCopy)))
      return std::string(name);
    name = stem.substr(0, stem.rfind('.'));
  }
}

std::string as_identifier(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

std::string show_addend(int32_t addend) { return addend == 0 ? "" : fmt::format("{:+}", addend); }

std::string show_line(const std::vector<std::string>& files, SourceLine line) {
  if (line.line == 0 || line.file >= files.size()) return "";
  std::string place = fmt::format("{}:{}", files[line.file], line.line);
  std::ranges::replace_if(place, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  return place;
}

}  // namespace xcc::linker
