#include "verifier/image/encoding.h"

#include "semantics/mir/effects.h"
#include "verifier/image/expansion.h"
#include "verifier/image/refuse.h"

namespace xcc::verifier {
namespace {

using mir::Inst;
using mir::Mode;
using mir::Op;
using Part = mir::Operand::Part;
using Labels = IdVector<mir::LabelId, std::optional<uint16_t>>;

constexpr uint16_t kLastInPage = kPageSize - 1;
constexpr unsigned kMostGlue = 32;

// What the program leaves to assembly: it could change D or I, or go where no analysis here
// follows.
bool is_for_assembly_only(const Inst& inst) {
  const auto& [symbol, label, offset, part] = inst.operand;
  const bool is_direct = inst.mode == Mode::absolute;
  const bool jumps = inst.mode == Mode::relative || (inst.op == Op::jmp && is_direct && label);
  constexpr Op kSpecial[] = {Op::sed, Op::sei, Op::cli, Op::rti, Op::brk};
  if (std::ranges::count(kSpecial, inst.op) != 0) return true;
  if (part != Part::whole && inst.mode != Mode::immediate) return true;
  if (jumps) return !label || symbol || offset != 0;
  return label || (mir::is_call(inst) && is_direct && symbol && offset != 0);
}

// What does the same with return addresses on the stack. A callee works with any S.
bool may_be_shared(const Inst& inst) {
  if (inst.kind != Inst::Kind::instruction) return inst.kind == Inst::Kind::label;
  return inst.op == Op::jsr || mir::is_branch(inst.op) ||
         (!mir::effects_of(inst).has_other && inst.op != Op::tsx);
}

class FunctionMatcher {
 public:
  FunctionMatcher(const Reach& reach, const Body& body, const std::vector<uint16_t>& addresses,
                  AddressSpace& space, Terms& terms, Encoding& encoding)
      : reach_(reach),
        body_(body),
        fn_(*body.fn),
        addresses_(addresses),
        space_(space),
        terms_(terms),
        encoding_(encoding) {
    // The check of handlers follows the way into one, and each way out.
    if (!ir::is_handler(fn_.kind)) arrival_ = space.address_of(fn_.symbol);
    for (const size_t position : body.labels)
      labels_.push_back(position < addresses.size() ? std::optional(addresses[position])
                                                    : std::nullopt);
  }

  void match(size_t position) {
    const Inst& inst = fn_.code[position];
    const uint16_t address = addresses_[position];
    if (arrival_) follow_glue(*arrival_, address);
    returns_at_.push_back(returns_);
    if (!returns_.empty() && !may_be_shared(inst)) refuse("it may not lie in a shared subroutine");
    std::optional<uint16_t> next;  // to run off the end is undefined
    if (position + 1 < addresses_.size()) next = addresses_[position + 1];
    arrival_.reset();
    if (ir::is_handler(fn_.kind) && mir::is(inst, Op::rts)) return;
    if (inst.kind == Inst::Kind::jump_table) return match_table(inst, address);
    const uint16_t end = inst.kind == Inst::Kind::label ? address
                         : inst.kind == Inst::Kind::inline_asm
                             ? match_assembly(inst, address)
                             : match_instruction(inst, address, next);
    if (mir::falls_through(inst)) arrival_ = end;
    if (!returns_.empty()) encoding_.open_returns[&inst] = returns_.size();
  }

  // Once all is matched: no jump may enter or leave a shared subroutine.
  void check_jumps() const {
    for (size_t position = 0; position < fn_.code.size(); ++position) {
      const Inst& inst = fn_.code[position];
      for (const size_t next : body_.flow[position]) {
        const bool jumps = inst.kind == Inst::Kind::jump_table ||
                           (inst.operand.label && body_.labels[inst.operand.label] == next);
        if (jumps && returns_at_[position] != returns_at_[next])
          refuse("instruction {} of '{}' jumps into or out of a shared subroutine", position,
                 reach_.name_of(body_));
      }
    }
  }

 private:
  // Between two instructions of the program, the file may return from shared subroutines and then
  // call or jump to others. That changes only S and the stack below the program's S.
  void follow_glue(uint16_t at, uint16_t goal) {
    bool has_called = false;
    for (unsigned steps = 0; at != goal; ++steps) {
      const Decoded glue = decode(space_, at);
      const auto [op, mode, kind, is_documented] = glue.opcode;
      const bool returns = op == Op::rts && !returns_.empty() && !has_called;
      const bool goes = mode == Mode::absolute && (op == Op::jsr || op == Op::jmp);
      if (steps == kMostGlue || (!returns && !goes))
        refuse("it is at ${:04X}, but the code before it leads to ${:04X}", goal, at);
      keep(glue);
      has_called |= op == Op::jsr;
      if (op == Op::jsr) returns_.push_back(glue.end());
      at = returns ? take_return() : glue.operand;
    }
  }

  uint16_t take_return() {
    const uint16_t address = returns_.back();
    returns_.pop_back();
    return address;
  }

  // Gives the address where the code goes on.
  uint16_t match_instruction(const Inst& inst, uint16_t address, std::optional<uint16_t> next) {
    if (is_for_assembly_only(inst)) refuse("only assembly may use such an instruction");
    Decoded found = decode(space_, address);
    found.inst = &inst;
    // The callee's RTS then also ends the shared subroutine.
    if (inst.op == Op::jsr && found.opcode.op == Op::jmp && !returns_.empty()) {
      found.opcode.op = Op::jsr;
      if (!carries_out(found, labels_)) refuse_difference(found);
      return take_return();
    }
    if (carries_out(found, labels_)) return keep(found);
    Expansion expansion = expansion_of(inst);
    if (inst.mode == Mode::relative) {
      if (next && mir::is_branch(inst.op) && found.opcode.op == mir::opposite_branch(inst.op))
        next = found.operand;
      expansion.prove_branch(address, inst.op, value_of(inst.operand, labels_), next);
      return next.value_or(address);
    }
    if (!has_fixed_pointer(inst)) refuse_difference(found);
    found =
        expansion.prove_pointer_copy(address, inst.op, inst.mode, value_of(inst.operand, labels_));
    found.inst = &inst;
    return keep(found);
  }

  // A valid `(symbol,X)` has X = 0 if the symbol has room for just one pointer.
  bool has_fixed_pointer(const Inst& inst) const {
    const auto& [symbol, label, offset, part] = inst.operand;
    if (!symbol || !mir::uses_pointer(inst.mode)) return false;
    return inst.mode == Mode::indirect_y || (offset == 0 && space_.size_of(symbol) == 2);
  }

  void match_table(const Inst& inst, uint16_t address) {
    std::vector<uint16_t> targets;
    for (const mir::LabelId label : fn_.jump_tables[inst.operand.offset])
      targets.push_back(value_of({.label = label}, labels_));
    expansion_of(inst).prove_dispatch(address, targets);
  }

  Expansion expansion_of(const Inst& inst) {
    return {space_, terms_, encoding_.borrowed_stack[&inst]};
  }

  uint16_t match_assembly(const Inst& block, uint16_t address) {
    Labels labels(reach_.program.asm_blocks[block.operand.offset].label_count);
    std::vector<Decoded> code;
    for (const Inst& inst : reach_.contents(block)) {
      if (inst.kind == Inst::Kind::label && labels.contains(inst.operand.label)) {
        labels[inst.operand.label] = address;
        continue;
      }
      Decoded& found = code.emplace_back(decode(space_, address));
      found.inst = &inst;
      found.is_assembly = true;
      address = found.end();
    }
    for (const Decoded& found : code) {
      if (!carries_out(found, labels)) refuse_difference(found);
      keep(found);
    }
    return address;
  }

  uint16_t keep(const Decoded& found) { return encoding_.instructions.emplace_back(found).end(); }

  [[noreturn]] static void refuse_difference(const Decoded& found) {
    refuse("the '{}' at ${:04X}, with the operand ${:X}, does not do what this '{}' does",
           cpu::name_of(found.opcode.op), found.address, found.operand,
           cpu::name_of(found.inst->op));
  }

  uint16_t value_of(const mir::Operand& operand, const Labels& labels) const {
    auto value = static_cast<uint16_t>(operand.offset);
    if (operand.symbol) value += space_.address_of(operand.symbol);
    if (operand.label) {
      const auto address = labels.contains(operand.label) ? labels[operand.label] : std::nullopt;
      if (!address) refuse("a jump leads to no label");
      value += *address;
    }
    if (operand.part == Part::whole) return value;
    return operand.part == Part::low ? value % kPageSize : value / kPageSize;
  }

  bool carries_out(const Decoded& found, const Labels& labels) const {
    const Inst& inst = *found.inst;
    const auto [op, mode, kind, is_documented] = found.opcode;
    if (inst.kind != Inst::Kind::instruction || op != inst.op || !is_documented) return false;
    // Without a symbol, assembly has chosen its own mode, and with it any wrapping.
    const bool is_literal = found.is_assembly && !inst.operand.symbol;
    const bool may_shorten = !is_literal || !cpu::encode(inst.op, inst.mode);
    if (mode != inst.mode && !(may_shorten && mode == mir::shortened(op, inst.mode))) return false;
    const uint16_t value = value_of(inst.operand, labels);
    switch (mode) {
      case Mode::implied:
        return true;
      case Mode::immediate:
        return found.operand == value % kPageSize;
      case Mode::zero_page_x:
      case Mode::zero_page_y:
      case Mode::indirect_x:
        // The access lies inside the symbol, so the high byte that is dropped is zero.
        if (is_literal || inst.operand.part != Part::whole) return found.operand == value;
        return inst.operand.symbol && space_.is_in_zero_page(inst.operand.symbol) &&
               found.operand == value % kPageSize;
      case Mode::indirect:
      case Mode::indirect_y:
        // The second byte of the pointer would come from the start of the same page.
        return found.operand == value && (is_literal || value % kPageSize != kLastInPage);
      default:
        return found.operand == value;
    }
  }

  const Reach& reach_;
  const Body& body_;
  const mir::Function& fn_;
  const std::vector<uint16_t>& addresses_;
  AddressSpace& space_;
  Terms& terms_;
  Encoding& encoding_;
  Labels labels_;
  std::optional<uint16_t> arrival_;  // where the file goes on after the last position, if it does
  std::vector<uint16_t> returns_;    // of the shared subroutines that are open
  std::vector<std::vector<uint16_t>> returns_at_;
};

}  // namespace

Decoded decode(AddressSpace& space, uint16_t address) {
  Decoded found{.address = address, .opcode = cpu::opcodes()[space.code_at(address)]};
  const unsigned size = cpu::size_of(found.opcode.mode);
  if (size > 1) found.operand = space.code_at(address + 1);
  if (size > 2) found.operand += space.code_at(address + 2) * kPageSize;
  if (found.opcode.mode == Mode::relative)
    found.operand = found.end() + as_signed(found.operand, 8);
  return found;
}

Encoding check_encoding(const Reach& reach, const Image& witness, AddressSpace& space) {
  Encoding encoding;
  Terms terms;
  for (const Body& body : reach.bodies) {
    const mir::Function& fn = *body.fn;
    encoding.scratch.emplace_back();
    if (fn.code.empty()) continue;
    const auto addresses = witness.code_addresses.find(fn.symbol);
    if (addresses == witness.code_addresses.end() || addresses->second.size() != fn.code.size())
      refuse("the witness does not say where the code of '{}' is", reach.name_of(body));
    FunctionMatcher matcher(reach, body, addresses->second, space, terms, encoding);
    for (size_t position = 0; position < fn.code.size(); ++position) {
      try {
        matcher.match(position);
      } catch (const Failure& failure) {
        refuse("instruction {} of '{}': {}", position, reach.name_of(body), failure.reason);
      }
    }
    matcher.check_jumps();
    encoding.scratch.back() = space.take_recent_scratch();
  }
  return encoding;
}

}  // namespace xcc::verifier
