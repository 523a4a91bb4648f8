#include "sim/debug/follower.h"

namespace xcc::sim {

using cpu::Op;

void Follower::step() {
  struct Listener : Observer {
    bool has_run = false;
    void before_instruction(const Machine& /*machine*/) { has_run = true; }
  } listener;

  const Machine& machine = computer_.machine();
  const bool is_interrupted = machine.cpu.interrupt_due;
  const Op op = is_interrupted ? Op::brk : cpu::opcodes()[machine.memory[pc()]].op;
  Call call{.site = pc(), .stack = machine.cpu.registers.s, .started = machine.cycles};
  computer_.step(listener);
  if (listener.has_run && !is_interrupted) previous_ = call.site;
  end_calls();
  if (!is_interrupted) call.started = machine.cycles;
  if (listener.has_run) begin_call(op, call);
}

bool Follower::hurry(uint64_t* cycles_by_address) {
  constexpr unsigned kReturnAddressSize = 2;
  const std::optional<Executed> last = computer_.run_to_jump(cycles_by_address);
  if (!last) return false;
  const Machine& machine = computer_.machine();
  previous_ = last->address;
  end_calls();
  const uint8_t stack = machine.cpu.registers.s + kReturnAddressSize;
  begin_call(last->op, {.site = last->address, .stack = stack, .started = machine.cycles});
  return true;
}

// If the instruction that has just run makes one.
void Follower::begin_call(Op op, Call call) {
  if (op != Op::jsr && op != Op::brk && op != Op::jmp) return;
  call.entry = pc();
  call.frame_pointer = frame_pointer();
  call.previous = previous_;
  if (op == Op::jmp) return follow_jump(call);
  if (op == Op::brk) call.kind = Call::Kind::interrupt;
  calls_.push_back(call);
  previous_.reset();
}

void Follower::end_calls() {
  while (!calls_.empty() && computer_.machine().cpu.registers.s >= calls_.back().stack) end_call();
}

void Follower::end_call() {
  if (on_return) on_return(calls_.back());
  previous_ = calls_.back().previous;
  calls_.pop_back();
}

// A jump into another function is a call that ends with its caller's.
void Follower::follow_jump(Call call) {
  constexpr size_t kLongestChain = 16;  // such jumps can go round for ever
  const debug::Object* target = map_.code_at(call.entry);
  if (target == nullptr || target == map_.code_at(call.site)) return;
  // A call through a pointer passes a trampoline, which is of no interest.
  if (!calls_.empty() && calls_.back().entry == call.site && map_.line_at(call.site) == nullptr) {
    calls_.back().entry = call.entry;
    previous_.reset();
    return;
  }
  call.kind = Call::Kind::jump;
  call.stack = calls_.empty() ? UINT8_MAX + 1 : calls_.back().stack;
  if (calls_.size() >= kLongestChain && calls_[calls_.size() - kLongestChain].stack == call.stack)
    end_call();
  calls_.push_back(call);
  previous_.reset();
}

}  // namespace xcc::sim
