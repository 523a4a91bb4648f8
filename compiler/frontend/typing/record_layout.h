// Places the members of a struct or union. Only an alignment that is asked for makes padding.
// Bit-fields are packed from the lowest bit up, across byte borders.
#pragma once

#include "compiler/frontend/ast/type.h"
#include "compiler/frontend/source/diagnostics.h"

namespace xcc::c {

class RecordLayout {
 public:
  RecordLayout(Tag& tag, Diagnostics& diagnostics) : tag_(tag), diagnostics_(diagnostics) {}

  void add(std::string_view name, const Type* type, Location where);
  void add_bit_field(std::string_view name, const Type* type, unsigned width, Location where);
  void finish(uint32_t alignment, Location where);

 private:
  uint32_t reserve(uint32_t bits, uint32_t step, Location where);
  void grow(uint32_t size, Location where);
  void record(const Member& member, Location where);

  Tag& tag_;
  Diagnostics& diagnostics_;
  uint32_t next_bit_ = 0;
  bool has_flexible_array_ = false;
};

}  // namespace xcc::c
