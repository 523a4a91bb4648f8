// The NMOS 6502 on its bus: addressing, the stack and interrupts. Every clock cycle is one bus
// call, so timing follows from the accesses.
#pragma once

#include "semantics/cpu/operations.h"

namespace xcc::cpu {

inline constexpr uint16_t kNmiVector = 0xFFFA, kIrqVector = 0xFFFE;

template <class B, class D>
concept Bus =
    requires(B& bus, typename D::Word address, typename D::Byte byte, typename D::Bit bit) {
      // One cycle each. The chip ignores what a dummy read gives, but a device sees it like any
      // other.
      { bus.read_opcode(address) } -> std::same_as<uint8_t>;
      { bus.read(address) } -> std::same_as<typename D::Byte>;
      bus.write(address, byte);
      bus.dummy_read(address);
      bus.dummy_write(address, byte);
      // Which way a choice goes that depends on data: a branch, or a carry into the next page.
      { bus.decide(bit) } -> std::same_as<bool>;
      // Whether an interrupt is wanted now, given the I flag.
      { bus.wants_interrupt(bit) } -> std::same_as<bool>;
      // Whether an NMI is waiting. It then waits no more.
      { bus.take_nmi() } -> std::same_as<bool>;
    };

template <Domain D>
struct State {
  Registers<D> registers;
  typename D::Word pc{};
  bool interrupt_due = false;  // the next step enters a handler
  bool is_jammed = false;
};

template <Domain D, Bus<D> B>
class Processor {
  using Byte = typename D::Byte;
  using Word = typename D::Word;

 public:
  Processor(State<D>& state, B& bus)
      : state_(state), r_(state.registers), pc_(state.pc), bus_(bus) {}

  // Runs one instruction, or enters an interrupt handler. A jammed chip spends one cycle.
  void step() {
    if (state_.is_jammed) return bus_.dummy_read(word(0xFFFF));
    if (state_.interrupt_due) return take_interrupt();
    const Opcode opcode = opcodes()[bus_.read_opcode(advance())];
    switch (opcode.kind) {
      case Kind::read:
        return execute<Kind::read>(opcode);
      case Kind::write:
        return execute<Kind::write>(opcode);
      case Kind::modify:
        return execute<Kind::modify>(opcode);
      case Kind::implied:
        return execute<Kind::implied>(opcode);
      case Kind::branch:
        return execute<Kind::branch>(opcode);
      case Kind::control:
        return execute<Kind::control>(opcode);
    }
  }

  // The rest of an instruction of this kind, after the cycle that read its opcode.
  template <Kind K>
  void execute(Opcode opcode) {
    if constexpr (K == Kind::read) r_.read(opcode.op, last_read(locate(opcode)));
    if constexpr (K == Kind::write) store(opcode);
    if constexpr (K == Kind::modify) modify(opcode);
    if constexpr (K == Kind::implied) implied(opcode.op);
    if constexpr (K == Kind::branch) branch(opcode.op);
    if constexpr (K == Kind::control) control(opcode);
  }

 private:
  Word word(unsigned bits) const { return D::like(pc_, bits); }
  Word stack_top() const { return D::join(r_.s, D::like(r_.s, 1)); }

  Word advance() {
    const Word before = pc_;
    pc_ = pc_ + 1;
    return before;
  }

  Byte fetch() { return bus_.read(advance()); }

  Word fetch_word() {
    const Byte low = fetch();
    return D::join(low, fetch());
  }

  // The chip looks at its interrupt lines before an instruction's last cycle, so one that changes
  // I in that cycle, or makes a device raise a line, has its effect an instruction later.
  void poll() {
    if (bus_.wants_interrupt(r_.i)) state_.interrupt_due = true;
  }

  Byte last_read(Word address) {
    poll();
    return bus_.read(address);
  }

  void last_write(Word address, Byte value) {
    poll();
    bus_.write(address, value);
  }

  // A pointer's second byte comes from the same page as its first.
  static Word next_in_page(Word address) { return D::join(D::low(address) + 1, D::high(address)); }

  Word read_pointer(Word address) {
    const Byte low = bus_.read(address);
    return D::join(low, bus_.read(next_in_page(address)));
  }

  Word zero_page_indexed(Byte index) {
    const Byte base = fetch();
    bus_.dummy_read(D::widen(base));
    return D::widen(base + index);
  }

  // The chip reads before it has carried into the high byte. Only a read that needs no carry can
  // use that cycle.
  Word indexed(Word base, Byte index, Kind kind) {
    const Word address = base + D::widen(index);
    if (kind != Kind::read || !bus_.decide(D::high(address) == D::high(base))) {
      bus_.dummy_read(D::join(D::low(address), D::high(base)));
    }
    return address;
  }

  // The address of the operand, after all the cycles that find it.
  Word locate(Opcode opcode) {
    switch (opcode.mode) {
      case Mode::immediate:
        return advance();
      case Mode::zero_page:
        return D::widen(fetch());
      case Mode::zero_page_x:
        return zero_page_indexed(r_.x);
      case Mode::zero_page_y:
        return zero_page_indexed(r_.y);
      case Mode::absolute:
        return fetch_word();
      case Mode::absolute_x:
        return indexed(fetch_word(), r_.x, opcode.kind);
      case Mode::absolute_y:
        return indexed(fetch_word(), r_.y, opcode.kind);
      case Mode::indirect_x:
        return read_pointer(zero_page_indexed(r_.x));
      case Mode::indirect_y:
        return indexed(read_pointer(D::widen(fetch())), r_.y, opcode.kind);
      default:
        throw InternalError("this addressing mode has no operand in memory");
    }
  }

  void store(Opcode opcode) {
    const Word address = locate(opcode);
    const Byte value = r_.written(opcode.op);
    if (opcode.is_documented || opcode.op == Op::sax) return last_write(address, value);

    // The unstable stores mask the value with the base's high byte plus one, and the result takes
    // the place of a high byte that needed a carry.
    if (opcode.op == Op::tas) r_.s = value;
    const Byte page = D::high(address - D::widen(opcode.op == Op::shy ? r_.x : r_.y));
    const Byte masked = value & (page + 1);
    const Byte high = D::select(D::high(address) == page, page, masked);
    last_write(D::join(D::low(address), high), masked);
  }

  void modify(Opcode opcode) {
    const Word address = locate(opcode);
    const Byte before = bus_.read(address);
    bus_.dummy_write(address, before);
    last_write(address, r_.modify(opcode.op, before));
  }

  void implied(Op op) {
    poll();
    bus_.dummy_read(pc_);
    r_.implied(op);
  }

  // A taken branch that stays in its page does not poll again.
  void branch(Op op) {
    const Byte distance = last_read(advance());
    if (!bus_.decide(r_.is_taken(op))) return;
    bus_.dummy_read(pc_);
    const Word target = pc_ + D::sign_extend(distance);
    if (!bus_.decide(D::high(target) == D::high(pc_))) {
      poll();
      bus_.dummy_read(D::join(D::low(target), D::high(pc_)));
    }
    pc_ = target;
  }

  void push(Byte value) {
    bus_.write(stack_top(), value);
    r_.s = r_.s - 1;
  }

  void push_pc() {
    push(D::high(pc_));
    push(D::low(pc_));
  }

  Byte pull() {
    r_.s = r_.s + 1;
    return bus_.read(stack_top());
  }

  void prepare_to_pull() {
    bus_.dummy_read(pc_);
    bus_.dummy_read(stack_top());
  }

  void jump(Mode mode) {
    const Word source = mode == Mode::indirect ? fetch_word() : pc_;
    const Byte low = bus_.read(source);
    const Word next = source + 1;
    pc_ = D::join(low, last_read(mode == Mode::indirect ? next_in_page(source) : next));
  }

  void call() {
    const Byte low = fetch();
    bus_.dummy_read(stack_top());
    push_pc();
    pc_ = D::join(low, last_read(pc_));
  }

  void return_from_call() {
    prepare_to_pull();
    const Byte low = pull();
    pc_ = D::join(low, pull());
    poll();
    bus_.dummy_read(advance());
  }

  void return_from_interrupt() {
    prepare_to_pull();
    r_.set_status(pull());
    const Byte low = pull();
    poll();
    pc_ = D::join(low, pull());
  }

  // An NMI that arrives in time takes over a BRK or an IRQ. Nothing polls here, so a handler's
  // first instruction always runs.
  void enter_handler(bool from_instruction) {
    push_pc();
    const Word vector = word(bus_.take_nmi() ? kNmiVector : kIrqVector);
    push(r_.status(from_instruction));
    r_.implied(Op::sei);
    pc_ = read_pointer(vector);
  }

  void take_interrupt() {
    state_.interrupt_due = false;
    bus_.dummy_read(pc_);
    bus_.dummy_read(pc_);
    enter_handler(false);
  }

  void jam() {
    for (const Word address : {pc_, word(0xFFFF), word(0xFFFE), word(0xFFFE)})
      bus_.dummy_read(address);
    state_.is_jammed = true;
  }

  void control(Opcode opcode) {
    switch (opcode.op) {
      case Op::jmp:
        return jump(opcode.mode);
      case Op::jsr:
        return call();
      case Op::rts:
        return return_from_call();
      case Op::rti:
        return return_from_interrupt();
      case Op::brk:
        bus_.dummy_read(advance());
        return enter_handler(true);
      case Op::pha:
      case Op::php:
        bus_.dummy_read(pc_);
        poll();
        return push(r_.written(opcode.op));
      case Op::pla:
      case Op::plp:
        prepare_to_pull();
        poll();
        return r_.read(opcode.op, pull());
      default:
        return jam();
    }
  }

  State<D>& state_;
  Registers<D>& r_;
  Word& pc_;
  B& bus_;
};

}  // namespace xcc::cpu
