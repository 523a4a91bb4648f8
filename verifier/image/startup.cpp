// Startup has no inputs, so one run with every register and unloaded byte unknown covers all runs.
#include "verifier/image/startup.h"

#include "semantics/image/formats.h"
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

// Numbers that may be unknown. What is made from an unknown is unknown. One that is only moved
// keeps its `origin`, so that it can be recognised.
struct Partial {
  struct Value {
    uint16_t bits = 0;
    uint8_t width = 0;
    bool is_known = false;
    uint32_t origin = 0;
    bool operator==(const Value&) const = default;
  };

  static Value unknown(unsigned width) { return {0, static_cast<uint8_t>(width), false}; }
  static Value byte_from(uint32_t source) { return {0, 8, false, source + 1}; }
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

// Each byte of memory starts as the byte from its address. These two come from elsewhere.
const Partial::Value kFirstS = Partial::byte_from(kAddressCount),
                     kStatus = Partial::byte_from(kAddressCount + 1);

class Startup : public Probe<Partial, Startup> {
 public:
  Startup(Partial& domain, const Reach& reach, AddressSpace& space)
      : Probe(domain, space),
        reach_(reach),
        entry_(*reach.bodies.front().fn),
        format_(space.map.format) {}

  std::optional<uint8_t> check() {
    begin_at(space_.start);
    state_.registers.s.value = kFirstS;
    const Decoded call = run_to(Op::jsr, Mode::absolute, space_.address_of(entry_.symbol));
    if (Partial::known(state_.registers.d.value) != 0) refuse("the decimal flag may be set");
    for (const SymbolId global : space_.initialised) check_contents(global);
    for (const mir::Location& input : entry_.contract.inputs) {
      if (Partial::known(value_at(input)) != 0)
        refuse("an argument of the entry function may not be zero");
    }
    const std::optional<uint8_t> stack_pointer = Partial::known(state_.registers.s.value);
    if (is_rom(format_) && !stack_pointer) refuse("nothing sets S after reset");
    if (format_ == Format::prg && shows_basic()) refuse("BASIC's ROM may hide the program");
    forget_what_changes(stack_pointer.has_value());
    check_exit(call.end());
    if (format_ == Format::prg) check_return_to_basic();
    if (is_rom(format_)) check_halt();
    return stack_pointer;
  }

  Byte read(Word address) {
    const uint16_t known = number(address, "an address");
    if (is_nes_port(known)) return {&domain_, Partial::unknown(8)};
    check_visible(known);
    if (!is_variable(known) && !is_borrowed(known)) return constant<8>(space_.code_at(known));
    return {&domain_, byte_at(known)};
  }

  void write(Word address, Byte value) {
    const uint16_t known = number(address, "an address");
    if (has_returned_ && !is_borrowed(known)) refuse("the way out writes to memory");
    if (is_nes_port(known)) return;
    if (!is_borrowed(known) || (known != kBankPort && known / kPageSize != 1)) {
      if (!is_variable(known) && !has_returned_) space_.keep(known);
      if (!space_.is_ram(known)) refuse("startup writes to the ROM at ${:04X}", known);
    }
    written_[known] = value.value;
  }

 private:
  bool is_variable(uint16_t address) const {
    const Use use = space_.use_of(address);
    return use == Use::global || use == Use::local || use == Use::scratch || use == Use::kept;
  }

  bool is_nes_port(uint16_t address) const {
    return format_ == Format::nes && space_.is_io(address);
  }

  // What the C64's BASIC must get back. With any other S, an interrupt could change its stack.
  bool is_borrowed(uint16_t address) const {
    return format_ == Format::prg && (address < kPageSize || (address < 2 * kPageSize &&
                                                              state_.registers.s.value == kFirstS));
  }

  bool shows_basic() const { return Partial::known(byte_at(kBankPort)) != kBanksWithoutBasic; }

  void check_visible(uint16_t address) const {
    constexpr uint16_t kBasicRom = 0xA000;
    if (format_ == Format::prg && address >= kBasicRom && shows_basic())
      refuse("BASIC's ROM may hide ${:04X}", address);
  }

  Partial::Value byte_at(uint16_t address) const {
    if (written_[address].width != 0) return written_[address];
    const std::optional<uint8_t> loaded = space_.loaded[address];
    return loaded ? Partial::constant(8, *loaded) : Partial::byte_from(address);
  }

  void begin_at(uint16_t address) {
    set_registers([](unsigned width, unsigned) { return Partial::unknown(width); });
    state_.pc = constant<16>(address);
  }

  // A wait for the NES's next frame changes only flags that BIT leaves unknown.
  void skip_waits() {
    while (is_nes_port(kPpuStatus)) {
      const Decoded test = decode(space_, pc());
      if (test.opcode.op != Op::bit || test.opcode.mode != Mode::absolute ||
          test.operand != kPpuStatus)
        return;
      const Decoded branch = decode(space_, test.end());
      if (branch.opcode.op != Op::bpl || branch.operand != test.address) return;
      step();
      state_.pc = constant<16>(branch.end());
    }
  }

  // Stops before the first call, return or jump through a vector, which must be this one.
  Decoded run_to(Op op, Mode mode, uint16_t operand) {
    for (unsigned steps = 0; steps < kMostSteps; ++steps, step()) {
      skip_waits();
      check_visible(pc());
      const cpu::Opcode next = cpu::opcodes()[space_.code_at(pc())];
      if (is_rom(format_) && (next.op == Op::cli || next.op == Op::plp))
        refuse("startup may let an IRQ in");
      // So an S that is not known is the loader's.
      if (next.op == Op::txs && state_.registers.x.value != kFirstS)
        number(state_.registers.x, "the stack pointer");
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
    const std::vector<uint8_t> wanted = space_.contents_of(global);
    const uint16_t first = space_.address_of(global);
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (Partial::known(byte_at(first + i)) != wanted[i])
        refuse("byte {} of '{}' may not start as {}", i, reach_.name_of(global), wanted[i]);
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

  Partial::Value& cell_of(const mir::Location& location) {
    return location.symbol ? written_[address_of(location)] : byte_register(location.reg).value;
  }

  Partial::Value value_at(const mir::Location& location) {
    if (location.symbol) return byte_at(address_of(location));
    return location.reg == Register::c ? state_.registers.c.value : cell_of(location);
  }

  // A program that keeps the loader's S leaves alone what the loader has on the stack.
  void forget_what_changes(bool has_own_stack) {
    for (uint32_t address = 0; address < kAddressCount; ++address) {
      const Use use = space_.use_of(address);
      if ((use != Use::none && use != Use::kept) || (has_own_stack && address / kPageSize == 1))
        written_[address] = Partial::unknown(8);
    }
    has_returned_ = true;
  }

  void expect_in_a(Partial::Value status) const {
    if (state_.registers.a.value != status) refuse("the status does not reach the exit");
  }

  void check_exit(uint16_t return_address) {
    if (space_.map.exit_vector % kPageSize == kPageSize - 1)
      refuse("the exit vector crosses a page");
    begin_at(return_address);
    const std::vector<mir::Location>& result = entry_.contract.outputs;
    if (!result.empty()) cell_of(result[0]) = kStatus;
    run_to(Op::jmp, Mode::indirect, space_.map.exit_vector);
    expect_in_a(result.empty() ? Partial::constant(8, 0) : kStatus);
  }

  // The program can jump through the exit vector at any time.
  void check_return_to_basic() {
    begin_at(space_.vector_at(space_.map.exit_vector));
    state_.registers.a.value = kStatus;
    run_to(Op::rts, Mode::implied, 0);
    expect_in_a(kStatus);
    if (state_.registers.s.value != kFirstS) refuse("BASIC does not get S back");
    for (uint32_t address = 0; address < 2 * kPageSize; ++address) {
      if (byte_at(address) != Partial::byte_from(address))
        refuse("BASIC does not get ${:04X} back", address);
    }
  }

  void check_halt() {
    const Decoded halt = decode(space_, space_.vector_at(space_.map.exit_vector));
    if (halt.opcode.op != Op::jmp || halt.opcode.mode != Mode::absolute ||
        halt.operand != halt.address)
      refuse("the exit vector does not lead to an endless loop");
  }

  const Reach& reach_;
  const mir::Function& entry_;
  const Format format_;
  // Of width 0 where nothing was.
  std::vector<Partial::Value> written_ = std::vector<Partial::Value>(kAddressCount);
  bool has_returned_ = false;
};

}  // namespace

std::optional<uint8_t> check_startup(const Reach& reach, AddressSpace& space) {
  Partial domain;
  return Startup(domain, reach, space).check();
}

}  // namespace xcc::verifier
