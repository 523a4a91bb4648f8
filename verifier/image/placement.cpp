#include "verifier/image/placement.h"

#include <set>

#include "semantics/cpu/domain.h"
#include "semantics/image/formats.h"
#include "semantics/support/error.h"
#include "verifier/image/refuse.h"

namespace xcc::verifier {

static constexpr std::string_view kUseNames[] = {
    "nothing", "code", "a global", "a local", "scratch space", "system data", "startup's data"};

static Image parse(std::string_view file, Format format) {
  try {
    return read_image(file, format, "the file");
  } catch (const InputError& error) {
    throw Failure{error.what()};
  }
}

AddressSpace::AddressSpace(const Reach& reach, std::string_view file, const Image& witness,
                           const MemoryMap& memory_map)
    : map(memory_map),
      loaded(kAddressCount),
      reach_(reach),
      addresses_(reach.program.symbols.size()),
      uses_(kAddressCount),
      is_fixed_(kAddressCount) {
  for (const Placement& placement : witness.placements) {
    if (addresses_.contains(placement.symbol)) addresses_[placement.symbol] = placement.address;
  }
  reserve_system();
  const Image image = parse(file, map.format);
  load(image);
  std::vector<SymbolId> names;
  for (const SymbolId object : reach.objects) {
    check_requests(object);
    if (map.is_chr(reach.program.symbols[object].section)) {
      check_chr(object, image.chr);
    } else if (is_only_a_name(object)) {
      names.push_back(object);
    } else {
      place(object);
    }
  }
  place_functions();
  for (const SymbolId name : names) keep_clear_of(name);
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

// The vectors, and the plain addresses where the runtime talks to the operating system.
void AddressSpace::reserve_system() {
  uses_[map.exit_vector] = uses_[(map.exit_vector + 1) % kAddressCount] = Use::system;
  if (is_rom(map.format)) std::fill(uses_.begin() + kRomExitVector, uses_.end(), Use::system);
  if (map.format == Format::prg) std::fill_n(&uses_[kBasicStart], kBasicLine.size(), Use::system);
  for (const Body& body : reach_.bodies) {
    const std::string& name = reach_.name_of(body);
    if (body.fn->is_runtime && map.format != Format::xex &&
        (name == "__xcc_putchar" || name == "__xcc_getchar"))
      refuse("'{}' needs the Atari's ROM", name);
    for (const mir::Inst& inst : body.fn->code) {
      const auto& [symbol, label, offset, part] = inst.operand;
      if (body.fn->is_runtime && inst.mode == mir::Mode::absolute && !symbol && !label)
        uses_[static_cast<uint16_t>(offset)] = Use::system;
    }
  }
}

uint16_t AddressSpace::vector_at(uint16_t address) const {
  const auto low = loaded[address], high = loaded[(address + 1) % kAddressCount];
  if (!low || !high) refuse("the file has no vector at ${:04X}", address);
  return cpu::Native::join(*low, *high);
}

bool AddressSpace::may_load(uint32_t address) const {
  if (map.format == Format::prg) return is_ours(address, true);
  if (is_rom(map.format))
    return map.is_memory(address) && map.region_at(address)->kind == Region::Kind::rom;
  if (address / 2 == kInitAddress / 2) refuse("the file runs code while it loads");
  return address / 2 == kRunAddress / 2 || (is_ours(address, false) && uses_[address] == Use::none);
}

void AddressSpace::load(const Image& image) {
  for (const auto& [first, bytes] : image.segments) {
    for (uint32_t address = first; address < first + bytes.size(); ++address) {
      if (!may_load(address)) refuse("the file loads ${:04X}, which is not the program's", address);
      loaded[address] = bytes[address - first];
    }
  }
  start = map.format == Format::xex ? vector_at(kRunAddress) : image.start;
  if (map.format == Format::prg &&
      !std::equal(kBasicLine.begin(), kBasicLine.end(), &loaded[kBasicStart]))
    refuse("the file's BASIC does more than start the program");
}

std::vector<uint8_t> AddressSpace::contents_of(SymbolId global) const {
  const Symbol& symbol = reach_.program.symbols[global];
  std::vector<uint8_t> bytes = symbol.data;
  bytes.resize(symbol.size);
  for (const Relocation& pointer : symbol.relocations) {
    if (size_t{pointer.offset} + pointer.size() > bytes.size() ||
        !pointer.apply(address_of(pointer.target), bytes))
      refuse("'{}' has no room for a pointer", symbol.name);
  }
  return bytes;
}

// What the source asks of a symbol's place.
void AddressSpace::check_requests(SymbolId id) const {
  const Symbol& symbol = reach_.program.symbols[id];
  const uint16_t address = address_of(id);
  if (symbol.fixed_address.value_or(address) != address)
    refuse("'{}' must lie at ${:04X}", symbol.name, *symbol.fixed_address);
  if (symbol.in_zero_page && !is_in_zero_page(id))
    refuse("'{}' must lie in page zero", symbol.name);
  if (address % std::max(symbol.alignment, 1U) != 0) refuse("'{}' is not aligned", symbol.name);
  const auto section = map.named_sections.find(symbol.section);
  if (section == map.named_sections.end() || symbol.fixed_address) return;
  const Region& region = map.regions[section->second];
  if (!region.contains(address) || !region.contains(address + size_of(id) - 1))
    refuse("'{}' must lie in region '{}'", symbol.name, region.name);
}

void AddressSpace::check_chr(SymbolId object, const std::vector<uint8_t>& chr) const {
  const std::vector<uint8_t> tiles = contents_of(object);
  if (reach_.is_named[object] || address_of(object) + tiles.size() > chr.size() ||
      !std::equal(tiles.begin(), tiles.end(), chr.begin() + address_of(object)))
    refuse("'{}' must lie in the CHR ROM, and only there", reach_.name_of(object));
}

// Of a device, of the system's memory, or of memory that the source only declares.
bool AddressSpace::is_only_a_name(SymbolId object) const {
  const Symbol& symbol = reach_.program.symbols[object];
  return symbol.fixed_address &&
         (!symbol.is_defined || (!map.is_memory(address_of(object)) &&
                                 contents_of(object) == std::vector<uint8_t>(symbol.size)));
}

// It may cover other objects with fixed addresses, since all are reached by address alone.
void AddressSpace::keep_clear_of(SymbolId name) {
  for (const uint32_t address : addresses_of(name)) {
    if (address >= kAddressCount ||
        (uses_[address] != Use::none && uses_[address] != Use::system && !is_fixed_[address]))
      refuse("'{}' covers ${:04X}, which is in use", reach_.name_of(name), address);
    if (uses_[address] == Use::none) uses_[address] = Use::system;
  }
}

void AddressSpace::place(SymbolId object) {
  const Symbol& symbol = reach_.program.symbols[object];
  const bool is_local = reach_.is_local(object);
  const bool may_be_rom = symbol.is_constant || symbol.assembled.role == Assembled::Role::code ||
                          symbol.assembled.role == Assembled::Role::constants;
  for (const uint32_t address : addresses_of(object)) {
    claim(address, is_local ? Use::local : Use::global, is_local || !may_be_rom, symbol.name);
    is_fixed_[address] = symbol.fixed_address.has_value();
  }
  if (!is_local) initialised.push_back(object);
}

// Pointers to functions differ from each other, from those to objects, and from null.
void AddressSpace::place_functions() {
  std::set<uint16_t> taken;
  for (const Body& body : reach_.bodies) {
    const uint16_t address = address_of(body.fn->symbol);
    check_requests(body.fn->symbol);
    if (!reach_.is_taken[body.fn->symbol]) continue;
    claim(address, Use::code, false, reach_.name_of(body));
    is_fixed_[address] = reach_.program.symbols[body.fn->symbol].fixed_address.has_value();
    if (!taken.insert(address).second)
      refuse("'{}' has the address of another function", reach_.name_of(body));
  }
}

// Page one is the stack. Address 0 is the null pointer, and so would be the end of what held $FFFF.
bool AddressSpace::is_ours(uint32_t address, bool is_written) const {
  if (address == 0 || address >= kAddressCount - 1 || address / kPageSize == 1) return false;
  return map.is_memory(address) &&
         (!is_written || map.region_at(address)->kind == Region::Kind::ram);
}

void AddressSpace::claim(uint32_t address, Use use, bool is_written, std::string_view what) {
  if (!is_ours(address, is_written)) refuse("'{}' may not lie at ${:04X}", what, address);
  const Use before = std::exchange(uses_[address], use);
  if (before != Use::none && (before != use || use == Use::global))
    refuse("'{}' shares ${:04X} with {}", what, address, kUseNames[static_cast<size_t>(before)]);
}

}  // namespace xcc::verifier
