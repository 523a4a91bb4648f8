#include "compiler/frontend/typing/record_layout.h"

#include <algorithm>

#include "compiler/frontend/source/limits.h"

namespace xcc::c {

static uint32_t rounded_up(uint32_t number, uint32_t step) {
  return (number + step - 1) / step * step;
}

// Gives the position of the first bit, which is a multiple of `step`.
uint32_t RecordLayout::reserve(uint32_t bits, uint32_t step, Location where) {
  if (has_flexible_array_) diagnostics_.fail(where, "no member can follow a flexible array");
  const uint32_t first = tag_.type->is_union() ? 0 : rounded_up(next_bit_, step);
  next_bit_ = first + bits;
  grow((next_bit_ + 7) / 8, where);
  return first;
}

void RecordLayout::grow(uint32_t size, Location where) {
  if (size > kMaxObjectSize) {
    diagnostics_.fail(where, "'{}' is too large: the limit is {} bytes", tag_.type->name(),
                      kMaxObjectSize);
  }
  tag_.size = std::max(tag_.size, size);
}

void RecordLayout::finish(uint32_t alignment, Location where) {
  tag_.alignment = std::max(tag_.alignment, alignment);
  grow(rounded_up(tag_.size, tag_.alignment), where);
}

void RecordLayout::record(const Member& member, Location where) {
  std::vector<std::string_view> names{member.name};
  if (member.name.empty()) {
    names.clear();
    for (const auto& entry : member.type->tag->member_index) names.push_back(entry.first);
    std::ranges::sort(names);
  }
  for (const std::string_view name : names) {
    if (!tag_.member_index.emplace(name, tag_.members.size()).second) {
      diagnostics_.error(where, "duplicate member '{}'", name);
    }
  }
  tag_.members.push_back(member);
  tag_.is_open_ended =
      member.type->is_open_ended() || (tag_.is_open_ended && tag_.type->is_union());
  for (const Qualifiers qualifier : {kConst, kVolatile}) {
    if (member.type->holds(qualifier)) tag_.member_qualifiers |= qualifier;
  }
}

void RecordLayout::add(std::string_view name, const Type* type, Location where) {
  if (type->is_variably_modified()) {
    diagnostics_.fail(where, "member '{}' cannot have a variable length", name);
  }
  const bool is_flexible = type->is_array() && !type->length;
  if (is_flexible ? tag_.type->is_union() || tag_.members.empty() : !type->is_complete()) {
    diagnostics_.fail(where, "member '{}' has {} type '{}'", name,
                      type->is_function() ? "function" : "incomplete", type->name());
  }
  const Tag* inner = type->innermost_element().tag;
  tag_.depth = std::max<size_t>(tag_.depth, (inner ? inner->depth : 0) + type->complexity);
  if (tag_.depth > kMaxTypeComplexity) {
    diagnostics_.fatal(where, "type is too complex: the limit is {} parts", kMaxTypeComplexity);
  }
  record({{type, reserve(type->width(), 8 * type->alignment(), where) / 8}, name}, where);
  tag_.alignment = std::max(tag_.alignment, type->alignment());
  has_flexible_array_ = is_flexible;
}

void RecordLayout::add_bit_field(std::string_view name, const Type* type, unsigned width,
                                 Location where) {
  const uint32_t first = reserve(width, width == 0 ? 8 : 1, where);
  const BitRange bits{static_cast<uint8_t>(first % 8), static_cast<uint8_t>(width)};
  if (!name.empty()) record({{type, first / 8, bits}, name}, where);
}

}  // namespace xcc::c
