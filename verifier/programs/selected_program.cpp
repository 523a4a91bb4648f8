#include "verifier/programs/selected_program.h"

#include <algorithm>

#include "semantics/ir/handlers.h"
#include "semantics/mir/assembler.h"
#include "verifier/runtime/specification.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {

using P = Primitive;

// Keeps the code to the memory that is its to use, beyond what the IR itself may reach.
class SelectedProgram::Guard final : public Watcher {
 public:
  Guard(const SelectedProgram& program, const Thread& thread, Watcher& inner)
      : p_(program), has_room_(thread.is_past_prologue), inner_(inner) {}

  void requires_that(Term condition) override { inner_.requires_that(condition); }
  Term computes(ir::ValueId id, Term value) override { return inner_.computes(id, value); }

  Term accesses(ir::ValueId by, Term pointer, unsigned size, Manner manner) override {
    const Place place = p_.world_.locate(pointer);
    if (is_object(place.view) && p_.save_tables_.contains(SymbolId(place.view))) {
      check_slot(place, size, manner);
      return pointer;
    }
    if (is_object(place.view)) check(place);
    return inner_.accesses(by, pointer, size, manner);
  }

 private:
  // With S at the floor or above, its two slots lie inside the table.
  void check_slot(const Place& place, unsigned size, Manner manner) {
    Terms& terms = p_.world_.terms;
    const SymbolId table(place.view);
    require(size == 1 && !manner.is_volatile && !p_.world_.is_shared(place.view) &&
                !p_.world_.is_read_only(place.view) &&
                p_.convention_.first_slot(table) <= p_.fn_.stack_floor,
            "a save table cannot serve this function");
    if (!has_room_) requires_that(p_.has_room());
    requires_that(terms.apply(P::ult, terms.apply(P::sub, place.index, p_.slot_in(table)),
                              terms.constant(16, 2)));
  }

  void check(const Place& place) {
    const SymbolId object(place.view);
    const Symbol::Kind kind = p_.world_.symbols[object].kind;
    if (kind == Symbol::Kind::local)
      return require(p_.frames_in_reach_.contains(object),
                     "the code reaches into a frame that is not its business");
    require(kind == Symbol::Kind::global, "the code reads or writes what is no object");
    if (p_.world_.is_shared(place.view) || p_.world_.is_read_only(place.view) ||
        is_argument(p_.world_.symbols[object]))
      return;
    require(object == p_.frame_pointer_, "the code uses a global that it has no right to");
  }

  const SelectedProgram& p_;
  bool has_room_;
  Watcher& inner_;
};

SelectedProgram::SelectedProgram(World& world, const Summaries& summaries, const ir::Module& module,
                                 const mir::Program& program, SymbolId function,
                                 const witness::Witness& witness)
    : MachineProgram(world, program, program.functions.at(function), witness::Side::target),
      summaries_(summaries),
      module_(module),
      source_(module.functions.at(function)),
      convention_(program.symbols, module.symbols.size()),
      joins_(fn_, [this](mir::LabelId label) {
        const uint32_t* position = labels_.find(label.index);
        return position != nullptr && !cuts_.contains(label.index) ? std::optional(*position)
                                                                   : std::nullopt;
      }) {
  world.first_unshared = module.symbols.size();
  for (const witness::Cut& cut : witness.cuts) cuts_.insert(cut.target);
  for (const bool reenters : {false, true})
    scratch_[reenters] = {.all_globals = true,
                          .own_frame = call_writes_.own_frame,
                          .reenters = reenters,
                          .is_scratch = true};
  check_interface();
  check_frame();
  note_operands();
}

void SelectedProgram::check_interface() const {
  size_t bytes = 0;
  for (const ir::ValueId parameter : source_[ir::kEntry].parameters)
    bytes += source_[parameter].type.bytes();
  const mir::Contract& contract = fn_.contract;
  require(contract.inputs.size() == bytes && contract.outputs.size() == source_.result.bytes(),
          "the contract does not fit the signature");
  for (const auto* list : {&contract.inputs, &contract.outputs}) {
    require(!module_.symbols[fn_.symbol].is_exposed || convention_.is_shared(*list),
            "a function whose address is taken has a convention of its own");
    for (const mir::Location& location : *list) {
      const bool is_slot =
          location.symbol && !world_.is_shared(location.symbol.index) &&
          static_cast<uint32_t>(location.offset) < world_.symbols[location.symbol].size &&
          (is_argument(world_.symbols[location.symbol]) ||
           std::ranges::count(fn_.locals, location.symbol) != 0);
      require(is_slot || (!location.symbol && location.reg <= mir::Register::y),
              "the contract names an impossible place");
    }
  }
}

void SelectedProgram::check_frame() {
  // The IR's locals are the code's too, each either at a fixed place or on the software stack.
  std::vector<SymbolId> wanted = source_.locals, found;
  std::ranges::copy_if(*call_writes_.own_frame, std::back_inserter(found),
                       [&](SymbolId local) { return world_.is_shared(local.index); });
  std::ranges::sort(wanted);
  require(wanted == found, "the frame does not hold the function's locals");
  frames_in_reach_.insert(call_writes_.own_frame->begin(), call_writes_.own_frame->end());
  if (fn_.stacked.empty()) return;
  frame_ = world_.unknown(ir::kI16, Sort::frame, 0);
  for (const mir::Inst& inst : fn_.code) {
    const SymbolId named = inst.operand.symbol;
    if (world_.symbols.contains(named) && convention_.is_frame_pointer(named))
      frame_pointer_ = named;
  }
  require(frame_pointer_ && convention_.stack_of(frame_pointer_), "there is no software stack");
  for (const mir::Stacked& local : fn_.stacked) {
    const uint32_t size = world_.symbols[local.symbol].size;
    require(local.offset >= frame_size_ && std::max(local.offset, size) <= UINT16_MAX,
            "locals overlap on the software stack");
    frame_size_ = local.offset + size;
    world_.placed[local.symbol] =
        world_.terms.apply(P::add, frame_, world_.terms.constant(16, local.offset));
  }
  require(frame_size_ <= world_.symbols[convention_.stack_of(frame_pointer_)].size,
          "the frame is larger than the software stack");
}

void SelectedProgram::note_operands() {
  for (const mir::Inst& inst : fn_.code) {
    const SymbolId symbol = inst.operand.symbol;
    if (inst.kind != mir::Inst::Kind::instruction) continue;
    require(inst.op != cpu::Op::pha && inst.op != cpu::Op::pla && inst.op != cpu::Op::txs,
            "selected code may not move S");
    if (!symbol) continue;
    require(world_.symbols.contains(symbol), "an operand names no symbol");
    if (is_save_table(world_.symbols[symbol])) save_tables_.insert(symbol);
    if (inst.op != cpu::Op::jsr) continue;
    for (const auto* list : {&contract_of(inst).inputs, &contract_of(inst).outputs}) {
      for (const mir::Location& location : *list) frames_in_reach_.insert(location.symbol);
    }
  }
}

Term SelectedProgram::frame_end() const {
  return world_.terms.apply(P::add, frame_, world_.terms.constant(16, frame_size_));
}

Term SelectedProgram::frame_pointer(const Thread& thread) const {
  return thread.memory.load(world_, ir::kI16, world_.pointer_to(frame_pointer_));
}

Term SelectedProgram::slot_in(SymbolId table) const {
  Terms& terms = world_.terms;
  return terms.apply(P::sub, resize(terms, on_entry(kStackPointer), 16),
                     terms.constant(16, convention_.first_slot(table)));
}

Term SelectedProgram::has_room() const {
  Terms& terms = world_.terms;
  Term is_short = terms.apply(P::ult, resize(terms, on_entry(kStackPointer), 32),
                              terms.constant(32, fn_.stack_floor));
  if (frame_) {
    const Term least = world_.meaning.advance_by(
        world_.pointer_to(convention_.stack_of(frame_pointer_)), frame_size_);
    is_short =
        terms.either(is_short, terms.apply(P::ult, frame_end(), world_.meaning.address_of(least)));
  }
  return terms.negate(is_short);
}

Thread SelectedProgram::start(std::optional<Point> point) const {
  Thread thread = MachineProgram::start(point);
  for (const mir::Register name : fn_.contract.preserved)
    thread.variables[variable_of(name)] = on_entry(variable_of(name));
  if (frame_)
    thread.memory.store(world_, ir::kI16, world_.pointer_to(frame_pointer_),
                        point ? frame_ : frame_end());
  thread.is_past_prologue = point.has_value();
  return thread;
}

std::vector<Term> SelectedProgram::promises(const Thread& thread, Stop::Kind at) const {
  Terms& terms = world_.terms;
  if (at == Stop::Kind::stack_overflow) {
    const bool may_trap = fn_.is_recursive && summaries_.is_recursive(fn_.symbol);
    return {terms.truth(may_trap && !thread.is_past_prologue && thread.trace.empty()),
            terms.negate(has_room())};
  }
  std::vector<Term> claims;
  if (!thread.is_past_prologue) claims.push_back(has_room());
  if (frame_)
    claims.push_back(
        terms.equal(frame_pointer(thread), at == Stop::Kind::return_ ? frame_end() : frame_));
  if (at != Stop::Kind::fork && at != Stop::Kind::return_) return claims;
  for (const mir::Register name : fn_.contract.preserved)
    claims.push_back(terms.equal(read(thread, variable_of(name)), on_entry(variable_of(name))));
  return claims;
}

ir::Type SelectedProgram::type_of(uint32_t variable) const {
  const auto& parameters = source_[ir::kEntry].parameters;
  if (variable < kFirstParameter) return MachineProgram::type_of(variable);
  return variable - kFirstParameter < parameters.size()
             ? source_[parameters[variable - kFirstParameter]].type
             : ir::kVoid;
}

Term SelectedProgram::read(const Thread& thread, uint32_t variable) const {
  if (variable < kFirstParameter) return MachineProgram::read(thread, variable);
  size_t first = 0;
  for (uint32_t earlier = kFirstParameter; earlier < variable; ++earlier)
    first += type_of(earlier).bytes();
  std::vector<Term> bytes;
  for (const mir::Location& input :
       std::span(fn_.contract.inputs).subspan(first, type_of(variable).bytes()))
    bytes.push_back(read(Thread{}, input));
  return as_words(bytes,
                  std::array{world_.terms.constant(ir::domain_width(type_of(variable)), 0)})[0];
}

std::vector<uint32_t> SelectedProgram::implicit_variables(bool at_entry) const {
  std::vector<uint32_t> variables;
  for (uint32_t variable = kFirstParameter; at_entry && type_of(variable) != ir::kVoid; ++variable)
    variables.push_back(variable);
  return variables;
}

static unsigned bytes_in(const Terms& terms, Term value) {
  return terms.width(value) == ir::domain_width(ir::kPtr) ? 2 : (terms.width(value) + 7) / 8;
}

// Values of the models' types.
std::vector<Term> SelectedProgram::as_words(std::span<const Term> bytes,
                                            std::span<const Term> models) const {
  Terms& terms = world_.terms;
  std::vector<Term> words;
  for (const Term model : models) {
    const unsigned size = bytes_in(terms, model);
    require(size <= bytes.size(), "a value is handed over in too few bytes");
    Term word = bytes[0];
    for (const Term byte : bytes.subspan(1, size - 1)) word = terms.concat(word, byte);
    words.push_back(resize(terms, word, terms.width(model)));
    bytes = bytes.subspan(size);
  }
  require(bytes.empty(), "a value is handed over in too many bytes");
  return words;
}

bool SelectedProgram::is_trampoline(const mir::Inst& call) const {
  return call.kind == mir::Inst::Kind::instruction &&
         world_.symbols[call.operand.symbol].name == "__xcc_call_indirect" &&
         program_.functions.at(call.operand.symbol).is_runtime;
}

bool SelectedProgram::can_reenter(const mir::Inst& call) const {
  if (call.kind == mir::Inst::Kind::instruction)
    return summaries_.can_reenter(fn_.symbol,
                                  is_trampoline(call) ? SymbolId{} : call.operand.symbol);
  return std::ranges::any_of(
      program_.asm_blocks[call.operand.offset].code, [&](const mir::Inst& inst) {
        const SymbolId named = inst.operand.symbol;
        return named && summaries_.can_reenter(
                            fn_.symbol, world_.symbols[named].assembled ? SymbolId{} : named);
      });
}

void SelectedProgram::check_assembly(const mir::Inst& inst, const Stop& of_source) const {
  std::vector<mir::Operand> addresses;
  for (const Term pointer : of_source.terms) {
    require(world_.terms.width(pointer) == ir::domain_width(ir::kPtr),
            "assembly names what is no address");
    const Place place = world_.locate(pointer);
    const auto offset = world_.terms.known(place.index);
    require(offset && !world_.placed.contains(SymbolId(place.view)),
            "assembly names what has no fixed address");
    addresses.push_back(
        is_object(place.view)
            ? mir::Operand{.symbol = SymbolId(place.view), .offset = static_cast<int16_t>(*offset)}
            : mir::Operand{.offset = static_cast<int32_t>(*offset)});
  }
  require(static_cast<size_t>(inst.operand.offset) < program_.asm_blocks.size() &&
              program_.asm_blocks[inst.operand.offset] ==
                  mir::assemble(module_.asm_blocks[of_source.identity].text, addresses),
          "an asm block has changed");
}

Stop SelectedProgram::conform(const Thread& thread, Stop own, const Stop& of_source) const {
  const mir::Inst& inst = fn_.code[thread.position];
  Stop seen = of_source;
  std::vector<Term> bytes(own.terms.begin() + 1, own.terms.end());  // without S, which never moves
  if (own.kind == Stop::Kind::inline_asm) {
    check_assembly(inst, of_source);
    return seen;
  }
  require(inst.op != cpu::Op::jmp, "selected code may not make a tail call");
  if (own.kind == Stop::Kind::return_) {
    seen.terms = as_words(std::span(bytes).first(fn_.contract.outputs.size()), of_source.terms);
  } else if (is_trampoline(inst)) {
    bytes.resize(2);
    size_t wanted = 0;
    for (const Term operand : of_source.terms) wanted += bytes_in(world_.terms, operand);
    while (bytes.size() < wanted)
      bytes.push_back(read(thread, convention_.shared_location(bytes.size() - 2)));
    seen.terms = as_words(bytes, of_source.terms);
    seen.is_indirect = true;
  } else {
    seen.terms = as_words(bytes, std::span(of_source.terms).subspan(1));
    seen.terms.insert(seen.terms.begin(), world_.pointer_to(inst.operand.symbol));
  }
  return seen;
}

// A callee has the run of all scratch memory, but for what the convention keeps for its callers.
void SelectedProgram::clobber(Thread& thread, const mir::Contract& contract, bool reenters) const {
  std::vector<Term> kept;
  if (frame_) kept.push_back(world_.pointer_to(frame_pointer_));
  for (const SymbolId table : save_tables_)
    kept.push_back(world_.meaning.advance(world_.pointer_to(table), slot_in(table)));
  std::vector<Term> values;
  values.reserve(kept.size());
  for (const Term pointer : kept) values.push_back(thread.memory.load(world_, ir::kI16, pointer));
  thread.memory.overwrite(scratch_[reenters], uint32_t{1} << 30 | ++thread.leftovers);
  for (size_t i = 0; i < kept.size(); ++i)
    thread.memory.store(world_, ir::kI16, kept[i], values[i]);
  for (uint32_t variable = 0; variable < kStackPointer; ++variable) {
    const Term left_over = garbage(thread, variable);
    if (std::ranges::count(contract.preserved, static_cast<mir::Register>(variable)) == 0)
      thread.variables[variable] = left_over;
  }
}

void SelectedProgram::resume(Thread& thread, uint32_t number, const Stop& of_source) const {
  const mir::Inst& inst = fn_.code[thread.position];
  mir::Contract contract;
  if (is_trampoline(inst)) {
    while (contract.outputs.size() < of_source.result.bytes())
      contract.outputs.push_back(convention_.shared_location(contract.outputs.size()));
  } else if (inst.kind == mir::Inst::Kind::instruction) {
    contract = contract_of(inst);
  }
  const bool reenters = can_reenter(inst);
  if (reenters) {
    require(fn_.is_recursive && fn_.stack_floor > 0, "a recursive function does not say so");
    require(std::ranges::all_of(source_.locals,
                                [&](SymbolId local) { return world_.placed.contains(local); }),
            "a recursive function keeps a local at a fixed address");
  }
  clobber(thread, contract, reenters);
  require(contract.outputs.size() == of_source.result.bytes(),
          "a result comes in the wrong number of bytes");
  for (unsigned byte = 0; byte < contract.outputs.size(); ++byte) {
    const Term result = world_.unknown(of_source.result, Sort::call_result, number);
    // Of the byte that holds an i1, only the lowest bit means anything.
    write(thread, contract.outputs[byte],
          of_source.result == ir::kI1
              ? world_.terms.concat(result,
                                    world_.terms.extract(garbage(thread, kStackPointer), 0, 7))
              : world_.terms.extract(result, 8 * byte, 8));
  }
  thread.is_past_prologue = true;
  ++thread.position;
}

// A multiply, divide or shift routine is a step like any other, with the meaning proved of it.
bool SelectedProgram::run_routine(Thread& thread, Watcher& watcher, const Stop& call) const {
  const mir::Inst& inst = fn_.code[thread.position];
  if (inst.op != cpu::Op::jsr || !program_.functions.at(inst.operand.symbol).is_runtime ||
      world_.is_shared(inst.operand.symbol.index))
    return false;
  const auto effect = meaning_of_routine(world_.terms, world_.symbols[inst.operand.symbol].name,
                                         std::span(call.terms).subspan(1));
  if (!effect) return false;
  const mir::Contract& contract = contract_of(inst);
  require(effect->output_bytes.size() == contract.outputs.size(),
          "a routine's contract does not fit its name");
  watcher.requires_that(effect->is_defined);
  if (!thread.is_past_prologue) watcher.requires_that(has_room());
  clobber(thread, contract, false);
  for (size_t i = 0; i < contract.outputs.size(); ++i)
    write(thread, contract.outputs[i], watcher.computes({}, effect->output_bytes[i]));
  ++thread.position;
  return true;
}

Stop SelectedProgram::advance(Thread& thread, Watcher& watcher) const {
  Guard guard(*this, thread, watcher);
  for (;;) {
    Stop stop = MachineProgram::advance(thread, guard);
    if (stop.kind == Stop::Kind::call) {
      const SymbolId callee = fn_.code[thread.position].operand.symbol;
      if (world_.symbols[callee].name == ir::kOverflowTrap &&
          program_.functions.at(callee).is_runtime && !world_.is_shared(callee.index))
        return {Stop::Kind::stack_overflow};
      if (run_routine(thread, guard, stop)) continue;
    }
    if (stop.kind != Stop::Kind::fork || fn_.code[thread.position].mode != cpu::Mode::relative)
      return stop;
    const std::optional<uint32_t> join = joins_.from(thread.position);
    stop.may_be_early = fn_.is_recursive && !thread.is_past_prologue;
    if (!join) return stop;
    merge_ways(thread, guard, stop, *join);
  }
}

// The code may count on the carry that it has branched on, and twins are guessed without facts.
std::optional<Point> SelectedProgram::take(Thread& thread, size_t way) const {
  if (const cpu::Op op = fn_.code[thread.position].op; op == cpu::Op::bcs || op == cpu::Op::bcc) {
    thread.variables[variable_of(mir::Register::c)] =
        world_.terms.truth((op == cpu::Op::bcs) == (way == 0));
  }
  return MachineProgram::take(thread, way);
}

// Stops in front of the label.
void SelectedProgram::run_to(Thread& thread, Watcher& watcher, uint32_t join) const {
  while (thread.position != join + 1) {
    const Stop fork = MachineProgram::advance(thread, watcher);
    require(fork.kind == Stop::Kind::fork, "branches do not meet where they should");
    if (fork.terms.size() == 1) {
      take(thread, 0);
    } else {
      merge_ways(thread, watcher, fork, joins_.from(thread.position).value_or(join));
    }
  }
  thread.position = join;
}

// Both ways as one state, so that paths do not multiply within a block of the IR.
void SelectedProgram::merge_ways(Thread& thread, Watcher& watcher, const Stop& fork,
                                 uint32_t join) const {
  Terms& terms = world_.terms;
  std::array<Thread, 2> ways{thread, thread};
  for (size_t way = 0; way < 2; ++way) {
    MachineProgram::take(ways[way], way);
    run_to(ways[way], watcher, join);
  }
  const auto merged = [&](Term taken, Term not_taken) {
    return watcher.computes({}, terms.select(fork.terms[0], taken, not_taken));
  };
  for (uint32_t variable = 0; variable < kStackPointer; ++variable) {
    const Term value = merged(read(ways[0], variable), read(ways[1], variable));
    thread.variables[variable] = value;
  }
  const size_t earlier = thread.memory.log().size();
  for (const Thread& way : ways) {
    for (const Memory::Write& written : std::span(way.memory.log()).subspan(earlier)) {
      const Place& place = written.place;
      thread.memory.write(place, {merged(ways[0].memory.read(world_, place).data,
                                         ways[1].memory.read(world_, place).data),
                                  world_.meaning.wild()});
    }
  }
  thread.position = join;
}

}  // namespace xcc::verifier
