// Startup has no inputs, so one run with every register and unloaded byte unknown covers all runs.
#include "verifier/image/startup.h"

#include "verifier/image/encoding.h"
#include "verifier/image/probe.h"

namespace xcc::verifier {
namespace {

using mir::Mode;
using mir::Op;
using mir::Register;
using Use = AddressSpace::Use;

// Enough to clear all of memory.
constexpr unsigned kMostSteps = 8 * kAddressCount;

// Numbers that may be unknown. What is made from an unknown is unknown.
struct Partial {
  struct Value {
    uint16_t bits = 0;
    uint8_t width = 0;
    bool is_known = false;
    bool operator==(const Value&) const = default;
  };

  static Value unknown(unsigned width) { return {0, static_cast<uint8_t>(width), false}; }
  static std::optional<uint16_t> known(Value v) {
    return v.is_known ? std::optional(v.bits) : std::nullopt;
  }
  static Value constant(unsigned width, uint64_t bits) {
    return wrap(Integers::constant(width, bits), true);
  }
  static unsigned width(Value v) { return v.width; }
  static Value apply(Primitive op, Value left, Value right) {
    return wrap(Integers::apply(op, open(left), open(right)), left.is_known && right.is_known);
  }
  static Value extract(Value v, unsigned low, unsigned width) {
    return wrap(Integers::extract(open(v), low, width), v.is_known);
  }
  static Value concat(Value low, Value high) {
    return wrap(Integers::concat(open(low), open(high)), low.is_known && high.is_known);
  }
  static Value sign_extend(Value v, unsigned width) {
    return wrap(Integers::sign_extend(open(v), width), v.is_known);
  }
  static Value select(Value condition, Value yes, Value no) {
    return !condition.is_known ? unknown(yes.width) : condition.bits != 0 ? yes : no;
  }

 private:
  static Bits open(Value v) { return {v.bits, v.width}; }
  static Value wrap(Bits v, bool is_known) {
    return {static_cast<uint16_t>(v.value), static_cast<uint8_t>(v.width), is_known};
  }
};

class Startup : public Probe<Partial, Startup> {
 public:
  Startup(Partial& domain, const Reach& reach, AddressSpace& space)
      : Probe(domain, space),
        reach_(reach),
        entry_(*reach.bodies.front().fn),
        memory_(space.loaded) {}

  std::optional<uint8_t> check() {
    const uint16_t entry = space_.address_of(entry_.symbol);
    begin_at(space_.start);
    const Decoded call = run_to(Op::jsr, Mode::absolute, entry);
    if (Partial::known(state_.registers.d.value) != 0) refuse("the decimal flag may be set");
    for (const SymbolId object : reach_.objects) {
      if (!reach_.is_local(object)) check_contents(object);
    }
    for (const mir::Location& input : entry_.contract.inputs) {
      if (value_at(input) != 0) refuse("an argument of the entry function may not be zero");
    }
    const std::optional<uint8_t> stack_pointer = Partial::known(state_.registers.s.value);
    check_exit(call.end());
    return stack_pointer;
  }

  Byte read(Word address) {
    const uint16_t known = number(address, "an address");
    if (!is_variable(known)) return constant<8>(space_.code_at(known));
    return memory_[known] ? constant<8>(*memory_[known]) : Byte{&domain_, Partial::unknown(8)};
  }

  void write(Word address, Byte value) {
    const uint16_t known = number(address, "an address");
    if (has_returned_) refuse("the way out writes to memory");
    if (!is_variable(known)) space_.use_as_scratch(known);
    if (!space_.is_ram(known)) refuse("startup writes to the ROM at ${:04X}", known);
    memory_[known] = Partial::known(value.value);
  }

 private:
  bool is_variable(uint16_t address) const {
    const Use use = space_.use_of(address);
    return use == Use::global || use == Use::local || use == Use::scratch;
  }

  void begin_at(uint16_t address) {
    set_registers([](unsigned width, unsigned) { return Partial::unknown(width); });
    state_.pc = constant<16>(address);
  }

  // Stops before the first call, return or jump through a vector, which must be this one.
  Decoded run_to(Op op, Mode mode, uint16_t operand) {
    for (unsigned steps = 0; steps < kMostSteps; ++steps, step()) {
      const cpu::Opcode next = cpu::opcodes()[space_.code_at(pc())];
      // So an S that is not known is the loader's.
      if (next.op == Op::txs) number(state_.registers.x, "the stack pointer");
      if (next.kind != cpu::Kind::control || (next.op == Op::jmp && next.mode == Mode::absolute))
        continue;
      const Decoded found = decode(space_, pc());
      if (next.op != op || next.mode != mode || found.operand != operand)
        refuse("the '{}' at ${:04X} should be a '{}' with ${:04X}", cpu::name_of(next.op), pc(),
               cpu::name_of(op), operand);
      return found;
    }
    refuse("startup does not end");
  }

  void check_contents(SymbolId global) const {
    const Symbol& symbol = reach_.program.symbols[global];
    std::vector<uint8_t> wanted = symbol.data;
    wanted.resize(symbol.size);
    for (const Relocation& pointer : symbol.relocations) {
      if (size_t{pointer.offset} + pointer.size() > wanted.size() ||
          !pointer.apply(space_.address_of(pointer.target), wanted))
        refuse("'{}' has no room for a pointer", symbol.name);
    }
    const uint16_t first = space_.address_of(global);
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (memory_[first + i] != wanted[i])
        refuse("byte {} of '{}' may not start as {}", i, symbol.name, wanted[i]);
    }
  }

  uint16_t address_of(const mir::Location& location) const {
    return space_.address_of(location.symbol) + location.offset;
  }

  Byte& byte_register(Register name) {
    auto& registers = state_.registers;
    if (name > Register::y) refuse("the entry function passes a value in a flag");
    return name == Register::a ? registers.a : name == Register::x ? registers.x : registers.y;
  }

  std::optional<uint16_t> value_at(const mir::Location& location) {
    if (location.symbol) return memory_[address_of(location)];
    return Partial::known(location.reg == Register::c ? state_.registers.c.value
                                                      : byte_register(location.reg).value);
  }

  // Each status is tried, with all else that the program can change unknown.
  void check_exit(uint16_t return_address) {
    if (space_.map.exit_vector % kPageSize == kPageSize - 1)
      refuse("the exit vector crosses a page");
    has_returned_ = true;
    std::ranges::fill(memory_, std::nullopt);
    const std::vector<mir::Location>& result = entry_.contract.outputs;
    for (unsigned status = 0; status < (result.empty() ? 1 : kPageSize); ++status) {
      begin_at(return_address);
      if (!result.empty() && result[0].symbol) memory_[address_of(result[0])] = status;
      if (!result.empty() && !result[0].symbol) byte_register(result[0].reg) = constant<8>(status);
      run_to(Op::jmp, Mode::indirect, space_.map.exit_vector);
      if (Partial::known(state_.registers.a.value) != status)
        refuse("the status {} does not reach the exit", status);
    }
  }

  const Reach& reach_;
  const mir::Function& entry_;
  std::vector<std::optional<uint8_t>> memory_;
  bool has_returned_ = false;
};

}  // namespace

std::optional<uint8_t> check_startup(const Reach& reach, AddressSpace& space) {
  Partial domain;
  return Startup(domain, reach, space).check();
}

}  // namespace xcc::verifier
