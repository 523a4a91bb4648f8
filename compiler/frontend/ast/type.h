// C's types, in xcc's data model: 8-bit unsigned char, 16-bit int and pointers, and no padding.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/frontend/source/source.h"

namespace xcc::c {

// Integers are in order of rank, with each signed type just before its unsigned one.
enum class TypeKind : uint8_t {
  void_,
  bool_,
  char_,
  signed_char,
  unsigned_char,
  short_,
  unsigned_short,
  int_,
  unsigned_,
  long_,
  unsigned_long,
  long_long,
  unsigned_long_long,
  float_,
  double_,
  long_double,
  pointer,
  array,
  function,
  struct_,
  union_,
};

using Qualifiers = uint8_t;
inline constexpr Qualifiers kConst = 1, kVolatile = 2, kRestrict = 4;

struct Expr;
struct Type;

// The bits of a bit-field, counted from the lowest of its first byte. Width 0 means a whole object.
struct BitRange {
  uint8_t first = 0;
  uint8_t width = 0;

  explicit operator bool() const { return width != 0; }
  unsigned bytes() const { return (first + width + 7U) / 8; }
};

// A part of an object: a member, an element, or all of it.
struct Part {
  const Type* type = nullptr;
  uint32_t offset = 0;
  BitRange bits;

  uint32_t size() const;
  Part moved(uint32_t distance) const { return {type, offset + distance, bits}; }
};

struct Member : Part {
  std::string_view name;  // none for an anonymous struct or union
};

// What `struct T`, `union T` or `enum T` names.
struct Tag {
  std::string_view keyword;
  std::string_view name;
  Location location;
  const Type* type = nullptr;
  bool has_body = false;
  bool is_complete = false;
  bool is_open_ended = false;
  uint32_t size = 0;
  uint32_t alignment = 1;
  uint32_t depth = 0;  // how many records lie one inside the other
  Qualifiers member_qualifiers = 0;
  std::vector<Member> members;
  // The member that has each name, or that holds it anonymously.
  std::unordered_map<std::string_view, size_t> member_index;
  std::vector<std::pair<std::string_view, int64_t>> enumerators;
};

struct Type {
  TypeKind kind = TypeKind::void_;
  Qualifiers qualifiers = 0;       // an array's are those of its elements
  const Type* target = nullptr;    // pointed to, element, or result
  std::optional<uint32_t> length;  // of an array
  const Tag* tag = nullptr;        // of a record; an enum is an integer type with a tag
  std::vector<const Type*> parameters;
  bool has_prototype = false;
  bool is_variadic = false;
  bool is_fixed = false;    // the dialect's `u8` to `i64` and `bool`, which are not promoted
  bool is_nullptr = false;  // nullptr_t, which is otherwise a void pointer
  // Reads the bytes of a variable-length array, which has no `length` and no size().
  const Expr* variable_size = nullptr;
  uint32_t asked_alignment = 1;
  size_t complexity = 1;  // bounds the work of any walk over the type

  bool is_void() const { return kind == TypeKind::void_; }
  bool is_bool() const { return kind == TypeKind::bool_; }
  bool is_integer() const { return kind >= TypeKind::bool_ && kind < TypeKind::float_; }
  bool is_floating() const { return kind >= TypeKind::float_ && kind < TypeKind::pointer; }
  bool is_arithmetic() const { return is_integer() || is_floating(); }
  bool is_pointer() const { return kind == TypeKind::pointer; }
  bool is_scalar() const { return is_arithmetic() || is_pointer(); }
  bool is_array() const { return kind == TypeKind::array; }
  bool is_function() const { return kind == TypeKind::function; }
  bool is_union() const { return kind == TypeKind::union_; }
  bool is_record() const { return kind == TypeKind::struct_ || is_union(); }
  bool is_aggregate() const { return is_record() || is_array(); }

  bool is_variably_modified() const {
    return variable_size != nullptr || (target && target->is_variably_modified());
  }
  // An object can be longer than this type says: it ends in an array of no length, or of length 0.
  bool is_open_ended() const {
    return is_array() ? length.value_or(0) == 0 : tag != nullptr && tag->is_open_ended;
  }
  bool is_signed() const;
  bool is_complete() const;
  uint32_t size() const;
  uint32_t alignment() const;
  unsigned width() const { return 8 * size(); }
  const Type& innermost_element() const { return is_array() ? target->innermost_element() : *this; }
  // Whether it, or any member at any depth, has the qualifier.
  bool holds(Qualifiers qualifier) const;
  // As C spells it: "const char *".
  std::string name() const;
};

inline uint32_t Part::size() const { return bits ? bits.bytes() : type->size(); }

// The unqualified void or arithmetic type.
const Type* basic(TypeKind kind);

// The dialect's type that stands for this one of C's integers.
const Type* fixed(TypeKind kind);
const Type* fixed(unsigned width, bool is_signed);

// The integer promotions. `width` is less than the type's own in a bit-field.
const Type* promoted(const Type* type, unsigned width);
// How an argument is passed where there is no prototype.
const Type* promoted_argument(const Type* type);

bool compatible(const Type& a, const Type& b);
bool compatible_unqualified(const Type& a, const Type& b);
// The same but for qualifiers and for the choice among integers of one size, at any depth.
bool alike(const Type& a, const Type& b);

// Owns the derived types of a translation unit.
class Types {
 public:
  const Type* add(Type type);
  const Type* pointer_to(const Type* target);
  const Type* array_of(const Type* element, std::optional<uint32_t> length);
  const Type* qualified(const Type* type, Qualifiers added);
  const Type* unqualified(const Type* type);
  const Type* aligned(const Type* type, uint32_t alignment);
  // What two compatible types say together.
  const Type* composite(const Type* a, const Type* b);
  Tag& add_tag(std::string_view keyword, std::string_view name, Location location);
  // Gives an enum its integer type, also in what was declared before its body.
  void settle_enum(const Tag& tag, TypeKind kind, bool is_fixed);

 private:
  const Type* with_qualifiers(const Type* type, Qualifiers qualifiers);

  std::deque<Type> types_;
  std::deque<Tag> tags_;
};

}  // namespace xcc::c
