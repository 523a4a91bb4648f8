// Proves that several instructions in the file do the work of one of the program. It knows none of
// the linker's patterns: it runs the bytes on the shared processor, from arbitrary registers.
#pragma once

#include <optional>
#include <span>

#include "verifier/image/encoding.h"
#include "verifier/terms/terms.h"

namespace xcc::verifier {

// The code may write only scratch space and the stack below S. Each proof throws Failure.
class Expansion {
 public:
  // `borrowed_stack` is raised to the number of bytes that the code pushes.
  Expansion(AddressSpace& space, Terms& terms, unsigned& borrowed_stack)
      : space_(space), terms_(terms), borrowed_stack_(borrowed_stack) {}

  // The code changes no register, and goes where the branch would.
  void prove_branch(uint16_t start, cpu::Op branch, uint16_t target, std::optional<uint16_t> next);
  // The code goes to `targets[X]`, and changes only A, N and Z.
  void prove_dispatch(uint16_t start, std::span<const uint16_t> targets);
  // The code ends in an instruction, which is returned, that does what `op (pointer),Y` would, or
  // `op (pointer,X)` with X = 0.
  Decoded prove_pointer_copy(uint16_t start, cpu::Op op, cpu::Mode mode, uint16_t pointer);

 private:
  class Run;

  AddressSpace& space_;
  Terms& terms_;
  unsigned& borrowed_stack_;
};

}  // namespace xcc::verifier
