// Runs bytes of the file on the shared processor, with values that need not be known.
#pragma once

#include "semantics/cpu/processor.h"
#include "verifier/image/placement.h"
#include "verifier/image/refuse.h"

namespace xcc::verifier {

// The domain has `known(value)`, an optional number. Control may depend only on what is known, so
// one run stands for all. `Memory` derives from this, and adds `read` and `write`.
template <BitDomain B, class Memory>
class Probe {
 public:
  using Domain = cpu::Over<B>;
  using Bit = typename Domain::Bit;
  using Byte = typename Domain::Byte;
  using Word = typename Domain::Word;

  void step() { cpu::Processor<Domain, Memory>(state_, static_cast<Memory&>(*this)).step(); }
  uint16_t pc() const { return number(state_.pc, "a jump"); }

  // The rest of the bus.
  uint8_t read_opcode(Word address) {
    const uint8_t opcode = space_.code_at(number(address, "a jump"));
    if (!cpu::opcodes()[opcode].is_documented) refuse("the opcode ${:02X} is undocumented", opcode);
    return opcode;
  }
  void dummy_read(Word address) {
    const uint16_t page = number(Domain::high(address), "an address");
    if (page != 1 && space_.is_io(number(address, "an address")))
      refuse("a dummy access can reach a device");
  }
  void dummy_write(Word address, Byte /*value*/) { dummy_read(address); }
  bool decide(Bit bit) const { return number(bit, "a branch") != 0; }
  static bool wants_interrupt(Bit /*is_masked*/) { return false; }
  static bool take_nmi() { return false; }

 private:
  friend Memory;

  Probe(B& domain, AddressSpace& space) : domain_(domain), space_(space) {}

  template <unsigned Width>
  cpu::Sized<B, Width> constant(unsigned bits) const {
    return {&domain_, domain_.constant(Width, bits)};
  }

  template <unsigned Width>
  uint16_t number(cpu::Sized<B, Width> value, std::string_view what) const {
    const auto known = domain_.known(value.value);
    if (!known) refuse("{} depends on a value that is not known", what);
    return *known;
  }

  // Sets each register to `make(width, n)`, with a different n for each.
  template <class Make>
  void set_registers(Make make) {
    auto& [a, x, y, s, c, z, i, d, v, n] = state_.registers;
    unsigned count = 0;
    for (Byte* byte : {&a, &x, &y, &s}) *byte = {&domain_, make(8, count++)};
    for (Bit* bit : {&c, &z, &i, &d, &v, &n}) *bit = {&domain_, make(1, count++)};
  }

  B& domain_;
  AddressSpace& space_;
  cpu::State<Domain> state_;
};

}  // namespace xcc::verifier
