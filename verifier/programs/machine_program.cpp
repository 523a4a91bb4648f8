#include "verifier/programs/machine_program.h"

#include <algorithm>

#include "semantics/cpu/operations.h"
#include "semantics/mir/effects.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {

using cpu::Mode;
using cpu::Op;
using Kind = mir::Inst::Kind;
using mir::Register;

// As a thread's block: it has made a tail call, and returns next.
static constexpr uint32_t kReturning = 1;

// One instruction that neither jumps nor calls, with the meaning that the simulator gives it.
class MachineProgram::Step {
  using Domain = cpu::Over<Terms>;

 public:
  Step(const MachineProgram& program, Thread& thread, std::vector<VolatileByte>& pushed)
      : world_(program.world_),
        terms_(world_.terms),
        thread_(thread),
        pushed_(pushed),
        is_assembly_(program.program_.symbols[program.fn_.symbol].assembled) {
    for_each_register(
        [&](uint32_t variable, auto& slot) { slot = {&terms_, program.read(thread, variable)}; });
    registers_.d = registers_.i = {&terms_, terms_.truth(false)};
  }

  Term is_taken(Op branch) const { return registers_.is_taken(branch).value; }

  void execute(const mir::Inst& inst, Watcher& watcher) {
    if (inst.op == Op::pha) {
      push(registers_.written(inst.op).value);
      registers_.s = registers_.s - 1;
    } else if (inst.op == Op::pla) {
      registers_.s = registers_.s + 1;
      registers_.read(inst.op, byte(pull()));
    } else if (inst.op > Op::tya || std::ranges::count(kForAssemblyOnly, inst.op) != 0) {
      throw Failure{"compiled code may not use " + std::string(cpu::name_of(inst.op))};
    } else if (!mir::has_mode(inst.op, inst.mode)) {
      throw Failure{std::string(cpu::name_of(inst.op)) + " has no such addressing mode"};
    } else if (inst.mode == Mode::implied) {
      registers_.implied(inst.op);
    } else if (inst.mode == Mode::immediate) {
      const unsigned low = inst.operand.part == mir::Operand::Part::high ? 8 : 0;
      registers_.read(inst.op, byte(terms_.extract(pointer_of(inst.operand), low, 8)));
    } else {
      access(inst, watcher);
    }
    for_each_register([&](uint32_t variable, const auto& slot) {
      if (std::exchange(thread_.variables[variable], slot.value) != slot.value &&
          variable != variable_of(Register::v))
        watcher.computes({}, slot.value);
    });
  }

 private:
  static constexpr Op kForAssemblyOnly[] = {Op::brk, Op::rti, Op::php, Op::plp,
                                            Op::sed, Op::sei, Op::cli};

  template <class Visit>
  void for_each_register(Visit visit) {
    visit(variable_of(Register::a), registers_.a);
    visit(variable_of(Register::x), registers_.x);
    visit(variable_of(Register::y), registers_.y);
    visit(variable_of(Register::c), registers_.c);
    visit(variable_of(Register::z), registers_.z);
    visit(variable_of(Register::n), registers_.n);
    visit(variable_of(Register::v), registers_.v);
    visit(kStackPointer, registers_.s);
  }

  Domain::Byte byte(Term value) const { return {&terms_, value}; }
  Term top_of_stack() const {
    return world_.absolute(terms_.concat(registers_.s.value, terms_.constant(8, 1)));
  }

  void push(Term value) {
    if (!is_assembly_) return thread_.store(world_, ir::kI8, top_of_stack(), value, false);
    pushed_.push_back({true, world_.meaning.address_of(top_of_stack()), cell(value)});
  }
  Term pull() {
    if (pushed_.empty()) return thread_.load(world_, ir::kI8, top_of_stack(), is_assembly_);
    const Term value = pushed_.back().cell.data;
    pushed_.pop_back();
    return value;
  }
  Cell cell(Term value) const { return {value, world_.meaning.wild()}; }

  Term pointer_of(const mir::Operand& operand) const {
    if (operand.label || (operand.symbol && !world_.symbols.contains(operand.symbol)))
      throw Failure{"an operand is no data"};
    const Term start =
        operand.symbol ? world_.pointer_to(operand.symbol) : world_.wild(terms_.constant(16, 0));
    return world_.meaning.advance_by(start, operand.offset);
  }

  Term indexed(Term pointer, Domain::Byte index) const {
    return world_.meaning.advance(pointer, Domain::widen(index).value);
  }

  Term through(Term holder, const mir::Inst& inst, Watcher& watcher) {
    watcher.accesses({}, holder, 2, {});
    const Term tag = inst.object ? world_.meaning.tag_of(pointer_of({.symbol = inst.object}))
                                 : world_.meaning.wild();
    return terms_.concat(thread_.load(world_, ir::kI16, holder, false), tag);
  }

  Term effective_pointer(const mir::Inst& inst, Watcher& watcher) {
    const Term named = pointer_of(inst.operand);
    switch (inst.mode) {
      case Mode::absolute:
        return named;
      case Mode::absolute_x:
        return indexed(named, registers_.x);
      case Mode::absolute_y:
        return indexed(named, registers_.y);
      case Mode::indirect_x:
        return through(indexed(named, registers_.x), inst, watcher);
      case Mode::indirect_y:
        return indexed(through(named, inst, watcher), registers_.y);
      default:
        throw Failure{"only the linker may choose a zero-page mode"};
    }
  }

  void access(const mir::Inst& inst, Watcher& watcher) {
    const cpu::Kind kind = cpu::kind_of(inst.op, inst.mode);
    const Term pointer = effective_pointer(inst, watcher);
    watcher.accesses({}, pointer, 1, {kind != cpu::Kind::read, inst.is_volatile});
    const auto store = [&](Domain::Byte value) {
      watcher.computes({}, value.value);
      thread_.store(world_, ir::kI8, pointer, value.value, inst.is_volatile);
    };
    if (inst.is_volatile && is_assembly_) {
      trace_addressing(inst, kind);
    } else if (inst.is_volatile && !is_object(world_.locate(pointer).view)) {
      watcher.requires_that(touches_once(inst, pointer, kind));
    }
    if (kind == cpu::Kind::write) return store(registers_.written(inst.op));
    const Domain::Byte operand = byte(thread_.load(world_, ir::kI8, pointer, inst.is_volatile));
    if (kind == cpu::Kind::read) return registers_.read(inst.op, operand);
    store(registers_.modify(inst.op, operand));
  }

  // Assembly may make any dummy cycles, so both sides must make the same ones. They follow from the
  // operation, its mode, its operand and the index.
  void trace_addressing(const mir::Inst& inst, cpu::Kind kind) {
    if (inst.mode == Mode::absolute && kind != cpu::Kind::modify) return;
    const bool uses_x = inst.mode == Mode::absolute_x || inst.mode == Mode::indirect_x;
    const Term index = inst.mode == Mode::absolute ? terms_.constant(8, 0)
                                                   : (uses_x ? registers_.x : registers_.y).value;
    const Term operand = world_.meaning.address_of(pointer_of(inst.operand));
    const auto opcode = cpu::encode(inst.op, inst.mode);
    const Term name = terms_.constant(
        8, *(opcode ? opcode : cpu::encode(inst.op, mir::shortened(inst.op, inst.mode))));
    for (const Term part : {name, index}) thread_.trace.push_back({true, operand, cell(part)});
  }

  // A device sees every cycle. An indexed store reads first, and so does an indexed load that
  // crosses a page; a read-modify-write instruction writes twice.
  Term touches_once(const mir::Inst& inst, Term pointer, cpu::Kind kind) const {
    if (kind == cpu::Kind::modify) return terms_.truth(false);
    if (inst.mode == Mode::absolute || inst.mode == Mode::indirect_x) return terms_.truth(true);
    const Term index = (inst.mode == Mode::absolute_x ? registers_.x : registers_.y).value;
    const Term crosses = terms_.apply(Primitive::ult, terms_.extract(pointer, 0, 8), index);
    return terms_.both(terms_.truth(kind == cpu::Kind::read), terms_.negate(crosses));
  }

  World& world_;
  Terms& terms_;
  Thread& thread_;
  std::vector<VolatileByte>& pushed_;
  const bool is_assembly_;
  cpu::Registers<Domain> registers_;
};

MachineProgram::MachineProgram(World& world, const mir::Program& program, const mir::Function& fn,
                               witness::Side side)
    : world_(world),
      program_(program),
      fn_(fn),
      call_writes_(Footprint::everything()),
      sort_(side == witness::Side::source ? Sort::source_value : Sort::target_value),
      frame_(fn.locals) {
  world.has_tags = false;
  if (program.symbols[fn.symbol].assembled) world.holds_no_object = [](uint16_t) { return true; };
  for (const mir::Stacked& local : fn.stacked) {
    frame_.push_back(local.symbol);
    world.placed[local.symbol] = world.unknown(ir::kI16, Sort::frame, frame_.size());
  }
  std::ranges::sort(frame_);
  call_writes_.own_frame = &frame_;
  call_writes_.reenters = fn.is_recursive;
  for (uint32_t position = 0; position < fn.code.size(); ++position) {
    const mir::Inst& inst = fn.code[position];
    if (std::ranges::count(fn.stacked, inst.operand.symbol, &mir::Stacked::symbol) != 0)
      throw Failure{"a local on the software stack has no fixed address"};
    // So a test of the operation or the mode need not ask for the kind too.
    require(inst.kind == Kind::instruction || (inst.op == Op::nop && inst.mode == Mode::implied),
            "what is no instruction has an operation");
    if (inst.kind != Kind::label) continue;
    if (labels_.contains(inst.operand.label.index)) throw Failure{"a label is placed twice"};
    labels_[inst.operand.label.index] = position;
  }
}

Thread MachineProgram::start(std::optional<Point> point) const {
  Thread thread;
  if (point) go_to(thread, mir::LabelId(*point));
  return thread;
}

Point MachineProgram::go_to(Thread& thread, mir::LabelId label) const {
  const uint32_t* position = labels_.find(label.index);
  if (position == nullptr) throw Failure{"a jump leads to no label"};
  thread.position = *position + 1;
  return label.index;
}

ir::Type MachineProgram::type_of(uint32_t variable) const {
  if (variable > kStackPointer) return ir::kVoid;
  return variable < variable_of(Register::c) || variable == kStackPointer ? ir::kI8 : ir::kI1;
}

Term MachineProgram::read(const Thread& thread, uint32_t variable) const {
  const Term* value = thread.variables.find(variable);
  return value != nullptr ? *value : world_.unknown(type_of(variable), sort_, variable);
}

std::vector<uint32_t> MachineProgram::implicit_variables(bool at_entry) const {
  std::vector<uint32_t> variables;
  for (uint32_t variable = at_entry ? 0 : kStackPointer; variable <= kStackPointer; ++variable)
    variables.push_back(variable);
  return variables;
}

static bool hides_the_stack(const mir::Inst& inst) {
  return inst.kind == Kind::instruction && inst.mode != Mode::relative && inst.op != Op::jmp &&
         inst.op != Op::jsr && inst.op != Op::rts &&
         (!inst.is_volatile || inst.mode == Mode::absolute);
}

Stop MachineProgram::advance(Thread& thread, Watcher& watcher) const {
  if (thread.block == kReturning) return stop_at_return(thread);
  // In assembly the stack is volatile, but for a byte that is pulled before anything could see it.
  std::vector<VolatileByte> pushed;
  for (; thread.position < fn_.code.size(); ++thread.position) {
    const mir::Inst& inst = fn_.code[thread.position];
    if (!hides_the_stack(inst))
      std::ranges::copy(std::exchange(pushed, {}), std::back_inserter(thread.trace));
    const bool jumps = inst.op == Op::jmp && inst.mode == Mode::absolute && inst.operand.label;
    if (inst.kind == Kind::label || jumps) return {Stop::Kind::fork, {world_.terms.truth(true)}};
    if (inst.kind == Kind::jump_table) return stop_at_table(thread, inst);
    if (inst.kind == Kind::inline_asm || inst.op == Op::jsr || inst.op == Op::jmp)
      return stop_at_call(thread, inst);
    if (inst.op == Op::rts) return stop_at_return(thread);
    Step step(*this, thread, pushed);
    if (inst.mode == Mode::relative && cpu::encode(inst.op, inst.mode)) {
      const Term taken = step.is_taken(inst.op);
      return {Stop::Kind::fork, {taken, world_.terms.negate(taken)}};
    }
    step.execute(inst, watcher);
  }
  return {Stop::Kind::undefined};
}

std::optional<Point> MachineProgram::take(Thread& thread, size_t way) const {
  const mir::Inst& inst = fn_.code[thread.position];
  if (inst.kind == Kind::jump_table) {
    if (way == fn_.jump_tables[inst.operand.offset].size()) {
      thread.position = fn_.code.size();
      return std::nullopt;
    }
    // The dispatch leaves these arbitrary.
    for (const Register name : {Register::a, Register::z, Register::n}) {
      const Term left_over = garbage(thread, variable_of(name));
      thread.variables[variable_of(name)] = left_over;
    }
    return go_to(thread, fn_.jump_tables[inst.operand.offset][way]);
  }
  if (inst.operand.offset != 0) throw Failure{"a jump leads to no label"};
  if (way == 0) return go_to(thread, inst.operand.label);
  ++thread.position;
  return std::nullopt;
}

Stop MachineProgram::stop_at_table(const Thread& thread, const mir::Inst& inst) const {
  if (static_cast<size_t>(inst.operand.offset) >= fn_.jump_tables.size())
    throw Failure{"there is no such jump table"};
  Terms& terms = world_.terms;
  const Term index = resize(terms, read(thread, variable_of(Register::x)), 16);
  const size_t count = fn_.jump_tables[inst.operand.offset].size();
  Stop stop{Stop::Kind::fork};
  for (size_t way = 0; way < count; ++way)
    stop.terms.push_back(terms.equal(index, terms.constant(16, way)));
  // The ways must cover every case. An index past the table leads off the end of the code.
  stop.terms.push_back(terms.negate(terms.apply(Primitive::ult, index, terms.constant(16, count))));
  return stop;
}

const mir::Contract& MachineProgram::contract_of(const mir::Inst& call) const {
  const auto callee = program_.functions.find(call.operand.symbol);
  if (callee == program_.functions.end() || call.mode != Mode::absolute ||
      call.operand.offset != 0) {
    throw Failure{"a call goes to something that has no contract"};
  }
  return callee->second.contract;
}

Term MachineProgram::pointer_to(const mir::Location& location) const {
  return world_.meaning.advance_by(world_.pointer_to(location.symbol), location.offset);
}

Term MachineProgram::read(const Thread& thread, const mir::Location& location) const {
  return location.symbol ? thread.memory.load(world_, ir::kI8, pointer_to(location))
                         : read(thread, variable_of(location.reg));
}

void MachineProgram::write(Thread& thread, const mir::Location& location, Term value) const {
  if (location.symbol) return thread.memory.store(world_, ir::kI8, pointer_to(location), value);
  thread.variables[variable_of(location.reg)] = value;
}

// Numbered along the path, which can pass an instruction twice in a loop whose count is known.
Term MachineProgram::garbage(Thread& thread, uint32_t variable) const {
  return world_.unknown(type_of(variable), Sort::clobbered,
                        uint64_t{++thread.leftovers} << 8 | static_cast<uint8_t>(sort_));
}

std::vector<Term> MachineProgram::read_all(const Thread& thread,
                                           const std::vector<mir::Location>& locations) const {
  std::vector<Term> values{read(thread, kStackPointer)};
  for (const mir::Location& location : locations) values.push_back(read(thread, location));
  return values;
}

Stop MachineProgram::stop_at_return(const Thread& thread) const {
  Stop stop{Stop::Kind::return_, read_all(thread, fn_.contract.outputs), 0,
            &Footprint::everything()};
  for (const Register name : fn_.contract.preserved)
    stop.terms.push_back(read(thread, variable_of(name)));
  return stop;
}

Stop MachineProgram::stop_at_call(const Thread& thread, const mir::Inst& inst) const {
  if (inst.kind == Kind::inline_asm) {
    return {Stop::Kind::inline_asm, read_all(thread, {}),
            static_cast<uint64_t>(inst.operand.offset), &Footprint::everything(), &call_writes_};
  }
  return {Stop::Kind::call, read_all(thread, contract_of(inst).inputs), inst.operand.symbol.index,
          &Footprint::everything(), &call_writes_};
}

void MachineProgram::resume(Thread& thread, uint32_t number, const Stop& /*of_source*/) const {
  const mir::Inst& inst = fn_.code[thread.position++];
  const mir::Contract nothing;
  const mir::Contract& contract = inst.kind == Kind::inline_asm ? nothing : contract_of(inst);
  const auto result = [&](ir::Type type, uint64_t part) {
    return world_.unknown(type, Sort::call_result, uint64_t{number} << 16 | part);
  };
  for (uint32_t variable = 0; variable < kStackPointer; ++variable) {
    if (std::ranges::count(contract.preserved, static_cast<Register>(variable)) == 0)
      thread.variables[variable] = result(type_of(variable), variable);
  }
  uint64_t part = kStackPointer;
  for (const mir::Location& output : contract.outputs) {
    if (output.symbol) write(thread, output, result(ir::kI8, part++));
  }
  if (inst.op == Op::jmp) thread.block = kReturning;
}

}  // namespace xcc::verifier
