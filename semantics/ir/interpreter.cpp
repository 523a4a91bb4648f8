#include "semantics/ir/interpreter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "semantics/image/ports.h"
#include "semantics/ir/object_memory.h"

namespace xcc::ir {
namespace {

// Endless recursion ends here, also when it has no locals to use up the 64 KB.
constexpr size_t kMaxLiveValues = size_t{1} << 22;

constexpr uint64_t kEveryBit = ~uint64_t{0};

struct Slot {
  Bits bits;
  uint64_t uninitialised = 0;  // a mask
};

struct Frame {
  const Function* function = nullptr;
  const Block* block = nullptr;
  size_t position = 0;  // of the next instruction in the block
  size_t first_slot = 0;
};

// Whether raising bits of the data operands can only raise bits of the result.
bool is_monotone(Op op) {
  return op == Op::and_ || op == Op::or_ || is_shift(op) || (op >= Op::zext && op <= Op::select) ||
         op == Op::rol || op == Op::ror;
}

class Interpreter {
 public:
  Interpreter(const Module& module, const Surroundings& surroundings, Execution& run)
      : module_(module),
        surroundings_(surroundings),
        run_(run),
        memory_(module.symbols, meaning_, surroundings.unset_byte),
        bodies_(module.symbols.size()) {
    for (const auto& [symbol, function] : module.functions) bodies_[symbol] = &function;
  }

  void run(uint64_t step_limit) {
    try {
      start();
      while (++run_.steps <= step_limit) {
        if (frame_.position == frame_.block->insts.size()) {
          leave_block(frame_.block->terminator);
        } else {
          execute(frame_.block->insts[frame_.position++]);
        }
      }
      throw Halt{Execution::End::step_limit,
                 fmt::format("still running after {} steps", step_limit)};
    } catch (Halt& halt) {
      if (halt.end != Execution::End::exited) halt.reason.insert(0, place());
      throw;
    }
  }

 private:
  std::string place() const {
    if (line_.line != 0 && line_.file < module_.files.size()) {
      return fmt::format("{}:{}: ", module_.files[line_.file], line_.line);
    }
    const SymbolId function = frame_.function != nullptr ? frame_.function->symbol : module_.entry;
    return fmt::format("in '{}': ", module_.symbols[function].name);
  }

  void start() {
    const Function& entry = module_.functions.at(module_.entry);
    for (const ValueId parameter : entry[kEntry].parameters) {
      passed_.push_back({{0, domain_width(entry[parameter].type)}});
    }
    enter(entry);
  }

  Bits evaluate(const Inst& inst, std::span<const Bits> operands) const {
    return meaning_.evaluate(inst, operands, [&](SymbolId id) { return memory_.pointer_to(id); });
  }

  Slot& slot(ValueId id) { return slots_[frame_.first_slot + id.index]; }

  Slot value_of(ValueId id) {
    const Inst& inst = (*frame_.function)[id];
    return is_constant(inst.op) ? Slot{evaluate(inst, {})} : slot(id);
  }

  // For a value that steers the program or leaves it.
  Bits relied_on(Slot value) {
    if (value.uninitialised != 0) run_.used_uninitialised = true;
    return value.bits;
  }

  void execute(ValueId id) {
    const Inst& inst = (*frame_.function)[id];
    line_ = inst.line;
    switch (inst.op) {
      case Op::load:
        slot(id) = load(inst);
        return;
      case Op::store:
        return store(inst);
      case Op::call:
        return call(inst, inst.symbol, inst.operands);
      case Op::call_indirect:
        return call(inst, memory_.function_at(relied_on(value_of(inst.operands[0]))),
                    std::span(inst.operands).subspan(1));
      case Op::inline_asm:
        throw Halt{Execution::End::opaque, "an asm block cannot be interpreted"};
      default:
        slot(id) = compute(inst);
    }
  }

  // Fills `operands_`, and says whether all their bits are initialised.
  bool gather(const Inst& inst) {
    uint64_t uninitialised = 0;
    for (size_t i = 0; i < inst.operands.size(); ++i) {
      const Slot operand = value_of(inst.operands[i]);
      operands_.at(i) = operand.bits;
      uninitialised |= operand.uninitialised;
    }
    return uninitialised == 0;
  }

  std::span<const Bits> gathered(const Inst& inst) const {
    return {operands_.data(), inst.operands.size()};
  }

  Slot compute(const Inst& inst) {
    const bool is_initialised = gather(inst);
    if (meaning_.is_defined(inst, gathered(inst)).value == 0) {
      throw Halt{Execution::End::undefined,
                 is_division(inst.op) ? "division by zero"
                 : inst.op == Op::mul
                     ? "an index outside any object"
                     : fmt::format("shift of {} bits by {}", inst.type.width, operands_[1].value)};
    }
    const Bits result = evaluate(inst, gathered(inst));
    return {result, is_initialised ? 0 : uninitialised_in_result(inst) & low_mask(inst.type.width)};
  }

  // Exact for operations that only move and mask bits, as a bit-field's do: the result is tried
  // with the uninitialised bits all clear and all set.
  uint64_t uninitialised_in_result(const Inst& inst) {
    const auto mask_of = [&](size_t i) { return value_of(inst.operands[i]).uninitialised; };
    if (!is_monotone(inst.op) || (is_shift(inst.op) && mask_of(1) != 0) ||
        (inst.op == Op::select && mask_of(0) != 0)) {
      return kEveryBit;
    }
    for (size_t i = 0; i < inst.operands.size(); ++i) operands_[i].value &= ~mask_of(i);
    const uint64_t lowest = evaluate(inst, gathered(inst)).value;
    for (size_t i = 0; i < inst.operands.size(); ++i) operands_[i].value |= mask_of(i);
    return lowest ^ evaluate(inst, gathered(inst)).value;
  }

  Bits address_of(const Inst& access) {
    for (size_t i = access.pointer_position(); i < access.operands.size(); ++i) {
      operands_[i] = relied_on(value_of(access.operands[i]));
    }
    return meaning_.accessed(access, gathered(access));
  }

  Slot load(const Inst& inst) {
    const Bits pointer = address_of(inst);
    std::array<Bits, 8> cells;
    Slot result;
    for (unsigned byte = 0; byte < inst.type.bytes(); ++byte) {
      auto& cell = memory_.reach(meaning_.advance_by(pointer, byte), false);
      if (inst.is_volatile && run_.trace.size() + byte == surroundings_.disturbed_access)
        cell.bits ^= surroundings_.disturbance;
      cells[byte] = {cell.bits, kCellBits};
      result.uninitialised |= uint64_t{cell.uninitialised} << 8 * byte;
    }
    result.bits = meaning_.from_cells(inst.type, {cells.data(), inst.type.bytes()});
    for (unsigned byte = 0; inst.is_volatile && byte < inst.type.bytes(); ++byte) {
      observe(inst, pointer, result.bits, byte);
    }
    return result;
  }

  void store(const Inst& inst) {
    const Bits pointer = address_of(inst);
    const Slot value = value_of(inst.operands[0]);
    const Type type = frame_.function->access_type(inst);
    for (unsigned byte = 0; byte < type.bytes(); ++byte) {
      const Bits target = meaning_.advance_by(pointer, byte);
      auto& cell = memory_.reach(target, true);
      cell.bits = meaning_.cell_of(type, value.bits, byte).value;
      cell.uninitialised = value.uninitialised >> 8 * byte;
      if (inst.is_volatile) observe(inst, pointer, value.bits, byte);
      const Slot stored{Integers::constant(8, cell.bits), cell.uninitialised};
      if (meaning_.address_of(target).value == kOutputPort) put(stored);
      if (meaning_.address_of(target).value == kExitPort) exit(stored);
    }
  }

  // Adds to the trace one byte of an access that moved `value`.
  void observe(const Inst& access, Bits pointer, Bits value, unsigned byte) {
    using Content = VolatileAccess::Content;
    const Bits target = meaning_.advance_by(pointer, byte);
    const auto& cell = memory_.reach(target, false);
    VolatileAccess entry{*memory_.locate(target), access.op == Op::store,
                         static_cast<uint8_t>(cell.bits)};
    const bool is_part_of_address = cell.bits > 0xFF;
    if (is_part_of_address || cell.uninitialised != 0) entry.content = Content::unspecified;
    if (frame_.function->access_type(access).is_pointer && cell.uninitialised == 0) {
      if (const auto points_to = memory_.locate(value); points_to && points_to->object) {
        entry.content = byte == 0 ? Content::pointer_low : Content::pointer_high;
        entry.points_to = *points_to;
      }
    }
    run_.trace.push_back(entry);
  }

  void put(Slot byte) { run_.output.push_back(static_cast<char>(relied_on(byte).value)); }

  // CIO's status for it, in the high byte.
  void give_end_of_file() {
    slot(frame_.block->insts[frame_.position - 1]) = {{0x8800, kI16.width}};
  }

  [[noreturn]] void exit(Slot status) {
    run_.status = relied_on(status).value;
    throw Halt{Execution::End::exited};
  }

  void pass(std::span<const ValueId> arguments) {
    passed_.clear();
    for (const ValueId argument : arguments) passed_.push_back(value_of(argument));
  }

  void go_to(const Block& block) {
    frame_.block = &block;
    frame_.position = 0;
    for (size_t i = 0; i < passed_.size(); ++i) slot(block.parameters[i]) = passed_[i];
  }

  void call(const Inst& inst, SymbolId callee, std::span<const ValueId> arguments) {
    pass(arguments);
    const std::string& name = module_.symbols[callee].name;
    const Function* body = bodies_[callee];
    if (body == nullptr) return call_external(name);

    const auto type_in = [](const Function* fn) {
      return [fn](ValueId id) { return (*fn)[id].type; };
    };
    if (inst.type != body->result || !std::ranges::equal(arguments, (*body)[kEntry].parameters, {},
                                                         type_in(frame_.function), type_in(body))) {
      throw Halt{Execution::End::undefined,
                 fmt::format("call of '{}' through the wrong function type", name)};
    }
    callers_.push_back(frame_);
    enter(*body);
  }

  void call_external(const std::string& name) {
    if (name == "__xcc_putchar" && passed_.size() == 1) return put(passed_[0]);
    if (name == "__xcc_getchar" && passed_.empty()) return give_end_of_file();
    if (name == "__xcc_exit" && passed_.size() == 1) exit(passed_[0]);
    throw Halt{Execution::End::opaque, fmt::format("call of '{}', which has no body", name)};
  }

  void enter(const Function& function) {
    const size_t first = callers_.empty() ? 0 : frame_.first_slot + frame_.function->values.size();
    const size_t end = first + function.values.size() + 1;
    if (end + callers_.size() > kMaxLiveValues)
      throw Halt{Execution::End::out_of_memory, "calls nest too deeply"};
    if (slots_.size() < end) slots_.resize(end);
    for (const SymbolId local : function.locals) memory_.allocate(local);
    frame_ = {.function = &function, .first_slot = first};
    go_to(function[kEntry]);
  }

  void return_to_caller(Slot result) {
    if (callers_.empty()) exit(result);
    memory_.pop_locals(frame_.function->locals.size());
    frame_ = callers_.back();
    callers_.pop_back();
    slot(frame_.block->insts[frame_.position - 1]) = result;
  }

  void leave_block(const Terminator& terminator) {
    using Kind = Terminator::Kind;
    line_ = terminator.line;
    const Slot value = terminator.value ? value_of(terminator.value) : Slot{};
    size_t way = 0;
    switch (terminator.kind) {
      case Kind::unreachable:
        throw Halt{Execution::End::undefined, "reached code that is marked unreachable"};
      case Kind::return_:
        return return_to_caller(value);
      case Kind::jump:
        break;
      case Kind::branch:
        way = relied_on(value).value != 0 ? 0 : 1;
        break;
      case Kind::switch_:
        way =
            std::ranges::find(terminator.cases, relied_on(value).value) - terminator.cases.begin();
    }
    pass(terminator.edges[way].arguments);
    go_to((*frame_.function)[terminator.edges[way].target]);
  }

  const Module& module_;
  const Surroundings& surroundings_;
  Execution& run_;
  Integers integers_;
  Meaning<Integers> meaning_{integers_};
  ObjectMemory memory_;
  IdVector<SymbolId, const Function*> bodies_;

  Frame frame_;
  std::vector<Frame> callers_;
  std::vector<Slot> slots_;        // the values of every frame
  std::vector<Slot> passed_;       // arguments on their way to a block's parameters
  std::array<Bits, 64> operands_;  // a concat of single bits has the most
  SourceLine line_;
};

}  // namespace

Execution interpret(const Module& module, uint64_t step_limit, const Surroundings& surroundings) {
  if (!module.functions.contains(module.entry))
    throw InputError("the program has no entry function");
  Execution run;
  try {
    Interpreter(module, surroundings, run).run(step_limit);
  } catch (Halt& halt) {
    run.end = halt.end;
    run.reason = std::move(halt.reason);
  }
  return run;
}

}  // namespace xcc::ir
