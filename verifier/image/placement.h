// The address space as the file loads it, and what each of its bytes is used for.
#pragma once

#include <optional>
#include <ranges>
#include <set>
#include <string_view>
#include <vector>

#include "semantics/image/image.h"
#include "semantics/image/memory_map.h"
#include "verifier/image/reach.h"

namespace xcc::verifier {

inline constexpr uint32_t kPageSize = 0x100, kAddressCount = 0x10000;

// Everything here throws Failure when a rule is broken.
class AddressSpace {
 public:
  using Span = std::ranges::iota_view<uint32_t, uint32_t>;

  // A byte has one use, and one of a global has one global.
  enum class Use : uint8_t {
    none,
    code,  // with jump tables
    global,
    local,
    scratch,  // holds nothing from one instruction of the program to the next
    system,   // is the machine's, and the runtime relies on it; or the source only names it
    kept,     // belongs to the startup code alone
  };

  // Loads the file, and gives each object that is reached the bytes that the witness says.
  AddressSpace(const Reach& reach, std::string_view file, const Image& witness,
               const MemoryMap& memory_map);

  uint16_t address_of(SymbolId id) const;
  // Even an empty object has an address of its own.
  uint32_t size_of(SymbolId id) const { return std::max(reach_.program.symbols[id].size, 1U); }
  Span addresses_of(SymbolId id) const {
    return Span(address_of(id), address_of(id) + size_of(id));
  }
  bool is_in_zero_page(SymbolId id) const { return address_of(id) + size_of(id) <= kPageSize; }
  Use use_of(uint16_t address) const { return uses_[address]; }
  bool is_io(uint16_t address) const { return map.touches_io(address, address); }
  bool is_ram(uint16_t address) const { return is_ours(address, true); }

  // The file's byte, which from now on nothing may write.
  uint8_t code_at(uint16_t address);
  // What a global must start with.
  std::vector<uint8_t> contents_of(SymbolId global) const;
  // A word of the file's own vectors.
  uint16_t vector_at(uint16_t address) const;
  void keep(uint16_t address) { claim(address, Use::kept, true, "startup's data"); }
  void use_as_scratch(uint16_t address) {
    claim(address, Use::scratch, true, "scratch space");
    recent_scratch_.insert(address);
  }
  // What has been used as scratch since the last call.
  std::set<uint16_t> take_recent_scratch() { return std::exchange(recent_scratch_, {}); }

  const MemoryMap& map;
  std::vector<std::optional<uint8_t>> loaded;  // what the file puts at each address
  uint16_t start = 0;
  std::vector<SymbolId> initialised;  // the globals in the program's memory

 private:
  void load(const Image& image);
  bool may_load(uint32_t address) const;
  void keep_clear_of(SymbolId name);
  void check_chr(SymbolId object, const std::vector<uint8_t>& chr) const;
  void check_requests(SymbolId id) const;
  bool is_only_a_name(SymbolId object) const;
  void reserve_system();
  void place(SymbolId object);
  void place_functions();
  bool is_ours(uint32_t address, bool is_written) const;
  void claim(uint32_t address, Use use, bool is_written, std::string_view what);

  const Reach& reach_;
  IdVector<SymbolId, std::optional<uint16_t>> addresses_;
  std::vector<Use> uses_;
  std::vector<bool> is_fixed_;
  std::set<uint16_t> recent_scratch_;
};

}  // namespace xcc::verifier
