// The program's variables as C values: reading, writing and printing them, wherever they lie.
// Faults of the user throw InputError.
#pragma once

#include <deque>

#include "sim/debug/source_map.h"
#include "sim/machine/machine.h"

namespace xcc::sim {

// The call from which names are looked up.
struct Scope {
  uint16_t pc = 0, frame_pointer = 0;
};

struct Value {
  uint32_t type = 0;
  bool is_object = false;
  int64_t number = 0;  // of an object, its address, or else its offset in `scattered`
  const debug::Variable* scattered = nullptr;  // if that is split, encoded or gone
  uint8_t first_bit = 0, width = 0;            // of a bit-field
  bool is_local = false;
};

class Values {
 public:
  explicit Values(const SourceMap& map);

  void attach(Machine& machine) { machine_ = &machine; }
  Machine& machine() const { return *machine_; }

  const debug::Type& type_of(const Value& value) const { return types_[value.type]; }
  uint32_t target_size(const Value& value) const { return types_[type_of(value).target].size; }
  std::optional<uint32_t> type_named(std::string_view name) const;
  uint32_t pointer_to(uint32_t type);
  uint32_t array_of(uint32_t type, uint32_t length);
  Value integer(int64_t number) const { return {integer_type_, false, number}; }
  Value byte_at(uint16_t address) const { return {byte_type_, true, address}; }

  // The variables of the scope's function that can be named there, in the order of the source.
  std::vector<const debug::Variable*> locals_in(Scope scope) const;
  Value value_of(const debug::Variable& variable, Scope scope) const;
  // A variable, or else an enumerator, a function or another object of the image.
  Value named(std::string_view name, Scope scope);
  Value member_of(const Value& record, std::string_view name) const;

  // Of each byte that is in memory.
  std::vector<uint16_t> addresses_of(const Value& object) const;
  uint16_t address_of(const Value& object) const;
  // An array or a function gives its address.
  int64_t number_of(const Value& value) const;
  // Cut to the type's size.
  Value converted(int64_t number, uint32_t type) const;
  void assign(const Value& object, int64_t number) const;

  // The format is one of gdb's letters x, d, u, t and c, or 0 for the type's own.
  std::string text_of(const Value& value, char format = 0) const;
  // Up to its zero byte, in quotes.
  std::string string_at(uint16_t address) const;

 private:
  uint32_t add(debug::Type type);
  const debug::Variable* local_named(std::string_view name, const debug::Line& here) const;
  uint32_t size_of(const Value& value) const;
  const debug::Piece* locate(const Value& object, int64_t& offset) const;
  std::optional<uint16_t> address_of_byte(const Value& object, uint32_t byte) const;
  std::optional<uint64_t> bits_of(const Value& value) const;
  std::string why_unknown(const Value& object) const;
  std::optional<Value> find_member(const Value& record, std::string_view name,
                                   unsigned depth) const;
  std::string scalar_text(const Value& value, char format) const;
  std::string pointer_text(const Value& value, uint16_t address) const;
  bool are_equal(const Value& one, const Value& other) const;
  std::string characters_text(const Value& array) const;
  std::string elements_text(const Value& array, char format, int& room) const;
  std::string text_within(const Value& value, char format, int& room) const;

  const SourceMap& map_;
  Machine* machine_ = nullptr;
  std::deque<debug::Type> types_;  // the program's, and those that expressions have made
  std::map<debug::Type, uint32_t> type_numbers_;
  std::map<std::string_view, uint32_t> type_names_;
  // By name, each value that it has somewhere, with an enum that gives it that.
  std::map<std::string_view, std::map<int64_t, uint32_t>> enumerators_;
  // By function and name, in the order of the source.
  std::map<std::pair<uint32_t, std::string_view>, std::vector<const debug::Variable*>> variables_;
  uint32_t integer_type_ = 0, byte_type_ = 0, code_type_ = 0;
};

}  // namespace xcc::sim
