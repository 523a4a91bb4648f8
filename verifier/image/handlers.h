// No thread can tell that a handler ran, except through volatile accesses and assembly.
#pragma once

#include "semantics/image/interrupts.h"
#include "verifier/image/encoding.h"

namespace xcc::verifier {

struct Handler {
  size_t body = 0;
  size_t pushed = 0;            // the bytes that are on the stack when its body starts
  std::set<size_t> own_bodies;  // that run in no other thread
};

// Throws Failure.
std::vector<Handler> check_handlers(const Reach& reach, const Image& witness, AddressSpace& space,
                                    const Encoding& encoding, const VectorNames& vectors);

}  // namespace xcc::verifier
