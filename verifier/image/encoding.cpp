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

// What the program leaves to assembly: it could set D, or go where no analysis here follows.
bool is_for_assembly_only(const Inst& inst) {
  const auto& [symbol, label, offset, part] = inst.operand;
  const bool is_direct = inst.mode == Mode::absolute;
  const bool jumps = inst.mode == Mode::relative || (inst.op == Op::jmp && is_direct && label);
  if (inst.op == Op::sed || inst.op == Op::rti || inst.op == Op::brk) return true;
  if (part != Part::whole && inst.mode != Mode::immediate) return true;
  if (jumps) return !label || symbol || offset != 0;
  return label || (mir::is_call(inst) && is_direct && symbol && offset != 0);
}

class FunctionMatcher {
 public:
  FunctionMatcher(const Reach& reach, const Body& body, const std::vector<uint16_t>& addresses,
                  AddressSpace& space, Terms& terms, Encoding& encoding)
      : reach_(reach),
        fn_(*body.fn),
        addresses_(addresses),
        space_(space),
        terms_(terms),
        encoding_(encoding) {
    for (const size_t position : body.labels)
      labels_.push_back(position < addresses.size() ? std::optional(addresses[position])
                                                    : std::nullopt);
  }

  void match(size_t position) {
    const Inst& inst = fn_.code[position];
    const uint16_t address = addresses_[position];
    std::optional<uint16_t> next;  // to run off the end is undefined
    if (position + 1 < addresses_.size()) next = addresses_[position + 1];
    if (inst.kind == Inst::Kind::jump_table) return match_table(inst, address);
    const uint16_t end = inst.kind == Inst::Kind::label ? address
                         : inst.kind == Inst::Kind::inline_asm
                             ? match_assembly(inst, address)
                             : match_instruction(inst, address, next);
    if (mir::falls_through(inst) && next && end != *next)
      refuse("it ends at ${:04X}, but what follows it is at ${:04X}", end, *next);
  }

 private:
  // Gives the address where the code goes on.
  uint16_t match_instruction(const Inst& inst, uint16_t address, std::optional<uint16_t> next) {
    if (is_for_assembly_only(inst)) refuse("only assembly may use such an instruction");
    Decoded found = decode(space_, address);
    found.inst = &inst;
    if (carries_out(found, labels_)) return keep(found);
    Expansion expansion = expansion_of(inst);
    if (inst.mode == Mode::relative) {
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
  const mir::Function& fn_;
  const std::vector<uint16_t>& addresses_;
  AddressSpace& space_;
  Terms& terms_;
  Encoding& encoding_;
  Labels labels_;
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
    if (fn.code.empty()) continue;
    const auto addresses = witness.code_addresses.find(fn.symbol);
    if (addresses == witness.code_addresses.end() || addresses->second.size() != fn.code.size() ||
        addresses->second.front() != space.address_of(fn.symbol))
      refuse("the witness does not say where the code of '{}' is", reach.name_of(body));
    FunctionMatcher matcher(reach, body, addresses->second, space, terms, encoding);
    for (size_t position = 0; position < fn.code.size(); ++position) {
      try {
        matcher.match(position);
      } catch (const Failure& failure) {
        refuse("instruction {} of '{}': {}", position, reach.name_of(body), failure.reason);
      }
    }
  }
  return encoding;
}

}  // namespace xcc::verifier
