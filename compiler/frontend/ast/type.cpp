#include "compiler/frontend/ast/type.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace xcc::c {
namespace {

struct Basic {
  std::string_view name;
  uint32_t size;
  bool is_signed = false;
};

// As in GNU C, void counts as one byte in pointer arithmetic.
constexpr auto kBasics = std::to_array<Basic>({
    {"void", 1},
    {"_Bool", 1},
    {"char", 1},
    {"signed char", 1, true},
    {"unsigned char", 1},
    {"short", 2, true},
    {"unsigned short", 2},
    {"int", 2, true},
    {"unsigned int", 2},
    {"long", 4, true},
    {"unsigned long", 4},
    {"long long", 8, true},
    {"unsigned long long", 8},
    {"float", 4},
    {"double", 8},
    {"long double", 8},
});
static_assert(kBasics.size() == static_cast<size_t>(TypeKind::pointer));

const Basic& basic_of(const Type& type) { return kBasics[static_cast<size_t>(type.kind)]; }

std::string qualifier_words(Qualifiers qualifiers) {
  return fmt::format("{}{}{}", qualifiers & kConst ? "const " : "",
                     qualifiers & kVolatile ? "volatile " : "",
                     qualifiers & kRestrict ? "restrict " : "");
}

std::string parameter_list(const Type& function) {
  std::string list;
  for (const Type* parameter : function.parameters) {
    list += (list.empty() ? "" : ", ") + parameter->name();
  }
  if (function.is_variadic) return list + ", ...";
  return list.empty() && function.has_prototype ? "void" : list;
}

std::string basic_name(const Type& type) {
  if (!type.is_fixed) return std::string(basic_of(type).name);
  return type.is_bool() ? "bool" : fmt::format("{}{}", type.is_signed() ? 'i' : 'u', type.width());
}

std::array<Type, kBasics.size()> basic_types(bool are_fixed) {
  std::array<Type, kBasics.size()> types;
  for (size_t i = 0; i < types.size(); ++i) {
    types[i] = {.kind = static_cast<TypeKind>(i), .is_fixed = are_fixed};
  }
  return types;
}

// `u8` is `char` as well as `unsigned char`, so that a `string` suits C's library.
bool is_u8_and_char(const Type& a, const Type& b) {
  return a.is_fixed && a.kind == TypeKind::unsigned_char && b.kind == TypeKind::char_;
}

std::string declaration_of(const Type& type, const std::string& inner) {
  const std::string words = qualifier_words(type.qualifiers);
  if (type.is_nullptr) return fmt::format("{}nullptr_t {}", words, inner);
  if (type.is_pointer()) return declaration_of(*type.target, "*" + words + inner);
  if (type.target) {
    const std::string suffix = type.is_function()   ? fmt::format("({})", parameter_list(type))
                               : type.length        ? fmt::format("[{}]", *type.length)
                               : type.variable_size ? "[*]"
                                                    : "[]";
    return declaration_of(*type.target,
                          (inner.starts_with('*') ? "(" + inner + ")" : inner) + suffix);
  }
  if (!type.tag) return fmt::format("{}{} {}", words, basic_name(type), inner);
  return fmt::format("{}{} {} {}", words, type.tag->keyword,
                     type.tag->name.empty() ? "<anonymous>" : type.tag->name, inner);
}

bool survives_promotion(const Type* type) {
  return type->kind >= TypeKind::int_ && type->kind != TypeKind::float_;
}

bool compatible_functions(const Type& a, const Type& b) {
  if (!compatible(*a.target, *b.target)) return false;
  if (!a.has_prototype || !b.has_prototype) {
    const Type& fuller = a.has_prototype ? a : b;
    return !fuller.is_variadic && std::ranges::all_of(fuller.parameters, survives_promotion);
  }
  return a.is_variadic == b.is_variadic &&
         std::ranges::equal(a.parameters, b.parameters,
                            [](const Type* x, const Type* y) { return compatible(*x, *y); });
}

}  // namespace

bool Type::is_signed() const { return is_integer() && basic_of(*this).is_signed; }

bool Type::is_complete() const {
  if (tag) return tag->is_complete;
  return is_array() ? length || variable_size : !is_void() && !is_function();
}

uint32_t Type::size() const {
  if (is_record()) return tag->size;
  if (is_array()) return length.value_or(0) * target->size();
  if (is_function()) return 1;
  return is_pointer() ? 2 : basic_of(*this).size;
}

uint32_t Type::alignment() const {
  return std::max(asked_alignment, is_array() ? target->alignment() : tag ? tag->alignment : 1);
}

bool Type::holds(Qualifiers qualifier) const {
  const Type& element = innermost_element();
  return ((qualifiers | (element.tag ? element.tag->member_qualifiers : 0)) & qualifier) != 0;
}

std::string Type::name() const {
  std::string text = declaration_of(*this, "");
  if (text.ends_with(' ')) text.pop_back();
  return text;
}

const Type* basic(TypeKind kind) {
  static const auto kTypes = basic_types(false);
  return &kTypes.at(static_cast<size_t>(kind));
}

const Type* fixed(TypeKind kind) {
  static const auto kTypes = basic_types(true);
  return &kTypes.at(static_cast<size_t>(kind));
}

const Type* fixed(unsigned width, bool is_signed) {
  using enum TypeKind;
  if (width <= 8) return fixed(is_signed ? signed_char : unsigned_char);
  if (width <= 16) return fixed(is_signed ? int_ : unsigned_);
  if (width <= 32) return fixed(is_signed ? long_ : unsigned_long);
  return fixed(is_signed ? long_long : unsigned_long_long);
}

const Type* promoted(const Type* type, unsigned width) {
  constexpr unsigned kIntWidth = 16;
  if (!type->is_integer()) return type;
  if (width > kIntWidth) return basic(type->kind);
  return basic(width < kIntWidth || type->is_signed() ? TypeKind::int_ : TypeKind::unsigned_);
}

const Type* promoted_argument(const Type* type) {
  return type->kind == TypeKind::float_ ? basic(TypeKind::double_) : promoted(type, type->width());
}

bool compatible(const Type& a, const Type& b) {
  return a.qualifiers == b.qualifiers && compatible_unqualified(a, b);
}

bool compatible_unqualified(const Type& a, const Type& b) {
  if (is_u8_and_char(a, b) || is_u8_and_char(b, a)) return true;
  if (a.kind != b.kind || a.is_nullptr != b.is_nullptr) return false;
  if (a.is_pointer()) return compatible(*a.target, *b.target);
  if (a.is_function()) return compatible_functions(a, b);
  if (a.is_array()) {
    return (!a.length || !b.length || a.length == b.length) &&
           compatible_unqualified(*a.target, *b.target);
  }
  return !a.tag || !b.tag || a.tag == b.tag;
}

bool alike(const Type& a, const Type& b) {
  if (a.is_pointer() && b.is_pointer()) return alike(*a.target, *b.target);
  return a.is_integer() && b.is_integer() ? a.size() == b.size() : compatible_unqualified(a, b);
}

const Type* Types::add(Type type) {
  type.complexity = 1 + (type.target ? type.target->complexity : 0);
  for (const Type* parameter : type.parameters) type.complexity += parameter->complexity;
  return &types_.emplace_back(std::move(type));
}

const Type* Types::pointer_to(const Type* target) {
  return add({.kind = TypeKind::pointer, .target = target});
}

const Type* Types::array_of(const Type* element, std::optional<uint32_t> length) {
  return add({TypeKind::array, element->qualifiers, element, length});
}

const Type* Types::with_qualifiers(const Type* type, Qualifiers qualifiers) {
  if (type->qualifiers == qualifiers || type->is_function()) return type;
  if (qualifiers == 0 && !type->target && !type->tag) {
    return type->is_fixed ? fixed(type->kind) : basic(type->kind);
  }
  Type copy = *type;
  copy.qualifiers = qualifiers;
  if (type->is_array()) copy.target = with_qualifiers(type->target, qualifiers);
  return add(std::move(copy));
}

const Type* Types::qualified(const Type* type, Qualifiers added) {
  return with_qualifiers(type, type->qualifiers | added);
}

const Type* Types::unqualified(const Type* type) { return with_qualifiers(type, 0); }

const Type* Types::aligned(const Type* type, uint32_t alignment) {
  if (alignment <= type->asked_alignment) return type;
  Type copy = *type;
  copy.asked_alignment = alignment;
  return add(std::move(copy));
}

const Type* Types::composite(const Type* a, const Type* b) {
  if (a == b || !a->target) return a;
  Type both = a->length || a->has_prototype || (a->variable_size && !b->length) ? *a : *b;
  both.qualifiers = a->qualifiers;
  both.target = composite(a->target, b->target);
  if (a->has_prototype && b->has_prototype) {
    for (size_t i = 0; i < both.parameters.size(); ++i) {
      both.parameters[i] = composite(a->parameters[i], b->parameters[i]);
    }
  }
  return add(std::move(both));
}

Tag& Types::add_tag(std::string_view keyword, std::string_view name, Location location) {
  Tag& tag = tags_.emplace_back(Tag{keyword, name, location});
  const TypeKind kind = keyword == "enum"    ? TypeKind::unsigned_
                        : keyword == "union" ? TypeKind::union_
                                             : TypeKind::struct_;
  tag.type = add({.kind = kind, .tag = &tag});
  return tag;
}

// The tag's own type is older than all its qualified forms.
void Types::settle_enum(const Tag& tag, TypeKind kind, bool is_fixed) {
  for (Type& type : types_ | std::views::reverse) {
    if (type.tag != &tag) continue;
    type.kind = kind;
    type.is_fixed = is_fixed;
    if (&type == tag.type) return;
  }
}

}  // namespace xcc::c
