#include "verifier/image/placement.h"

#include <set>

#include "semantics/cpu/domain.h"
#include "semantics/support/error.h"
#include "verifier/image/refuse.h"

namespace xcc::verifier {

static constexpr std::string_view kUseNames[] = {"nothing", "code",          "a global",
                                                 "a local", "scratch space", "system data"};

AddressSpace::AddressSpace(const Reach& reach, std::string_view file, const Image& witness,
                           const MemoryMap& memory_map)
    : map(memory_map),
      loaded(kAddressCount),
      reach_(reach),
      addresses_(reach.program.symbols.size()),
      uses_(kAddressCount) {
  for (const Placement& placement : witness.placements) {
    if (addresses_.contains(placement.symbol)) addresses_[placement.symbol] = placement.address;
  }
  reserve_system();
  load(file);
  for (const SymbolId object : reach.objects) place(object);
  place_functions();
}

uint16_t AddressSpace::address_of(SymbolId id) const {
  if (reach_.is_exit_vector(id)) return map.exit_vector;
  if (!addresses_[id]) refuse("'{}' has no address", reach_.name_of(id));
  return *addresses_[id];
}

uint8_t AddressSpace::code_at(uint16_t address) {
  if (!loaded[address]) refuse("the file has no code at ${:04X}", address);
  claim(address, Use::code, false, "code");
  return *loaded[address];
}

// The exit vector, and the plain addresses where the runtime talks to the operating system.
void AddressSpace::reserve_system() {
  uses_[map.exit_vector] = uses_[(map.exit_vector + 1) % kAddressCount] = Use::system;
  for (const Body& body : reach_.bodies) {
    for (const mir::Inst& inst : body.fn->code) {
      const auto& [symbol, label, offset, part] = inst.operand;
      if (body.fn->is_runtime && inst.mode == mir::Mode::absolute && !symbol && !label)
        uses_[static_cast<uint16_t>(offset)] = Use::system;
    }
  }
}

void AddressSpace::load(std::string_view file) {
  std::vector<Segment> segments;
  try {
    segments = read_xex_segments(file, "the file");
  } catch (const InputError& error) {
    throw Failure{error.what()};
  }
  for (const auto& [first, bytes] : segments) {
    for (uint32_t address = first; address < first + bytes.size(); ++address) {
      if (address / 2 == kInitAddress / 2) refuse("the file runs code while it loads");
      if (address / 2 != kRunAddress / 2 &&
          (!is_ours(address, false) || uses_[address] != Use::none))
        refuse("the file loads ${:04X}, which is not the program's", address);
      loaded[address] = bytes[address - first];
    }
  }
  const auto low = loaded[kRunAddress], high = loaded[kRunAddress + 1];
  if (!low || !high) refuse("the file has no start address");
  start = cpu::Native::join(*low, *high);
}

void AddressSpace::place(SymbolId object) {
  const Symbol& symbol = reach_.program.symbols[object];
  if (symbol.in_zero_page && !is_in_zero_page(object))
    refuse("'{}' must lie in page zero", symbol.name);
  if (address_of(object) % std::max(symbol.alignment, 1U) != 0)
    refuse("'{}' is not aligned", symbol.name);
  const bool is_local = reach_.is_local(object);
  const bool may_be_rom = symbol.is_constant || symbol.assembled.role == Assembled::Role::code ||
                          symbol.assembled.role == Assembled::Role::constants;
  for (const uint32_t address : addresses_of(object))
    claim(address, is_local ? Use::local : Use::global, is_local || !may_be_rom, symbol.name);
}

// Pointers to functions differ from each other, from those to objects, and from null.
void AddressSpace::place_functions() {
  std::set<uint16_t> taken;
  for (const Body& body : reach_.bodies) {
    const uint16_t address = address_of(body.fn->symbol);
    if (!reach_.is_taken[body.fn->symbol]) continue;
    claim(address, Use::code, false, reach_.name_of(body));
    if (!taken.insert(address).second)
      refuse("'{}' has the address of another function", reach_.name_of(body));
  }
}

// Page one is the stack. Address 0 is the null pointer, and so would be the end of what held $FFFF.
bool AddressSpace::is_ours(uint32_t address, bool is_written) const {
  if (address == 0 || address >= kAddressCount - 1 || address / kPageSize == 1) return false;
  for (const Region& region : map.regions) {
    if (region.first <= address && address <= region.last)
      return region.kind == Region::Kind::ram || (region.kind == Region::Kind::rom && !is_written);
  }
  return false;
}

void AddressSpace::claim(uint32_t address, Use use, bool is_written, std::string_view what) {
  if (!is_ours(address, is_written)) refuse("'{}' may not lie at ${:04X}", what, address);
  const Use before = std::exchange(uses_[address], use);
  if (before != Use::none && (before != use || use == Use::global))
    refuse("'{}' shares ${:04X} with {}", what, address, kUseNames[static_cast<size_t>(before)]);
}

}  // namespace xcc::verifier
