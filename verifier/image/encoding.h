// Decodes the file's code, and matches it with the machine program.
#pragma once

#include <map>
#include <vector>

#include "verifier/image/placement.h"

namespace xcc::verifier {

// An instruction in the file, and the one of the program that it carries out, if any.
struct Decoded {
  const mir::Inst* inst = nullptr;
  bool is_assembly = false;
  uint16_t address = 0;
  cpu::Opcode opcode{};
  uint16_t operand = 0;  // for a branch, its target

  uint16_t end() const { return address + cpu::size_of(opcode.mode); }
};

struct Encoding {
  std::vector<Decoded> instructions;
  std::vector<std::set<uint16_t>> scratch;              // what the expansions of each body write
  std::map<const mir::Inst*, unsigned> borrowed_stack;  // the bytes that an expansion pushes
  std::map<const mir::Inst*, size_t> open_returns;      // of the shared subroutines that it lies in
};

Decoded decode(AddressSpace& space, uint16_t address);

// Throws Failure.
Encoding check_encoding(const Reach& reach, const Image& witness, AddressSpace& space);

}  // namespace xcc::verifier
