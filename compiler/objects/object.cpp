#include "compiler/objects/object.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compiler/support/digest.h"
#include "semantics/ir/text.h"
#include "semantics/support/error.h"

namespace xcc {
namespace {

constexpr std::string_view kMagic = "xcc object ";

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string show_flags(const Object& object) {
  return fmt::format("flags{}{}", object.level ? fmt::format(" {}", name_of(*object.level)) : "",
                     object.wants_validation ? " --validate" : "");
}

}  // namespace

std::string write_object(const Object& object) {
  const std::string body = show_flags(object) + "\n" + ir::print(object.unit);
  return fmt::format("{}{}\nsha256 {}\n{}", kMagic, kObjectVersion, sha256(body), body);
}

Object read_object(std::string_view file, const std::string& name) {
  const auto refusal = [&](std::string_view problem) {
    return InputError(fmt::format("{}: error: {}; compile it again with 'xcc -c'", name, problem));
  };
  if (!file.starts_with(kMagic)) throw refusal("this is not an object of xcc's");
  const std::string_view digits = take_line(file).substr(kMagic.size());
  unsigned version = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), version);
  if (version > kObjectVersion) {
    throw refusal(fmt::format("the object has version {}, and this xcc reads only version {}",
                              version, kObjectVersion));
  }
  const std::string_view digest = take_line(file);
  if (digits != std::to_string(kObjectVersion) || digest != "sha256 " + sha256(file))
    throw refusal("the object is damaged");

  const std::string_view flags = take_line(file);
  Object object{.wants_validation = flags.ends_with(" --validate")};
  for (const Level level : kLevels) {
    if (flags.starts_with(show_flags({.level = level}))) object.level = level;
  }
  if (flags != show_flags(object))
    throw refusal("the object has flags that this xcc does not know");
  object.unit = ir::parse(file, name);
  return object;
}

}  // namespace xcc
