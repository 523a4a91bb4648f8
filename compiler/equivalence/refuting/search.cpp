// Each version becomes one formula, in which ways merge where they meet, so that its size follows
// that of the code and not the number of paths. Rather than whole traces, the formulas give one
// event and one byte of memory, and the solver chooses which.
#include "compiler/equivalence/refuting/search.h"

#include <algorithm>

#include "compiler/equivalence/running/run.h"
#include "semantics/ir/meaning.h"
#include "verifier/prover/solver.h"

namespace xcc::equivalence {
namespace {

using namespace ir;
using verifier::Term;
using verifier::Terms;
using Role = Layout::Role;

constexpr size_t kMostTerms = 300'000;
constexpr unsigned kBudget = 30'000'000;

// What both versions share.
class Unknowns {
 public:
  // Equal numbers give equal values.
  Term get(Input::Kind kind, Term number, unsigned width) {
    number = resize(terms, number, 32);
    for (const Use& use : uses_) {
      if (use.kind == kind && use.number == number) return resize(terms, use.value, width);
    }
    const bool is_byte = kind == Input::Kind::memory || kind == Input::Kind::volatile_read;
    Term value = terms.variable(is_byte ? 8 : 64, uses_.size() + 2);
    for (const Use& use : uses_) {
      if (use.kind == kind) value = terms.select(terms.equal(use.number, number), use.value, value);
    }
    uses_.push_back({kind, number, value});
    return resize(terms, value, width);
  }

  std::optional<Inputs> solve(Term goal) {
    const verifier::Query query(terms, {&goal, 1}, [](Term) { return true; });
    const verifier::Answer answer = verifier::Solver::solve(query, kBudget);
    if (answer.kind != verifier::Answer::Kind::possible) return std::nullopt;
    std::map<Term, uint64_t> model;
    for (size_t i = 0; i < query.variables.size(); ++i)
      model[query.origins[query.variables[i]]] = answer.solution[i];
    verifier::Evaluator evaluate(terms, [&](Term unknown, uint64_t) { return model[unknown]; });
    Inputs inputs;
    for (const Use& use : uses_)
      inputs.values[{use.kind, static_cast<uint32_t>(evaluate(use.number))}] = evaluate(use.value);
    return inputs;
  }

  Terms terms;
  const Term watched_event = terms.variable(16, 0),
             watched_address = terms.variable(kAddressBits, 1);

 private:
  struct Use {
    Input::Kind kind;
    Term number, value;
  };

  std::vector<Use> uses_;
};

struct Outcome {
  Term returns, is_undefined;
  std::vector<Term> watched;  // the parts of the watched event
};

class Encoder {
 public:
  Encoder(const Rivals& rivals, const Layout& layout, Unknowns& unknowns, size_t side)
      : rivals_(rivals),
        layout_(layout),
        unknowns_(unknowns),
        t_(unknowns.terms),
        fn_(rivals.versions[side]),
        side_(side),
        intricate_(intricate_locals(rivals.module.symbols, fn_)) {}

  // Blocks are numbered in reverse postorder, so the lowest has seen all its ways in.
  Outcome encode(unsigned trips) && {
    State start{t_.truth(true), word(0), word(0), {}, IdVector<ValueId, Term>(fn_.values.size())};
    for (const auto& [key, id] : fn_.constants) start.values[id] = evaluate(fn_[id], {});
    const auto& parameters = fn_[kEntry].parameters;
    for (size_t i = 0; i < parameters.size(); ++i)
      start.values[parameters[i]] = take(Input::Kind::argument, word(i), fn_[parameters[i]].type);
    waiting_.emplace(kEntry, std::move(start));
    IdVector<BlockId, unsigned> visits(fn_.blocks.size());
    while (!waiting_.empty() && t_.size() < kMostTerms) {
      auto next = waiting_.extract(waiting_.begin());
      if (visits[next.key()]++ >= trips) continue;
      now_ = std::move(next.mapped());
      for (const ValueId id : fn_[next.key()].insts)
        now_.values[id] = step(fn_[id], gather(fn_[id].operands));
      leave(fn_[next.key()].terminator);
    }
    return std::move(outcome_);
  }

 private:
  struct State {
    Term guard, events, calls;
    std::map<uint16_t, Term> variables;  // the cells of plain locals
    IdVector<ValueId, Term> values;
  };
  struct Write {
    Term guard;
    Term address, cell;  // none for a call
    Term calls;
  };

  Term word(uint64_t value) { return t_.constant(kAddressBits, value); }
  Term next(Term value) { return t_.apply(Primitive::add, value, word(1)); }
  Term cell(uint64_t bits) { return t_.constant(kCellBits, bits); }
  Term take(Input::Kind kind, Term number, Type type) {
    return resize(t_, unknowns_.get(kind, number, type.width), domain_width(type));
  }

  Term evaluate(const Inst& inst, std::span<const Term> in) {
    return meaning_.evaluate(inst, in, [&](SymbolId id) {
      return t_.concat(word(layout_.base(id)), t_.constant(kTagBits, Layout::tag_of(id)));
    });
  }

  std::vector<Term> gather(const std::vector<ValueId>& ids) const {
    std::vector<Term> values;
    values.reserve(ids.size());
    for (const ValueId id : ids) values.push_back(now_.values[id]);
    return values;
  }

  void require(Term condition) {
    outcome_.is_undefined =
        t_.either(outcome_.is_undefined, t_.both(now_.guard, t_.negate(condition)));
  }

  Term lies_in(Term address, uint32_t begin, uint32_t size) {
    return t_.apply(Primitive::ult, t_.apply(Primitive::sub, address, word(begin)), word(size));
  }
  Term lies_in(Term address, SymbolId object) {
    return lies_in(address, layout_.base(object), layout_.size(object));
  }

  // Whether the address is one of an object with this role or a more open one.
  Term is_at_most(Role role, Term address) {
    Term holds = t_.negate(lies_in(address, layout_.begin(), layout_.end() - layout_.begin()));
    for (const SymbolId id : rivals_.module.symbols.ids()) {
      if (layout_.role(id) <= role || (role == Role::open && passed_.contains(id)))
        holds = t_.either(holds, lies_in(address, id));
    }
    return holds;
  }

  // The objects that a pointer may belong to.
  std::vector<SymbolId> owners(Term tag) const {
    const auto known = t_.known(tag);
    std::vector<SymbolId> objects;
    for (const SymbolId id : rivals_.module.symbols.ids()) {
      if (known ? *known == Layout::tag_of(id) : rivals_.symbol(id).is_exposed)
        objects.push_back(id);
    }
    return objects;
  }

  void require_valid(Term address, Term tag, bool is_write) {
    constexpr uint32_t kLowest = 0x10, kCount = 0xFFE0;
    Term valid = t_.truth(false);
    for (const SymbolId id : owners(tag)) {
      const Term is_its = t_.equal(tag, t_.constant(kTagBits, Layout::tag_of(id)));
      if (!is_write || !rivals_.symbol(id).is_constant)
        valid = t_.either(valid, t_.both(is_its, lies_in(address, id)));
    }
    const Term is_wild = t_.equal(tag, meaning_.wild());
    require(t_.either(is_wild, valid));
    // A run gives up at other addresses, so they are of no use.
    if (t_.known(is_wild) == 0U) return;
    const Term is_free =
        t_.both(is_at_most(Role::open, address), lies_in(address, kLowest, kCount));
    now_.guard = t_.both(now_.guard, t_.implies(is_wild, is_free));
  }

  Term input_cell(Term address, Term calls) {
    return resize(t_, unknowns_.get(Input::Kind::memory, t_.concat(address, calls), 8), kCellBits);
  }

  Term initial_cell(Term address, const std::vector<SymbolId>& objects) {
    Term held = input_cell(address, word(0));
    for (const SymbolId id : objects) {
      if (layout_.role(id) == Role::local)
        held = t_.select(lies_in(address, id), cell(kUninitialised[side_]), held);
      for (uint32_t i = 0; layout_.role(id) == Role::fixed && i < layout_.size(id); ++i) {
        held = t_.select(t_.equal(address, word(layout_.base(id) + i)),
                         cell(layout_.initial_cell(id, i)), held);
      }
    }
    return held;
  }

  Term read(Term address, const std::vector<SymbolId>& objects) {
    Term held = initial_cell(address, objects);
    for (const Write& write : log_) {
      const Term hits =
          write.address ? t_.equal(write.address, address) : is_at_most(Role::open, address);
      if (t_.known(hits) == 0U) continue;
      held = t_.select(write.guard == now_.guard ? hits : t_.both(write.guard, hits),
                       write.address ? write.cell : input_cell(address, write.calls), held);
    }
    return held;
  }

  void add_event(Event::Kind kind, std::vector<Term> parts) {
    const Term is_watched = t_.both(now_.guard, t_.equal(now_.events, unknowns_.watched_event));
    if (kind >= Event::Kind::call) {
      const Term address = unknowns_.watched_address;
      const Term is_seen =
          is_at_most(kind == Event::Kind::return_ ? Role::state : Role::open, address);
      parts.push_back(t_.select(is_seen, t_.extract(read(address, {}), 0, 8), t_.constant(8, 0)));
    }
    parts.insert(parts.begin(), word(static_cast<unsigned>(kind) + 1));
    for (unsigned i = 0; i < parts.size(); ++i) {
      const bool is_pointer = t_.width(parts[i]) == domain_width(kPtr);
      const Term part = resize(t_, is_pointer ? meaning_.address_of(parts[i]) : parts[i], 64);
      if (i == outcome_.watched.size()) outcome_.watched.push_back(t_.constant(64, 0));
      outcome_.watched[i] = t_.select(is_watched, part, outcome_.watched[i]);
    }
    now_.events = next(now_.events);
  }

  Term& variable(uint16_t address) {
    return now_.variables.try_emplace(address, cell(0)).first->second;
  }

  // With no `stored` cell, it is a load.
  Term access_byte(Term pointer, Term stored, bool is_volatile) {
    const Term address = meaning_.address_of(pointer), tag = meaning_.tag_of(pointer);
    const SymbolId object = Layout::object_of(t_.known(tag).value_or(0));
    if (layout_.role(object) == Role::local && !intricate_.contains(object) && t_.known(address)) {
      Term& held = variable(*t_.known(address));
      return stored ? held = stored : held;
    }
    require_valid(address, tag, static_cast<bool>(stored));
    if (stored) {
      log_.push_back({now_.guard, address, stored});
      if (is_volatile) add_event(Event::Kind::write, {address, t_.extract(stored, 0, 8)});
      return stored;
    }
    if (!is_volatile) return read(address, owners(tag));
    const Term value = take(Input::Kind::volatile_read, now_.events, kI8);
    add_event(Event::Kind::read, {address});
    return resize(t_, value, kCellBits);
  }

  Term access(const Inst& inst, const std::vector<Term>& in) {
    const Type type = fn_.access_type(inst);
    std::vector<Term> cells;
    cells.reserve(type.bytes());
    for (unsigned byte = 0; byte < type.bytes(); ++byte) {
      cells.push_back(access_byte(
          meaning_.advance_by(meaning_.accessed(inst, in), byte),
          inst.op == Op::store ? meaning_.cell_of(type, in[0], byte) : Term{}, inst.is_volatile));
    }
    return inst.op == Op::load ? meaning_.from_cells(type, cells) : Term{};
  }

  Term call(const Inst& inst, std::vector<Term> in) {
    for (const ValueId operand : inst.operands) {
      if (fn_[operand].op == Op::address && layout_.role(fn_[operand].symbol) != Role::fixed)
        passed_.insert(fn_[operand].symbol);
    }
    if (inst.op != Op::call_indirect)
      in.insert(in.begin(), word(inst.op == Op::call ? layout_.base(inst.symbol) : inst.imm));
    const Term result =
        inst.type == kVoid ? Term{} : take(Input::Kind::result, now_.events, inst.type);
    add_event(is_call(inst.op) ? Event::Kind::call : Event::Kind::assembly, std::move(in));
    now_.calls = next(now_.calls);
    log_.push_back({.guard = now_.guard, .calls = now_.calls});
    return result;
  }

  Term step(const Inst& inst, const std::vector<Term>& in) {
    if (is_access(inst.op)) return access(inst, in);
    if (!is_pure(inst.op)) return call(inst, in);
    require(meaning_.is_defined(inst, in));
    return evaluate(inst, in);
  }

  void follow(const Edge& edge, Term condition) {
    State state = now_;
    state.guard = t_.both(now_.guard, condition);
    if (t_.known(state.guard) == 0U) return;
    for (size_t i = 0; i < edge.arguments.size(); ++i)
      state.values[fn_[edge.target].parameters[i]] = now_.values[edge.arguments[i]];
    const auto [entry, is_first] = waiting_.emplace(edge.target, state);
    if (is_first) return;
    State& joined = entry->second;
    const auto merge = [&](Term& into, Term from) {
      if (from && from != into) into = into ? t_.select(state.guard, from, into) : from;
    };
    merge(joined.events, state.events);
    merge(joined.calls, state.calls);
    for (const auto& [address, held] : state.variables) merge(joined.variables[address], held);
    for (const ValueId id : fn_.values.ids()) merge(joined.values[id], state.values[id]);
    joined.guard = t_.either(joined.guard, state.guard);
  }

  void leave(const Terminator& end) {
    using Kind = Terminator::Kind;
    const Term value = end.value ? now_.values[end.value] : Term{};
    if (end.kind == Kind::unreachable) return require(t_.truth(false));
    if (end.kind == Kind::return_) {
      outcome_.returns = t_.either(outcome_.returns, now_.guard);
      return add_event(Event::Kind::return_, value ? std::vector{value} : std::vector<Term>{});
    }
    Term otherwise = t_.truth(true);
    for (size_t way = 0; way + 1 < end.edges.size(); ++way) {
      const Term condition = end.kind == Kind::branch
                                 ? value
                                 : t_.equal(value, t_.constant(t_.width(value), end.cases[way]));
      follow(end.edges[way], condition);
      otherwise = t_.both(otherwise, t_.negate(condition));
    }
    follow(end.edges.back(), otherwise);
  }

  const Rivals& rivals_;
  const Layout& layout_;
  Unknowns& unknowns_;
  Terms& t_;
  const Meaning<Terms> meaning_{t_};
  const Function& fn_;
  size_t side_;
  std::set<SymbolId> intricate_, passed_;
  std::map<BlockId, State> waiting_;
  State now_;
  std::vector<Write> log_;
  Outcome outcome_{t_.truth(false), t_.truth(false)};
};

}  // namespace

std::optional<Inputs> search_for_inputs(const Rivals& rivals, unsigned trips) {
  const Layout layout(rivals);
  if (!layout.fits()) return std::nullopt;
  Unknowns unknowns;
  Terms& terms = unknowns.terms;
  const Outcome before = Encoder(rivals, layout, unknowns, kBefore).encode(trips);
  const Outcome after = Encoder(rivals, layout, unknowns, kAfter).encode(trips);
  Term differ = terms.truth(false);
  for (size_t i = 0; i < std::min(before.watched.size(), after.watched.size()); ++i)
    differ = terms.either(differ, terms.negate(terms.equal(before.watched[i], after.watched[i])));
  const Term is_defined = terms.both(before.returns, terms.negate(before.is_undefined));
  return unknowns.solve(
      terms.both(is_defined, terms.either(after.is_undefined, terms.both(after.returns, differ))));
}

}  // namespace xcc::equivalence
