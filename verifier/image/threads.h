// The main program and each handler are threads. Any handler can interrupt any other thread,
// between two instructions of the file. proofs-notes/interrupts.md has the argument.
#pragma once

#include <set>

#include "semantics/mir/effects.h"
#include "verifier/image/encoding.h"

namespace xcc::verifier {

// What a handler's body and callees can change.
struct Damage {
  std::set<size_t> own_bodies;  // that run in no other thread
  mir::Registers registers;
  std::set<uint16_t> bytes;     // of frames, arguments and scratch
  std::set<uint16_t> borrowed;  // those of them that another thread uses
};

// For each of `reach.handlers`. Throws Failure if threads share what no saving can make safe.
std::vector<Damage> check_separation(const Reach& reach, const AddressSpace& space,
                                     const Encoding& encoding);

}  // namespace xcc::verifier
