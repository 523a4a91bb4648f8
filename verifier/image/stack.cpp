// A function with a `stack_floor` is "guarded": the proof of its selection shows that it goes on
// only with S at the floor or above, and else goes straight to the trap. So the deepest chain of
// calls is measured from the entry and from each guarded function, as far as the next guard.
#include "verifier/image/stack.h"

#include "semantics/mir/effects.h"
#include "verifier/image/refuse.h"

namespace xcc::verifier {
namespace {

using mir::Inst;
using mir::Op;

constexpr unsigned kReturnAddress = 2;

// What a function has pushed.
struct Pushed {
  std::vector<Op> bytes;
  bool is_lost = false;  // TXS has run, so that there is no way back
  bool operator==(const Pushed&) const = default;
};

bool is_guarded(const Body& body) { return body.fn->is_recursive && body.fn->stack_floor != 0; }

// It starts by setting S to $FF, and so needs nothing of what its caller has left.
bool empties_stack(const Body& body) {
  const std::vector<Inst>& code = body.fn->code;
  return code.size() > 1 && mir::is(code[0], Op::ldx) && code[0].mode == mir::Mode::immediate &&
         code[0].operand == mir::Operand{.offset = 0xFF} && mir::is(code[1], Op::txs) &&
         std::ranges::count(code, Op::txs, &Inst::op) == 1;
}

class StackMeter {
 public:
  StackMeter(const Reach& reach, const Encoding& encoding)
      : reach_(reach),
        encoding_(encoding),
        own_(reach.bodies.size()),
        deepest_(reach.bodies.size()) {
    Graph depths, unguarded;
    for (size_t body = 0; body < reach.bodies.size(); ++body) {
      depths.push_back(depths_in(reach.bodies[body]));
      for (const size_t depth : depths.back()) own_[body] = std::max(own_[body], depth);
      std::erase_if(unguarded.emplace_back(reach.callees[body]),
                    [&](size_t callee) { return is_guarded(reach.bodies[callee]); });
    }
    for (const std::vector<size_t>& group : components(unguarded)) {
      const size_t body = group.front();
      if (group.size() > 1 || std::ranges::count(unguarded[body], body) != 0)
        refuse("'{}' can call itself with no check of the stack",
               reach.name_of(reach.bodies[body]));
      deepest_[body] = own_[body];
      for (size_t position = 0; position < depths[body].size(); ++position) {
        for (const size_t callee : reach.bodies[body].calls[position])
          deepest_[body] =
              std::max(deepest_[body], depths[body][position] + needed_to_enter(callee));
      }
    }
  }

  // The most that a function and its callees push before the next guard has passed.
  size_t deepest(size_t body) const { return deepest_[body]; }

  // A guard needs a byte to be left, or else it could see an S that has wrapped to $FF.
  size_t needed_to_enter(size_t body) const {
    if (empties_stack(reach_.bodies[body])) return 0;
    return is_guarded(reach_.bodies[body]) ? std::max<size_t>(own_[body], 1) : deepest_[body];
  }

 private:
  size_t borrowed_by(const Inst& inst) const {
    const auto shared = encoding_.open_returns.find(&inst);
    return pushed_by(inst) +
           (shared == encoding_.open_returns.end() ? 0 : kReturnAddress * shared->second);
  }

  // What an instruction pushes for as long as it runs. Assembly is trusted to pull what it pushes,
  // and not to push in a loop.
  size_t pushed_by(const Inst& inst) const {
    const auto expanded = encoding_.borrowed_stack.find(&inst);
    if (expanded != encoding_.borrowed_stack.end()) return expanded->second;
    size_t pushed = 0, outward = 0, in_files = 0;
    for (const Inst& inner : reach_.contents(inst)) {
      if (reach_.has_assembly_file && reach_.is_computed(inner)) in_files = kAssemblyStack;
      if (mir::is(inner, Op::pha) || mir::is(inner, Op::php)) ++pushed;
      if (mir::is(inner, Op::jsr) && inner.operand.label) pushed += kReturnAddress;
      if (mir::is(inner, Op::jsr) && !inner.operand.label) outward = kReturnAddress;
    }
    return pushed + outward + in_files;
  }

  bool ends_program(const Inst& inst) const {
    return inst.mode == mir::Mode::indirect && inst.operand.symbol &&
           reach_.is_exit_vector(inst.operand.symbol);
  }

  // PLP may pull only what PHP pushed, so that D stays clear.
  bool apply(const Inst& inst, Pushed& pushed) const {
    if (inst.kind != Inst::Kind::instruction || ends_program(inst)) return true;
    if (inst.op == Op::rts || (inst.op == Op::jmp && mir::is_call(inst))) return pushed == Pushed{};
    if (inst.op == Op::txs) pushed = {.is_lost = true};
    if (inst.op == Op::pha || inst.op == Op::php) pushed.bytes.push_back(inst.op);
    if (inst.op != Op::pla && inst.op != Op::plp) return pushed.bytes.size() < kPageSize;
    if (pushed.bytes.empty() || (inst.op == Op::plp && pushed.bytes.back() != Op::php))
      return false;
    pushed.bytes.pop_back();
    return true;
  }

  // How much the function has on the stack while each position runs.
  std::vector<size_t> depths_in(const Body& body) const {
    const std::vector<Inst>& code = body.fn->code;
    std::vector<size_t> depths(code.size());
    if (code.empty()) return depths;
    std::vector<std::optional<Pushed>> before(code.size());
    before[0].emplace();
    for (std::vector<size_t> pending{0}; !pending.empty();) {
      const size_t position = pending.back();
      pending.pop_back();
      Pushed pushed = before[position].value();
      depths[position] = pushed.bytes.size() + borrowed_by(code[position]);
      const bool uses_stack =
          depths[position] != 0 || code[position].kind == Inst::Kind::inline_asm;
      bool is_balanced = !pushed.is_lost || !uses_stack || empties_stack(body);
      is_balanced &= apply(code[position], pushed);
      for (const size_t next : body.flow[position]) {
        if (!before[next]) pending.push_back(next);
        is_balanced &= before[next].value_or(pushed) == pushed;
        before[next] = pushed;
      }
      if (!is_balanced)
        refuse("the stack is out of balance at instruction {} of '{}'", position,
               reach_.name_of(body));
    }
    return depths;
  }

  const Reach& reach_;
  const Encoding& encoding_;
  std::vector<size_t> own_, deepest_;
};

}  // namespace

void check_stack(const Reach& reach, const MemoryMap& map, const Encoding& encoding,
                 std::optional<uint8_t> first_s, const std::vector<Handler>& handlers) {
  const auto room_at = [&](int64_t s) {
    return s + 1 - kPageSize + std::min(map.stack_bytes, kPageSize);
  };
  const StackMeter meter(reach, encoding);
  // Every handler can come on top of a body, but for one that must already be running.
  const auto require = [&](size_t body, size_t needed, int64_t room) {
    for (const Handler& handler : handlers) {
      if (!handler.own_bodies.contains(body) || !is_guarded(reach.bodies[body]))
        needed += handler.pushed + meter.needed_to_enter(handler.body);
    }
    if (static_cast<int64_t>(needed) > room)
      refuse("'{}' needs {} bytes of stack, and is sure of only {}",
             reach.name_of(reach.bodies[body]), needed, room);
  };
  require(0, kReturnAddress + meter.needed_to_enter(0),
          first_s ? room_at(*first_s) : std::min(map.stack_bytes, kInheritedStack));
  if (const auto hook = reach.hook)
    require(*hook, kReturnAddress + meter.needed_to_enter(*hook), room_at(0xFF));
  for (size_t index = 0; index < reach.bodies.size(); ++index) {
    const Body& body = reach.bodies[index];
    if (is_guarded(body)) require(index, meter.deepest(index), room_at(body.fn->stack_floor));
    if (empties_stack(body)) {
      require(index, meter.deepest(index), room_at(0xFF));
    } else if (reach.is_trap(body)) {
      require(index, meter.deepest(index), 0);
    }
  }
}

}  // namespace xcc::verifier
