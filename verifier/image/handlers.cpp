// The code around a handler's body may only move bytes, so it is followed by naming each byte after
// the place where the interrupt found it. RTI brings back the flags.
#include "verifier/image/handlers.h"

#include <map>

#include "semantics/cpu/processor.h"
#include "verifier/image/refuse.h"
#include "verifier/image/threads.h"

namespace xcc::verifier {
namespace {

using mir::Mode;
using mir::Op;
using mir::Register;

// An address, or above those a register.
using Place = uint32_t;
constexpr Place place_of(Register name) { return kAddressCount + static_cast<Place>(name); }
constexpr Place kA = place_of(Register::a), kX = place_of(Register::x), kY = place_of(Register::y);
constexpr Place kLost = UINT32_MAX;
constexpr unsigned kMostSteps = 4 * kPageSize;

class Wrapper {
 public:
  Wrapper(AddressSpace& space, const Damage& damage, HandlerConvention convention)
      : space_(space), damage_(damage), convention_(convention) {}

  // Gives the most that is pushed, which all stays there while the body runs.
  size_t enter(uint16_t start, uint16_t body) {
    bool is_binary = false;
    for (uint16_t at = start; at != body;) {
      const Decoded next = fetch(at);
      is_binary |= next.opcode.op == Op::cld;
      at = next.opcode.op == Op::cld ? next.end() : step(next, true);
    }
    if (!is_binary) refuse("it starts with the decimal flag as it finds it");
    for (const Register name : {Register::a, Register::x, Register::y}) {
      if (damage_.registers.contains(name)) holds_[place_of(name)] = kLost;
    }
    for (const uint16_t address : damage_.bytes) holds_[address] = kLost;
    return convention_.pushed + stack_.size();
  }

  void leave(uint16_t at) {
    while (!ends(fetch(at))) at = step(decode(space_, at), false);
    if (!stack_.empty()) refuse("it leaves bytes on the stack");
    for (const Place name : {kA, kX, kY}) {
      if (!convention_.system_exit && held_in(name) != name)
        refuse("it does not restore {}", "AXY"[name - kA]);
    }
    for (const uint16_t address : damage_.borrowed) {
      if (held_in(address) != address)
        refuse("it does not restore ${:04X}, which another thread uses", address);
    }
  }

 private:
  Decoded fetch(uint16_t at) {
    if (++steps_ > kMostSteps) refuse("its entry or exit does not end");
    return decode(space_, at);
  }

  bool ends(const Decoded& next) const {
    if (!convention_.system_exit) return next.opcode.op == Op::rti;
    return next.opcode.op == Op::jmp && next.opcode.mode == Mode::absolute &&
           next.operand == convention_.system_exit;
  }

  Place held_in(Place place) const { return holds_.contains(place) ? holds_.at(place) : place; }

  uint16_t step(const Decoded& next, bool is_entry) {
    const auto [op, mode, kind, is_documented] = next.opcode;
    const bool is_own =
        (mode == Mode::zero_page || mode == Mode::absolute) && damage_.bytes.contains(next.operand);
    if (op == Op::jmp && mode == Mode::absolute) return next.operand;
    if (is_entry && op == Op::pha) {
      stack_.push_back(held_in(kA));
    } else if (is_entry && (op == Op::txa || op == Op::tya || (op == Op::lda && is_own))) {
      holds_[kA] = held_in(op == Op::txa ? kX : op == Op::tya ? kY : next.operand);
    } else if (!is_entry && op == Op::pla && !stack_.empty()) {
      holds_[kA] = stack_.back();
      stack_.pop_back();
    } else if (!is_entry && (op == Op::tax || op == Op::tay || (op == Op::sta && is_own))) {
      holds_[op == Op::tax ? kX : op == Op::tay ? kY : next.operand] = held_in(kA);
    } else {
      refuse("the '{}' at ${:04X} is no part of saving or restoring", cpu::name_of(op),
             next.address);
    }
    return next.end();
  }

  AddressSpace& space_;
  const Damage& damage_;
  HandlerConvention convention_;
  std::map<Place, Place> holds_;  // where it differs from the place itself
  std::vector<Place> stack_;
  unsigned steps_ = 0;
};

size_t check_wrapper(const mir::Function& fn, const std::vector<uint16_t>& addresses,
                     const Damage& damage, AddressSpace& space) {
  if (fn.contract.inputs.size() + fn.contract.outputs.size() != 0) refuse("it has arguments");
  Wrapper wrapper(space, damage, convention_of(fn.kind, space.map.format));
  const size_t pushed = wrapper.enter(space.address_of(fn.symbol), addresses.front());
  for (size_t position = 0; position < fn.code.size(); ++position) {
    const mir::Inst& inst = fn.code[position];
    if (mir::is(inst, Op::rts)) Wrapper(wrapper).leave(addresses[position]);
    if (mir::is(inst, Op::jmp) && mir::is_call(inst)) refuse("it makes a tail call");
  }
  return pushed;
}

void check_vector(const Reach& reach, AddressSpace& space, uint16_t vector,
                  const std::string& name) {
  for (const size_t handler : reach.handlers) {
    const SymbolId symbol = reach.bodies[handler].fn->symbol;
    if (reach.name_of(symbol) != name) continue;
    if (space.vector_at(vector) != space.address_of(symbol))
      refuse("the vector at ${:04X} does not lead to '{}'", vector, name);
    return;
  }
  if (decode(space, space.vector_at(vector)).opcode.op != Op::rti)
    refuse("the vector at ${:04X} does not lead to an RTI", vector);
}

}  // namespace

std::vector<Handler> check_handlers(const Reach& reach, const Image& witness, AddressSpace& space,
                                    const Encoding& encoding, const VectorNames& vectors) {
  if (is_rom(space.map.format)) {
    check_vector(reach, space, cpu::kNmiVector, vectors.nmi);
    check_vector(reach, space, cpu::kIrqVector, vectors.irq);
  }
  if (reach.handlers.empty()) return {};
  const std::vector<Damage> damages = check_separation(reach, space, encoding);
  std::vector<Handler> handlers;
  for (const size_t handler : reach.handlers) {
    const mir::Function& fn = *reach.bodies[handler].fn;
    try {
      if (fn.code.empty()) refuse("it has no code");
      const Damage& damage = damages[handlers.size()];
      const size_t pushed = check_wrapper(fn, witness.code_addresses.at(fn.symbol), damage, space);
      handlers.push_back({handler, pushed, damage.own_bodies});
    } catch (const Failure& failure) {
      refuse("the handler '{}': {}", reach.name_of(fn.symbol), failure.reason);
    }
  }
  return handlers;
}

}  // namespace xcc::verifier
