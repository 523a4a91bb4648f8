#include "sim/debug/follower.h"

namespace xcc::sim {

void Follower::step() {
  struct Listener : Observer {
    const std::function<void(Access)>& on_access;
    bool has_run = false;
    void before_instruction(const Machine& /*machine*/) { has_run = true; }
    void after_cycle(Access access) const {
      if (on_access) on_access(access);
    }
  } listener{{}, on_access};

  const Machine& machine = computer_.machine();
  const cpu::Op op = cpu::opcodes()[machine.memory[pc()]].op;
  const bool is_interrupted = machine.cpu.interrupt_due;
  Call call{.site = pc(), .stack = machine.cpu.registers.s, .started = machine.cycles};
  computer_.step(listener);
  if (listener.has_run && !is_interrupted) previous_ = call.site;
  while (!calls_.empty() && machine.cpu.registers.s >= calls_.back().stack) end_call();
  if (!listener.has_run) return;

  call.entry = pc();
  call.frame_pointer = frame_pointer();
  call.previous = previous_;
  if (is_interrupted || op == cpu::Op::brk) call.kind = Call::Kind::interrupt;
  if (!is_interrupted) call.started = machine.cycles;
  if (call.kind == Call::Kind::interrupt || op == cpu::Op::jsr) {
    calls_.push_back(call);
    previous_.reset();
  } else if (op == cpu::Op::jmp) {
    follow_jump(call);
  }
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
