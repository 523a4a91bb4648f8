#include "sim/debug/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "semantics/support/error.h"

namespace xcc::sim {

using debug::kNone;
using Kind = debug::Type::Kind;
using Storage = debug::Variable::Storage;

// As in gdb, this many elements or characters are printed.
static constexpr int kMostElements = 200;

Values::Values(const SourceMap& map)
    : map_(map), types_(map.info().types.begin(), map.info().types.end()) {
  for (uint32_t number = 0; number < types_.size(); ++number) {
    type_numbers_.emplace(types_[number], number);
    type_names_.emplace(types_[number].name, number);
    for (const debug::Enumerator& each : types_[number].enumerators)
      enumerators_[each.name].try_emplace(each.value, number);
  }
  for (const debug::Variable& variable : map.info().variables)
    variables_[{variable.function, variable.name}].push_back(&variable);
  for (auto& [key, namesakes] : variables_) {
    if (key.first != kNone) std::ranges::stable_sort(namesakes, {}, &debug::Variable::line);
  }
  add({Kind::unsigned_, "char", 1});
  add({Kind::signed_, "signed char", 1});
  byte_type_ = add({Kind::unsigned_, "unsigned char", 1});
  for (const auto& [name, size] :
       {std::pair("short", 2U), {"int", 2U}, {"long", 4U}, {"long long", 8U}}) {
    add({Kind::unsigned_, fmt::format("unsigned {}", name), size});
    integer_type_ = add({Kind::signed_, name, size});
  }
  add({Kind::unsigned_, "unsigned", 2});
  for (const uint32_t size : {1, 2, 4, 8}) {
    add({Kind::unsigned_, fmt::format("uint{}_t", 8 * size), size});
    add({Kind::signed_, fmt::format("int{}_t", 8 * size), size});
  }
  code_type_ = add({Kind::opaque, "code"});
}

uint32_t Values::add(debug::Type type) {
  const auto [entry, is_new] = type_numbers_.emplace(type, types_.size());
  if (is_new) type_names_.emplace(types_.emplace_back(std::move(type)).name, entry->second);
  return entry->second;
}

std::optional<uint32_t> Values::type_named(std::string_view name) const {
  const auto found = type_names_.find(name);
  return found == type_names_.end() ? std::nullopt : std::optional(found->second);
}

uint32_t Values::pointer_to(uint32_t type) {
  std::string name = types_[type].name;
  if (const size_t bounds = name.find('[');
      types_[type].kind == Kind::array && bounds < name.size())
    return add({Kind::pointer, name.insert(bounds, "(*)"), 2, type});
  return add({Kind::pointer, name + (name.ends_with('*') ? "*" : " *"), 2, type});
}

uint32_t Values::array_of(uint32_t type, uint32_t length) {
  const debug::Type& element = types_[type];
  return add(
      {Kind::array, fmt::format("{} [{}]", element.name, length), element.size * length, type});
}

// The ends of blocks are not known. Of two with one name, the later hides the earlier for as long
// as it is in use, or once both are out of use.
const debug::Variable* Values::local_named(std::string_view name, const debug::Line& here) const {
  const auto namesakes = variables_.find({here.function, name});
  if (namesakes == variables_.end()) return nullptr;
  const debug::Variable* visible = nullptr;
  for (const debug::Variable* variable : namesakes->second) {
    if (variable->line > here.line && !variable->is_parameter) continue;
    if (visible == nullptr || here.line <= variable->last_use || here.line > visible->last_use)
      visible = variable;
  }
  return visible;
}

std::vector<const debug::Variable*> Values::locals_in(Scope scope) const {
  const debug::Line* here = map_.line_at(scope.pc);
  if (here == nullptr) return {};
  std::vector<const debug::Variable*> locals;
  for (auto next = variables_.lower_bound({here->function, ""});
       next != variables_.end() && next->first.first == here->function; ++next) {
    if (const auto* local = local_named(next->first.second, *here)) locals.push_back(local);
  }
  const debug::Variable* first = map_.info().variables.data();
  std::ranges::sort(locals, {}, [&](auto* each) { return std::pair(each->line, each - first); });
  return locals;
}

Value Values::value_of(const debug::Variable& variable, Scope scope) const {
  static const debug::Variable kGone;
  Value value{variable.type, true, 0, &variable, 0, 0, variable.storage != Storage::static_};
  // An inlined copy has locals of its own.
  const debug::Object* code = map_.code_at(scope.pc);
  if (value.is_local && (code == nullptr || code->function != variable.function)) {
    value.scattered = &kGone;
  } else if (const auto& pieces = variable.pieces;
             pieces.size() == 1 && pieces[0].splits.empty() && !pieces[0].is_encoded) {
    value.scattered = nullptr;
    value.number =
        pieces[0].address + (variable.storage == Storage::stacked ? scope.frame_pointer : 0);
  }
  return value;
}

Value Values::named(std::string_view name, Scope scope) {
  const debug::Line* here = map_.line_at(scope.pc);
  if (const debug::Variable* local = here != nullptr ? local_named(name, *here) : nullptr)
    return value_of(*local, scope);
  if (const auto globals = variables_.find({kNone, name}); globals != variables_.end()) {
    const debug::Variable* global = globals->second.front();
    for (const debug::Variable* variable : globals->second) {
      if (here != nullptr && variable->file == here->file) global = variable;
    }
    return value_of(*global, scope);
  }
  if (const auto found = enumerators_.find(name); found != enumerators_.end()) {
    if (found->second.size() > 1)
      throw InputError(fmt::format("\"{}\" has different values in different enums.", name));
    const auto& [number, type] = *found->second.begin();
    return {type, false, number};
  }
  const auto object = std::ranges::find(map_.info().objects, name, &debug::Object::name);
  if (object == map_.info().objects.end())
    throw InputError(fmt::format("No symbol \"{}\" in current context.", name));
  return {object->function != kNone ? code_type_ : array_of(byte_type_, object->size), true,
          object->address};
}

static Value part_of(Value whole, const debug::Member& member) {
  whole.type = member.type;
  whole.number += member.offset;
  whole.first_bit = member.first_bit;
  whole.width = member.width;
  return whole;
}

std::optional<Value> Values::find_member(const Value& record, std::string_view name,
                                         unsigned depth) const {
  constexpr unsigned kDeepestAnonymous = 16;
  for (const debug::Member& member : type_of(record).members) {
    if (member.name == name) return part_of(record, member);
    if (!member.name.empty() || depth == kDeepestAnonymous) continue;
    if (const auto inner = find_member(part_of(record, member), name, depth + 1)) return inner;
  }
  return std::nullopt;
}

Value Values::member_of(const Value& record, std::string_view name) const {
  if (const auto member = find_member(record, name, 0)) return *member;
  throw InputError(fmt::format("'{}' has no member named {}.", type_of(record).name, name));
}

uint32_t Values::size_of(const Value& value) const {
  return value.width != 0 ? (value.first_bit + value.width + 7U) / 8 : type_of(value).size;
}

// Turns an offset in a scattered variable into one in the piece that holds that byte.
const debug::Piece* Values::locate(const Value& object, int64_t& offset) const {
  if (offset < 0 || offset >= types_[object.scattered->type].size) return nullptr;
  for (const debug::Piece& piece : object.scattered->pieces) {
    int64_t within = offset;
    const auto holds = [&](debug::Split split) {
      const int64_t in_field = within % split.stride - split.start;
      within = within / split.stride * split.size + in_field;
      return in_field >= 0 && in_field < split.size;
    };
    if (!std::ranges::all_of(piece.splits, holds)) continue;
    offset = within;
    return &piece;
  }
  return nullptr;
}

std::optional<uint16_t> Values::address_of_byte(const Value& object, uint32_t byte) const {
  int64_t offset = object.number + byte;
  if (object.scattered == nullptr) return offset;
  const debug::Piece* piece = locate(object, offset);
  if (piece == nullptr || piece->is_encoded) return std::nullopt;
  return piece->address + offset;
}

std::string Values::why_unknown(const Value& object) const {
  for (uint32_t byte = 0; byte < size_of(object); ++byte) {
    int64_t offset = object.number + byte;
    if (const debug::Piece* piece = locate(object, offset); piece != nullptr && piece->is_encoded)
      return fmt::format("<optimised into a narrower form, at 0x{:04x}>", piece->address);
  }
  return addresses_of(object).empty() ? "<optimised out>" : "<partly optimised out>";
}

std::vector<uint16_t> Values::addresses_of(const Value& object) const {
  if (!object.is_object) throw InputError("That value is not in memory.");
  std::vector<uint16_t> addresses;
  for (uint32_t byte = 0; byte < std::min(size_of(object), kMemorySize); ++byte) {
    if (const auto address = address_of_byte(object, byte)) addresses.push_back(*address);
  }
  return addresses;
}

uint16_t Values::address_of(const Value& object) const {
  if (object.is_object && object.scattered == nullptr) return object.number;
  const std::vector<uint16_t> addresses = addresses_of(object);
  if (addresses.empty()) throw InputError(fmt::format("That value is {}.", why_unknown(object)));
  if (addresses.size() != size_of(object) ||
      addresses.back() + 1U - addresses[0] != size_of(object))
    throw InputError("The optimiser has split that value, so it has no one address.");
  return addresses[0];
}

// A signed value has its sign extended.
std::optional<uint64_t> Values::bits_of(const Value& value) const {
  const unsigned width = value.width != 0 ? value.width : 8 * type_of(value).size;
  uint64_t bits = value.is_object ? 0 : value.number;
  for (unsigned bit = 0; value.is_object && bit < width; ++bit) {
    const unsigned position = value.first_bit + bit;
    const std::optional<uint16_t> address = address_of_byte(value, position / 8);
    if (!address) return std::nullopt;
    bits |= static_cast<uint64_t>(machine_->memory[*address] >> position % 8 & 1) << bit;
  }
  if (width == 0) return 0;
  bits &= low_mask(width);
  return type_of(value).kind == Kind::signed_ ? as_signed(bits, width) : bits;
}

int64_t Values::number_of(const Value& value) const {
  const Kind kind = type_of(value).kind;
  if (kind == Kind::array || kind == Kind::opaque) return address_of(value);
  if (kind == Kind::record || kind == Kind::floating)
    throw InputError(fmt::format("A '{}' can only be printed.", type_of(value).name));
  if (const auto bits = bits_of(value)) return static_cast<int64_t>(*bits);
  throw InputError(fmt::format("That value is {}.", why_unknown(value)));
}

Value Values::converted(int64_t number, uint32_t type) const {
  return {type, false, number_of({type, false, number})};
}

void Values::assign(const Value& object, int64_t number) const {
  const Kind kind = type_of(object).kind;
  if (!object.is_object ||
      (kind != Kind::signed_ && kind != Kind::unsigned_ && kind != Kind::pointer))
    throw InputError("Only an integer or a pointer in memory can be set.");
  if (!bits_of(object)) throw InputError(fmt::format("That value is {}.", why_unknown(object)));
  for (unsigned bit = 0; bit < (object.width != 0 ? object.width : 8 * size_of(object)); ++bit) {
    const unsigned position = object.first_bit + bit;
    uint8_t& byte = machine_->memory[address_of_byte(object, position / 8).value_or(0)];
    byte = (byte & ~(1U << position % 8)) | (number >> bit & 1) << position % 8;
  }
}

static std::string escaped(uint8_t code, uint8_t quote) {
  if (code == '\n') return "\\n";
  if (code < ' ' || code > '~') return fmt::format("\\{:03o}", code);
  return fmt::format("{}{:c}", code == quote || code == '\\' ? "\\" : "", code);
}

std::string Values::string_at(uint16_t address) const {
  std::string text = "\"";
  for (int count = 0; machine_->memory[address] != 0; ++count) {
    if (count == kMostElements) return text + "\"...";
    text += escaped(machine_->memory[address++], '"');
  }
  return text + '"';
}

static bool is_plain_char(const debug::Type& type) {
  return type.size == 1 && type.name.ends_with("char") && !type.name.ends_with("signed char");
}

std::string Values::pointer_text(const Value& value, uint16_t address) const {
  std::string text = fmt::format("0x{:04x}", address);
  if (address == 0) return text;
  if (is_plain_char(types_[type_of(value).target])) return text + " " + string_at(address);
  const std::string name = map_.name_of(address);
  return name.empty() ? text : fmt::format("{} <{}>", text, name);
}

std::string Values::scalar_text(const Value& value, char format) const {
  const debug::Type& type = type_of(value);
  const std::optional<uint64_t> known = bits_of(value);
  if (!known) return why_unknown(value);
  const unsigned width = std::max(8 * type.size, 8U);
  const uint64_t bits = *known & low_mask(width);
  if (format == 'x') return fmt::format("0x{:x}", bits);
  if (format == 't') return fmt::format("{:b}", bits);
  if (format == 'u') return std::to_string(bits);
  if (format == 'd') return std::to_string(as_signed(bits, width));
  if (type.kind == Kind::pointer) return pointer_text(value, bits);
  if (type.kind == Kind::floating) {
    return type.size == 4 ? fmt::format("{}", std::bit_cast<float>(static_cast<uint32_t>(bits)))
                          : fmt::format("{}", std::bit_cast<double>(bits));
  }
  const auto enumerator =
      std::ranges::find(type.enumerators, static_cast<int64_t>(*known), &debug::Enumerator::value);
  if (format == 0 && enumerator != type.enumerators.end()) return enumerator->name;
  std::string text =
      type.kind == Kind::signed_ ? std::to_string(as_signed(bits, width)) : std::to_string(bits);
  if (format != 'c' && !is_plain_char(type)) return text;
  return fmt::format("{} '{}'", text, escaped(bits, '\''));
}

std::string Values::characters_text(const Value& array) const {
  std::string text;
  for (const uint16_t address : addresses_of(array))
    text += static_cast<char>(machine_->memory[address]);
  text.erase(text.find_last_not_of('\0') + 1);
  std::string shown = "\"";
  for (const char code : text.substr(0, kMostElements)) shown += escaped(code, '"');
  return shown + (text.size() > kMostElements ? "\"..." : "\"");
}

bool Values::are_equal(const Value& one, const Value& other) const {
  const auto byte_at = [&](uint16_t address) { return machine_->memory[address]; };
  return std::ranges::equal(addresses_of(one), addresses_of(other), {}, byte_at, byte_at);
}

std::string Values::elements_text(const Value& array, char format, int& room) const {
  constexpr uint32_t kFewestRepeats = 10;
  const uint32_t stride = target_size(array);
  const uint32_t length = stride == 0 ? 0 : std::min(type_of(array).size, kMemorySize) / stride;
  const auto element = [&](uint32_t index) {
    return part_of(array, {"", type_of(array).target, index * stride});
  };
  std::string text = "{";
  for (uint32_t index = 0; index < length;) {
    if (room <= 0) return text + "...}";
    uint32_t run = 1;
    while (index + run < length && are_equal(element(index), element(index + run))) ++run;
    text += (index == 0 ? "" : ", ") + text_within(element(index), format, room);
    if (run >= kFewestRepeats) text += fmt::format(" <repeats {} times>", run);
    index += run >= kFewestRepeats ? run : 1;
  }
  return text + "}";
}

std::string Values::text_within(const Value& value, char format, int& room) const {
  const debug::Type& type = type_of(value);
  --room;
  if (type.kind == Kind::opaque)
    return fmt::format("{{{}}} 0x{:04x} <{}>", type.name, address_of(value),
                       map_.name_of(value.number));
  if (type.kind != Kind::array && type.kind != Kind::record) return scalar_text(value, format);
  if (value.scattered != nullptr && value.scattered->pieces.empty()) return why_unknown(value);

  if (type.kind == Kind::array) {
    const bool is_text =
        is_plain_char(types_[type.target]) && format == 0 && value.scattered == nullptr;
    return is_text ? characters_text(value) : elements_text(value, format, room);
  }
  std::string text;
  for (const debug::Member& member : type.members) {
    if (room <= 0) return "{" + text + "...}";
    text += (text.empty() ? "" : ", ") + (member.name.empty() ? "" : member.name + " = ");
    text += text_within(part_of(value, member), format, room);
  }
  return "{" + text + "}";
}

std::string Values::text_of(const Value& value, char format) const {
  int room = kMostElements + 1;
  return text_within(value, format, room);
}

}  // namespace xcc::sim
