#include "verifier/image/expansion.h"

#include <map>

#include "semantics/mir/effects.h"
#include "verifier/image/probe.h"

namespace xcc::verifier {

using Registers = cpu::Registers<cpu::Over<Terms>>;

static constexpr unsigned kMostSteps = 16, kMostBorrowed = 4;

// One path through an expansion. Variables below kAddressCount stand for the bytes of objects.
class Expansion::Run : public Probe<Terms, Run> {
 public:
  Run(Expansion& owner, uint16_t start) : Probe(owner.terms_, owner.space_), owner_(owner) {
    set_registers(
        [&](unsigned width, unsigned n) { return domain_.variable(width, kAddressCount + n); });
    registers().d = constant<1>(0);
    state_.pc = constant<16>(start);
    first_s_ = registers().s;
    first_i_ = registers().i;
  }

  Registers& registers() { return state_.registers; }

  // At least one instruction runs, so that a loop in the program is a loop in the file.
  template <class Test>
  void run_until(Test has_arrived) {
    for (unsigned steps = 0; steps == 0 || !has_arrived(pc()); ++steps) {
      if (steps == kMostSteps) refuse("its expansion does not arrive where it should");
      step();
      allow_interrupt();
    }
  }

  Byte initial(uint16_t address) const { return {&domain_, domain_.variable(8, address)}; }

  Byte read(Word address) {
    if (const auto found = written_.find(address.value); found != written_.end())
      return found->second;
    const uint16_t known = number(address, "an address");
    const AddressSpace::Use use = space_.use_of(known);
    const bool is_object = use == AddressSpace::Use::global || use == AddressSpace::Use::local;
    return is_object ? initial(known) : constant<8>(space_.code_at(known));
  }

  // The addresses that are let through differ whenever their terms do.
  void write(Word address, Byte value) {
    written_[address.value] = value;
    for (unsigned depth = 0; depth < kMostBorrowed; ++depth) {
      if (address.value != stack_address(depth)) continue;
      owner_.borrowed_stack_ = std::max(owner_.borrowed_stack_, depth + 1);
      return;
    }
    space_.use_as_scratch(number(address, "an address"));
  }

 private:
  Term stack_address(unsigned depth) const {
    return Domain::join(first_s_ - depth, constant<8>(1)).value;
  }

  // One can come after any instruction, if the program allows that, and overwrites the free stack.
  void allow_interrupt() {
    unsigned depth = 0;
    while (depth <= kMostBorrowed && registers().s.value != (first_s_ - depth).value) ++depth;
    if (depth > kMostBorrowed || registers().i.value != first_i_.value)
      refuse("its expansion is not safe from interrupts");
    owner_.borrowed_stack_ = std::max(owner_.borrowed_stack_, depth);
    for (; depth < kMostBorrowed; ++depth) written_.erase(stack_address(depth));
  }

  Expansion& owner_;
  Bit first_i_;
  Byte first_s_;
  std::map<Term, Byte> written_;
};

static void require_equal(const Registers& left, const Registers& right) {
  const auto terms = [](const Registers& r) {
    return std::array{r.a.value, r.x.value, r.y.value, r.s.value, r.c.value,
                      r.z.value, r.i.value, r.d.value, r.v.value, r.n.value};
  };
  if (terms(left) != terms(right)) refuse("its expansion changes a register");
}

void Expansion::prove_branch(uint16_t start, cpu::Op branch, uint16_t target,
                             std::optional<uint16_t> next) {
  if (!mir::is_branch(branch)) refuse("it is no branch");
  const mir::Register tested = mir::condition_of(branch).flag;
  for (const unsigned value : {0U, 1U}) {
    Run run(*this, start);
    Registers& now = run.registers();
    auto& flag = tested == mir::Register::c   ? now.c
                 : tested == mir::Register::z ? now.z
                 : tested == mir::Register::n ? now.n
                                              : now.v;
    flag = flag.like(value);
    const Registers before = now;
    const std::optional<uint16_t> goal = run.decide(now.is_taken(branch)) ? target : next;
    if (!goal) continue;
    run.run_until([&](uint16_t pc) { return pc == *goal; });
    require_equal(now, before);
  }
}

void Expansion::prove_dispatch(uint16_t start, std::span<const uint16_t> targets) {
  for (unsigned way = 0; way < std::min<size_t>(targets.size(), kPageSize); ++way) {
    Run run(*this, start);
    Registers& now = run.registers();
    now.x = now.x.like(way);
    Registers expected = now;
    run.run_until([&](uint16_t pc) { return pc == targets[way]; });
    expected.a = now.a;
    expected.n = now.n;
    expected.z = now.z;
    require_equal(now, expected);
  }
}

Decoded Expansion::prove_pointer_copy(uint16_t start, cpu::Op op, cpu::Mode mode,
                                      uint16_t pointer) {
  Run run(*this, start);
  Registers& now = run.registers();
  if (mode == cpu::Mode::indirect_x) now.x = now.x.like(0);
  Registers expected = now;
  Decoded access;
  run.run_until([&](uint16_t pc) {
    access = decode(space_, pc);
    return access.opcode.mode == mode;
  });
  if (access.opcode.op != op || !access.opcode.is_documented)
    refuse("its expansion makes another access");
  for (const unsigned byte : {0U, 1U}) {
    const auto holder = cpu::Over<Terms>::widen(now.a.like((access.operand + byte) % kPageSize));
    if (run.read(holder).value != run.initial(pointer + byte).value)
      refuse("its expansion uses another pointer");
  }
  // Both sides now access the same address, if the index is the same, which the access keeps.
  if (access.opcode.kind == cpu::Kind::read) {
    const auto operand = run.initial(0);  // no object lies there, so the name is free
    now.read(op, operand);
    expected.read(op, operand);
  }
  require_equal(now, expected);
  return access;
}

}  // namespace xcc::verifier
