// The address space as the file loads it, and what each of its bytes is used for.
#pragma once

#include <optional>
#include <ranges>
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
    system,   // is the machine's, and the runtime relies on it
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
  void use_as_scratch(uint16_t address) { claim(address, Use::scratch, true, "scratch space"); }

  const MemoryMap& map;
  std::vector<std::optional<uint8_t>> loaded;  // what the file puts at each address
  uint16_t start = 0;

 private:
  void load(std::string_view file);
  void reserve_system();
  void place(SymbolId object);
  void place_functions();
  bool is_ours(uint32_t address, bool is_written) const;
  void claim(uint32_t address, Use use, bool is_written, std::string_view what);

  const Reach& reach_;
  IdVector<SymbolId, std::optional<uint16_t>> addresses_;
  std::vector<Use> uses_;
};

}  // namespace xcc::verifier
