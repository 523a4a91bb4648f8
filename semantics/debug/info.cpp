#include "semantics/debug/info.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "semantics/support/error.h"

namespace xcc::debug {

using Json = nlohmann::json;

static constexpr int kVersion = 1;
static constexpr uint32_t kMemorySize = 0x10000;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Member, name, type, offset, first_bit, width)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Enumerator, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, kind, name, size, target, members, tag, enumerators)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, name, is_parameter, types)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Split, start, size, stride)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Piece, address, splits, is_encoded)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, name, type, file, line, last_use, function, storage,
                                   is_parameter, pieces)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Function, name, file, line, last_line, callees, result)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Object, name, address, size, function, body, result, is_outlined)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Line, address, size, file, line, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(File, path, lines, is_library)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Info, checksum, is_optimised, frame_pointer, files, types,
                                   functions, variables, objects, lines)

// Sources need not be UTF-8.
static std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

static bool is_none_or_in(uint32_t position, const auto& items) {
  return position == kNone || position < items.size();
}

static bool are_sound(const std::vector<Type>& types) {
  using enum Type::Kind;
  const auto is_member = [&](const Member& member) {
    return member.type < types.size() && member.first_bit < 8 && member.width <= 64;
  };
  return std::ranges::all_of(types, [&](const Type& type) {
    const bool has_target = type.kind == pointer || type.kind == array;
    const bool is_scalar = type.kind > opaque && type.kind < array;
    return type.kind <= record &&
           (has_target ? type.target < types.size() : type.target == kNone) &&
           (!is_scalar || type.size <= 8) && std::ranges::all_of(type.members, is_member);
  });
}

static bool is_sound(const Info& info) {
  using std::ranges::all_of;
  const auto is_function = [&](uint32_t position) { return position < info.functions.size(); };
  const auto fits = [](const auto& run) { return run.size <= kMemorySize - run.address; };
  const auto function = [&](const Function& f) {
    return is_none_or_in(f.file, info.files) && is_none_or_in(f.result, info.types) &&
           all_of(f.callees, is_function);
  };
  const auto piece = [](const Piece& p) {
    return std::ranges::count(p.splits, 0U, &Split::stride) == 0;
  };
  const auto variable = [&](const Variable& v) {
    return v.type < info.types.size() && is_none_or_in(v.file, info.files) &&
           is_none_or_in(v.function, info.functions) && all_of(v.pieces, piece);
  };
  const auto object = [&](const Object& o) {
    return fits(o) && is_none_or_in(o.function, info.functions);
  };
  const auto line = [&](const Line& l) {
    return fits(l) && l.file < info.files.size() && is_function(l.function);
  };
  return are_sound(info.types) && all_of(info.functions, function) &&
         all_of(info.variables, variable) && all_of(info.objects, object) &&
         all_of(info.lines, line);
}

// FNV-1a. It has only to tell one build from another.
std::string checksum_of(std::string_view image) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : image) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  return fmt::format("{:016x}", hash);
}

std::string write_description(const Description& description) { return text_of(description); }

std::string write_info(const Info& info) {
  Json json = info;
  json["version"] = kVersion;
  return text_of(json) + "\n";
}

Description read_description(std::string_view text) {
  try {
    auto description = Json::parse(text.substr(0, text.find('\n'))).get<Description>();
    if (!description.types.empty() && are_sound(description.types)) return description;
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("the description of a symbol is damaged: {}", error.what()));
  }
  throw InputError("the description of a symbol refers to a type that it does not have");
}

Info read_info(std::string_view text, const std::string& name) {
  try {
    const Json json = Json::parse(text);
    if (const int version = json.at("version"); version != kVersion) {
      throw InputError(fmt::format("{}: debug information of version {}, where {} is needed", name,
                                   version, kVersion));
    }
    if (auto info = json.get<Info>(); is_sound(info)) return info;
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: not debug information from xcc: {}", name, error.what()));
  }
  throw InputError(fmt::format("{}: the debug information is damaged", name));
}

}  // namespace xcc::debug
