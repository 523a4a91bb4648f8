#include "semantics/ir/object_memory.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/image/ports.h"

namespace xcc::ir {
namespace {

// Objects stay clear of the system's low pages and of the devices, as on the Atari.
constexpr uint32_t kFirstAddress = 0x2000, kEndAddress = 0xD000;
constexpr uint32_t kFirstZeroPageAddress = 0x80, kPageSize = 0x100;
constexpr uint32_t kDeadTag = low_mask(kTagBits);

// A function or an empty object still needs an address of its own.
uint32_t room_for(const Symbol& symbol) {
  return symbol.kind == Symbol::Kind::function ? 1 : std::max(symbol.size, 1U);
}

[[noreturn]] void undefined(std::string reason) {
  throw Halt{Execution::End::undefined, std::move(reason)};
}

[[noreturn]] void run_out_of_room(const Symbol& symbol) {
  throw Halt{Execution::End::out_of_memory, fmt::format("no room for '{}'", symbol.name)};
}

}  // namespace

ObjectMemory::ObjectMemory(const SymbolTable& symbols, const Meaning<Integers>& meaning,
                           uint8_t unset_byte)
    : symbols_(symbols),
      meaning_(meaning),
      cells_(size_t{1} << kAddressBits, {.bits = kUnsetByte}),
      pointers_(symbols.size(), Integers::constant(domain_width(kPtr), 0)),
      unset_byte_(unset_byte),
      next_address_(kFirstAddress) {
  uint32_t next_in_zero_page = kFirstZeroPageAddress;
  for (const SymbolId id : symbols.ids()) {
    if (symbols[id].fixed_address) fixed_.emplace(*symbols[id].fixed_address, id);
  }
  for (const SymbolId id : symbols.ids()) {
    const Symbol& symbol = symbols[id];
    if (symbol.kind != Symbol::Kind::global && symbol.kind != Symbol::Kind::function) continue;
    const uint32_t low_address = first_free(next_in_zero_page, symbol);
    if (symbol.fixed_address) {
      fix(id, *symbol.fixed_address);
    } else if (symbol.in_zero_page && low_address + room_for(symbol) <= kPageSize) {
      place(id, low_address);
      next_in_zero_page = low_address + room_for(symbol);
    } else {
      allocate(id);
    }
  }
  for (const Object& object : objects_) {
    if (symbols[object.symbol].kind == Symbol::Kind::global) initialise(object.symbol);
  }
  for (const auto& [address, id] : fixed_) {
    if (symbols[id].kind == Symbol::Kind::global && symbols[id].is_defined) initialise(id);
  }
}

// A variable with a fixed address is no object, but plain memory.
void ObjectMemory::fix(SymbolId id, uint32_t address) {
  if (address + room_for(symbols_[id]) > cells_.size()) run_out_of_room(symbols_[id]);
  if (symbols_[id].kind == Symbol::Kind::function) return place(id, address);
  pointers_[id] = Integers::concat({address, kAddressBits}, meaning_.wild());
}

uint32_t ObjectMemory::first_free(uint32_t address, const Symbol& symbol) const {
  const auto aligned = [&](uint32_t at) {
    return at + (symbol.alignment - at % symbol.alignment) % symbol.alignment;
  };
  address = aligned(address);
  for (const auto& [first, id] : fixed_) {
    if (first >= uint64_t{address} + room_for(symbol)) break;
    address = aligned(std::max(address, first + room_for(symbols_[id])));
  }
  return address;
}

void ObjectMemory::place(SymbolId id, uint32_t address) {
  const Symbol& symbol = symbols_[id];
  const bool is_data =
      symbol.kind != Symbol::Kind::function && symbol.is_defined && symbol.size != 0;
  objects_.push_back({id, ++last_tag_, address, pointers_[id]});
  pointers_[id] = Integers::concat({address, kAddressBits}, {last_tag_, kTagBits});
  std::fill_n(&cells_[address], room_for(symbol),
              Cell{unset_byte_, last_tag_, 0xFF, is_data && !symbol.is_constant, is_data});
}

void ObjectMemory::allocate(SymbolId id) {
  const uint32_t address = first_free(next_address_, symbols_[id]);
  const uint64_t end = uint64_t{address} + room_for(symbols_[id]);
  if (end > kEndAddress || last_tag_ + 1 == kDeadTag) run_out_of_room(symbols_[id]);
  place(id, address);
  next_address_ = end;
}

void ObjectMemory::initialise(SymbolId id) {
  const Symbol& symbol = symbols_[id];
  Cell* const cells = &cells_[meaning_.address_of(pointers_[id]).value];
  for (uint32_t offset = 0; offset < symbol.size; ++offset) {
    cells[offset].bits = offset < symbol.data.size() ? symbol.data[offset] : 0;
    cells[offset].uninitialised = 0;
  }
  for (const auto& [offset, target, addend, part] : symbol.relocations) {
    const Bits pointer = meaning_.advance_by(pointers_[target], addend);
    if (part != Relocation::Part::word) {
      cells[offset].bits = pointer.value >> (part == Relocation::Part::high ? 8 : 0) & 0xFF;
      continue;
    }
    for (const unsigned byte : {0, 1})
      cells[offset + byte].bits = meaning_.cell_of(kPtr, pointer, byte).value;
  }
}

void ObjectMemory::pop_locals(size_t count) {
  const uint32_t end = next_address_;
  for (; count > 0; --count) {
    pointers_[objects_.back().symbol] = objects_.back().hidden;
    next_address_ = objects_.back().address;
    objects_.pop_back();
  }
  for (uint32_t address = next_address_; address < end; ++address) {
    if (cells_[address].owner != 0) cells_[address].owner = kDeadTag;
  }
}

// The living object that a pointer's tag names or, for a wild pointer, that holds its address.
const ObjectMemory::Object* ObjectMemory::object_of(Bits pointer) const {
  uint32_t tag = meaning_.tag_of(pointer).value;
  if (tag == 0) tag = cells_[meaning_.address_of(pointer).value].owner;
  const auto found = std::ranges::lower_bound(objects_, tag, {}, &Object::tag);
  return found != objects_.end() && found->tag == tag ? &*found : nullptr;
}

std::optional<Location> ObjectMemory::locate(Bits pointer) const {
  const uint16_t address = meaning_.address_of(pointer).value;
  if (const Object* object = object_of(pointer)) {
    return Location{object->symbol, static_cast<uint16_t>(address - object->address)};
  }
  if (meaning_.tag_of(pointer) != meaning_.wild()) return std::nullopt;
  return Location{.offset = address};
}

void ObjectMemory::check_access(Bits pointer, bool to_write) const {
  const std::string_view access = to_write ? "write to" : "read of";
  const Object* object = object_of(pointer);
  if (object == nullptr) undefined(fmt::format("{} a local after the end of its life", access));

  const Symbol& symbol = symbols_[object->symbol];
  const uint16_t offset = locate(pointer)->offset;
  if (symbol.kind == Symbol::Kind::function) {
    undefined(fmt::format("{} the function '{}'", access, symbol.name));
  }
  if (!symbol.is_defined) {
    throw Halt{Execution::End::opaque,
               fmt::format("{} '{}', which is not defined", access, symbol.name)};
  }
  if (offset >= symbol.size) {
    undefined(fmt::format("{} offset {} of '{}', which has {} bytes", access,
                          as_signed(offset, kAddressBits), symbol.name, symbol.size));
  }
  if (meaning_.tag_of(pointer) == meaning_.wild() && !symbol.is_exposed) {
    undefined(
        fmt::format("{} '{}' through a pointer that did not come from it", access, symbol.name));
  }
  if (to_write && symbol.is_constant)
    undefined(fmt::format("write to the constant '{}'", symbol.name));
}

SymbolId ObjectMemory::function_at(Bits pointer) const {
  const std::optional<Location> target = locate(pointer);
  if (target && target->object && target->offset == 0) {
    const Symbol& symbol = symbols_[target->object];
    const bool is_reached = symbol.is_exposed || meaning_.tag_of(pointer) != meaning_.wild();
    if (symbol.kind == Symbol::Kind::function && is_reached) return target->object;
  }
  if (target && !target->object && target->offset != 0) {
    throw Halt{Execution::End::opaque, fmt::format("call of the address ${:04X}", target->offset)};
  }
  undefined("call through a pointer that names no function");
}

}  // namespace xcc::ir
