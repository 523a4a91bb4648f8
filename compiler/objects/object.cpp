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

// 0 if there is none.
unsigned number_in(std::string_view digits) {
  unsigned number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

std::string show_flags(const Object& object) {
  const Options& options = object.options;
  std::string flags = "flags";
  if (object.has_level) flags += fmt::format(" {}", name_of(options.level));
  if (options.leaf_inline_cap) flags += fmt::format(" -Fli{}", *options.leaf_inline_cap);
  if (options.unroll_cap) flags += fmt::format(" -Flu{}", *options.unroll_cap);
  if (options.const_caching)
    flags += fmt::format(" -fcacheconst={}", name_of(*options.const_caching));
  if (options.is_local) flags += " -flocal";
  if (!object.machine.empty()) flags += " --target=" + object.machine;
  if (options.validation != Validation::off) flags += " --validate";
  return flags;
}

// Takes what it knows. The caller compares the result with the text.
Object read_flags(std::string_view flags) {
  const auto value_of = [&](std::string_view flag) -> std::optional<std::string_view> {
    const size_t at = flags.find(flag);
    if (at == std::string_view::npos) return std::nullopt;
    const std::string_view rest = flags.substr(at + flag.size());
    return rest.substr(0, rest.find(' '));
  };
  const auto cap_of = [&](std::string_view flag) -> std::optional<unsigned> {
    const std::optional<std::string_view> digits = value_of(flag);
    return digits ? std::optional(number_in(*digits)) : std::nullopt;
  };
  Object object{.has_level = value_of("-O").has_value(),
                .machine = std::string(value_of("--target=").value_or(""))};
  Options& options = object.options;
  options.leaf_inline_cap = cap_of("-Fli");
  options.unroll_cap = cap_of("-Flu");
  options.is_local = value_of("-flocal").has_value();
  if (value_of("--validate")) options.validation = Validation::on;
  for (const Level level : kLevels) {
    if (value_of(name_of(level))) options.level = level;
  }
  for (const ConstCaching mode : kCachingModes) {
    if (value_of("-fcacheconst=") == name_of(mode)) options.const_caching = mode;
  }
  return object;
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
  const unsigned version = number_in(digits);
  if (version > kObjectVersion) {
    throw refusal(fmt::format("the object has version {}, and this xcc reads only version {}",
                              version, kObjectVersion));
  }
  const std::string_view digest = take_line(file);
  if (digits != std::to_string(kObjectVersion) || digest != "sha256 " + sha256(file))
    throw refusal("the object is damaged");

  const std::string_view flags = take_line(file);
  Object object = read_flags(flags);
  if (flags != show_flags(object))
    throw refusal("the object has flags that this xcc does not know");
  object.unit = ir::parse(file, name);
  return object;
}

}  // namespace xcc
