// Entries, returns and calls. A byte that a contract puts in memory is an ordinary store or load.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/backend/lower/lowering.h"
#include "compiler/link/names.h"
#include "semantics/ir/handlers.h"
#include "semantics/mir/assembler.h"
#include "semantics/support/error.h"

namespace xcc::backend {

using mir::Location;
using mir::Register;

// The last two bytes of a result are made last, so they stay in registers.
static std::vector<Location> own_outputs(size_t size, const std::string& function,
                                         SymbolTable& symbols, std::vector<SymbolId>& locals) {
  std::vector<Location> outputs;
  for (size_t i = 0; i < size; ++i) {
    if (i + 2 >= size) {
      outputs.push_back({.reg = i + 1 == size ? Register::a : Register::x});
      continue;
    }
    locals.push_back(
        symbols.add({.name = fmt::format("{}{}result{}", function, linker::kTemporaryMark, i),
                     .kind = Symbol::Kind::local,
                     .size = 1}));
    outputs.push_back({.symbol = locals.back()});
  }
  return outputs;
}

void Lowering::lower_entry() {
  const Symbol& symbol = linkage_.module().symbols[fn_.symbol];
  line_ = symbol.line;
  size_t size = 0;
  for (const ValueId parameter : fn_[ir::kEntry].parameters) size += fn_[parameter].type.bytes();
  if (linkage_.has_shared_convention(fn_.symbol)) {
    out_.function.contract = linkage_.shared_contract(size, fn_.result.bytes());
  } else {
    out_.function.contract.outputs = own_outputs(fn_.result.bytes(), symbol.name,
                                                 linkage_.program().symbols, out_.function.locals);
  }
  const std::vector<Location>& inputs = out_.function.contract.inputs;
  size_t position = 0;
  for (const ValueId parameter : fn_[ir::kEntry].parameters) {
    for (unsigned i = 0; i < fn_[parameter].type.bytes(); ++i, ++position) {
      out_.bytes[parameter].push_back(
          position < inputs.size() && inputs[position].symbol
              ? load(place_at(inputs[position].symbol, inputs[position].offset))
              : graph_.blocks[kEntry].parameters.emplace_back(graph_.new_var()));
    }
    keep_own_bits(fn_[parameter].type, out_.bytes[parameter]);
  }
  for (const SymbolId local : fn_.locals) {
    if (linkage_.is_on_stack(fn_, local)) {
      frame_offsets_[local] = frame_size_;
      out_.function.stacked.push_back({local, frame_size_});
      frame_size_ += linkage_.module().symbols[local].size;
    } else {
      out_.function.locals.push_back(local);
    }
  }
  if (linkage_.call_graph().is_recursive(fn_.symbol)) open_frame();
}

// A contract says nothing of the other bits in the byte of an i1.
void Lowering::keep_own_bits(ir::Type type, Bytes& received) {
  if (type == ir::kI1) received[0] = logic(mir::Op::and_, received[0], kOne);
}

void Lowering::open_frame() {
  const Var stack_pointer = compute({.kind = Kind::stack_pointer});
  out_.function.stack_floor = linkage_.stack_floor(fn_.symbol);
  trap_unless(subtract(stack_pointer, number(out_.function.stack_floor), kOne).carry);
  if (frame_offsets_.empty()) return;
  const SymbolId pointer = linkage_.frame_pointer(fn_.symbol);
  const Bytes top{load(place_at(pointer, 0)), load(place_at(pointer, 1))};
  const Bytes least = address_bytes(linkage_.frame_stack(fn_.symbol), frame_size_);
  trap_unless(subtract(top[1], least[1], subtract(top[0], least[0], kOne).carry).carry);
  frame_ = offset_by(top, number(-frame_size_), number(-frame_size_ >> 8));
  for (const int32_t i : {0, 1}) store(frame_[i], place_at(pointer, i));
}

void Lowering::trap_unless(Var carry) {
  const BlockId trap = new_block(1.0F / 256), rest = new_block(1);
  end_with_test({Kind::if_carry, carry}, edge_to(rest), edge_to(trap));
  block_ = trap;
  end_block({.kind = Kind::stop, .place = {.symbol = linkage_.routine(ir::kOverflowTrap)}}, {});
  block_ = rest;
}

void Lowering::lower_return(ValueId value) {
  const Bytes result = value ? bytes_of(value) : Bytes{};
  if (!frame_.empty()) {
    const Bytes top = offset_by(frame_, number(frame_size_), number(frame_size_ >> 8));
    for (const int32_t i : {0, 1}) store(top[i], place_at(linkage_.frame_pointer(fn_.symbol), i));
  }
  end_block({.kind = Kind::return_, .in = pass(result, out_.function.contract.outputs)}, {});
}

// Stores the bytes that go in memory, and gives those that go in registers.
RegisterVars Lowering::pass(const Bytes& bytes, std::span<const Location> locations) {
  RegisterVars registers;
  for (size_t i = 0; i < std::min(bytes.size(), locations.size()); ++i) {
    if (locations[i].symbol) {
      store(bytes[i], place_at(locations[i].symbol, locations[i].offset));
    } else {
      registers.at(static_cast<size_t>(locations[i].reg)) = bytes[i];
    }
  }
  return registers;
}

Bytes Lowering::call(SymbolId callee, const mir::Contract& contract, const Bytes& arguments,
                     bool reenters) {
  Node node{.kind = Kind::call,
            .in = pass(arguments, contract.inputs),
            .place = {.symbol = callee},
            .reenters = reenters};
  for (const Register kept : contract.preserved) node.preserved.add(kept);
  for (const Location& output : contract.outputs) {
    if (!output.symbol) node.out.at(static_cast<size_t>(output.reg)) = graph_.new_var();
  }
  append(node);
  Bytes result;
  for (const Location& output : contract.outputs) {
    result.push_back(output.symbol ? load(place_at(output.symbol, output.offset))
                                   : node.out[static_cast<size_t>(output.reg)]);
  }
  return result;
}

Bytes Lowering::lower_call(const ir::Inst& inst) {
  const bool reenters = linkage_.call_graph().reenters(fn_.symbol, inst);
  if (inst.op == ir::Op::inline_asm) {
    run_assembly(inst, reenters);
    return {};
  }
  Bytes arguments;
  for (const ValueId operand : inst.operands) {
    for (const Var byte : bytes_of(operand)) arguments.push_back(byte);
  }
  // A recursive function's static locals are the ones that its assembly names.
  std::vector<std::pair<Var, Place>> saved;
  for (size_t i = 0; reenters && i < out_.function.locals.size(); ++i) {
    const auto size =
        static_cast<int32_t>(linkage_.program().symbols[out_.function.locals[i]].size);
    for (int32_t offset = 0; offset < size; ++offset) {
      const Place place = place_at(out_.function.locals[i], offset);
      saved.emplace_back(load(place), place);
    }
  }
  Bytes result = inst.op == ir::Op::call
                     ? call(inst.symbol,
                            linkage_.contract_of(inst.symbol, arguments.size(), inst.type.bytes()),
                            arguments, reenters)
                     : call_indirect(inst, arguments, reenters);
  for (const auto& [byte, place] : saved) store(byte, place);
  result.resize(inst.type.bytes(), kZero);
  keep_own_bits(inst.type, result);
  return result;
}

// The trampoline takes the target's address ahead of the shared convention's arguments.
Bytes Lowering::call_indirect(const ir::Inst& inst, const Bytes& arguments, bool reenters) {
  const SymbolId trampoline = linkage_.routine("__xcc_call_indirect");
  mir::Contract contract = linkage_.shared_contract(arguments.size() - 2, inst.type.bytes());
  const auto target = linkage_.program().functions.at(trampoline).contract.inputs.begin();
  contract.inputs.insert(contract.inputs.begin(), target, target + 2);
  return call(trampoline, contract, arguments, reenters);
}

void Lowering::run_assembly(const ir::Inst& inst, bool reenters) {
  std::vector<mir::Operand> addresses;
  for (const ValueId operand : inst.operands) {
    const Bytes address = bytes_of(operand);
    if (!graph_.is_constant(address[0]) || !graph_.is_constant(address[1])) {
      throw InternalError("assembly names something that has no fixed address");
    }
    mir::Operand& named = addresses.emplace_back(graph_.vars[address[0]].value);
    named.part = mir::Operand::Part::whole;
    if (!named.symbol) named.offset += 256 * graph_.vars[address[1]].value.offset;
  }
  std::vector<mir::AsmBlock>& blocks = linkage_.program().asm_blocks;
  append({.kind = Kind::inline_asm,
          .reenters = reenters,
          .asm_block = static_cast<uint32_t>(blocks.size())});
  blocks.push_back(mir::assemble(linkage_.module().asm_blocks[inst.imm].text, addresses));
}

}  // namespace xcc::backend
