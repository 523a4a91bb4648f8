// Every path is followed from the entry. On first reaching a loop's label, a path shows the
// invariant, forgets the cells that the loop changes, and assumes the invariant. On reaching the
// label again it shows the invariant and a lower rank, and ends. So the paths form a finite tree
// with edges back to ancestors, and an endless run would lower some rank for ever.
//
// A stretch keeps the tree small. Each path through it shows its claim. Then one path goes on,
// which forgets the cells that any of them changed and assumes the claim.
#include "verifier/runtime/routine_proof.h"

#include <algorithm>
#include <set>

#include "semantics/mir/effects.h"
#include "verifier/runtime/mentions.h"
#include "verifier/runtime/promises.h"
#include "verifier/runtime/specification.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {
namespace {

using cpu::Mode;
using cpu::Op;
using mir::Location;

// Past these, some loop lacks an invariant.
constexpr size_t kMostSteps = 200'000, kMostBranches = 40;
// As a position: the function has made a tail call, and returns next.
constexpr size_t kReturning = SIZE_MAX;

struct Frame {
  const mir::Function* fn = nullptr;
  size_t position = 0;
  std::vector<Term> pushed_by_caller;
  bool operator==(const Frame&) const = default;
};

// The start of an arbitrary trip of a loop.
struct Trip {
  std::vector<Frame> frames;
  RoutineState state;
  Claim claim;
};

struct Meeting;

struct Path {
  std::vector<Frame> frames;
  RoutineState state;
  z3::expr facts;
  std::vector<Term> branches;
  std::vector<Trip> trips;
  Meeting* meeting = nullptr;
};

// The end of a stretch, and the paths that have come to it.
struct Meeting {
  mir::LabelId label;
  size_t depth = 0;  // in frames
  std::vector<Path> arrivals;
};

struct Goal {
  z3::expr formula;
  std::string what;
};

class RoutineProof {
 public:
  RoutineProof(const mir::Program& program, SymbolId routine, const RoutineHints& hints)
      : program_(program),
        routine_(function(routine)),
        hints_(hints),
        machine_(terms_, program.symbols),
        first_(machine_.initial_state()) {}

  void prove() {
    if (!hints_.enumerated) return prove_from_first();
    const unsigned width = terms_.width(first_.at(*hints_.enumerated));
    for (unsigned value = 0; value <= low_mask(width); ++value) {
      first_.cells[*hints_.enumerated] = terms_.constant(width, value);
      prove_from_first();
    }
  }

 private:
  void prove_from_first() {
    const auto effect = effect_of(routine_, first_);
    const Term is_defined = effect ? effect->is_defined : terms_.truth(true);
    if (terms_.known(is_defined) == 0U) return;
    if (hints_.lemmas) hints_.lemmas({theory_, view(first_), view(first_), view(first_)});
    background_.push_back(theory_.take_instances());
    // The goals count only once no loop is found to change a further cell.
    do {
      goals_.clear();
      is_settled_ = true;
      follow({{{&routine_}}, first_, express(is_defined)});
    } while (!is_settled_);
    for (const Goal& goal : goals_) {
      if (!theory_.is_valid(z3::implies(z3::mk_and(background_), goal.formula)))
        throw Failure{"not proved: " + goal.what};
    }
  }

  const mir::Function& function(SymbolId id) const {
    const auto found = program_.functions.find(id);
    if (found == program_.functions.end()) throw Failure{"a call goes to something with no body"};
    return found->second;
  }

  std::optional<Effect> effect_of(const mir::Function& fn, const RoutineState& state) {
    return meaning_of_routine(terms_, program_.symbols[fn.symbol].name,
                              state.at(fn.contract.inputs));
  }

  z3::expr word(Term term) {
    z3::expr result = theory_.express(terms_, term);
    const z3::expr instances = theory_.take_instances();
    if (instances.num_args() != 0) background_.push_back(instances);
    return result;
  }
  z3::expr express(Term condition) { return word(condition) == 1; }

  // Expressed now, so that the lemmas that come with a term are not taken for a hint's.
  Snapshot view(const RoutineState& state) {
    std::map<Location, z3::expr> words;
    for (const auto& [cell, value] : state.cells) words.emplace(cell, word(value));
    return [words](const Location& cell) { return words.at(cell); };
  }

  void require(const Path& path, const z3::expr& condition, std::string what) {
    goals_.push_back({z3::implies(path.facts, condition), std::move(what)});
  }
  void require(const Path& path, Term condition, const char* what) {
    if (terms_.known(condition) != 1U) require(path, express(condition), what);
  }

  static void require_empty_stack(const Path& path) {
    if (!path.state.pushed.empty()) throw Failure{"it leaves bytes on the stack"};
  }

  void follow(Path path) {
    while (advance(path)) {
      if (++steps_ > kMostSteps) throw Failure{"a loop has no invariant"};
    }
  }

  // Each of these gives false if the path ends.
  bool advance(Path& path) {
    Frame& frame = path.frames.back();
    if (frame.position == kReturning) return leave(path);
    if (frame.position >= frame.fn->code.size()) throw Failure{"it runs past its end"};
    const mir::Inst& inst = frame.fn->code[frame.position++];
    if (inst.kind == mir::Inst::Kind::label) return reach(path, inst.operand.label);
    if (inst.kind != mir::Inst::Kind::instruction) throw Failure{"it holds more than instructions"};
    if (inst.op == Op::rts) return leave(path);
    if (inst.op == Op::jmp || inst.op == Op::jsr) return jump(path, inst);
    if (mir::is_branch(inst.op)) return branch(path, inst);
    if (inst.op == Op::txs && path.frames.size() > 1) throw Failure{"a callee sets S"};
    require(path, machine_.execute(path.state, inst), "an access stays inside its symbol");
    return true;
  }

  static bool go_to(Path& path, const mir::Operand& target) {
    Frame& frame = path.frames.back();
    const auto is_target = [&](const mir::Inst& inst) {
      return inst.kind == mir::Inst::Kind::label && inst.operand == target;
    };
    const std::vector<mir::Inst>& code = frame.fn->code;
    if (std::ranges::count_if(code, is_target) != 1) throw Failure{"a jump leads to no label"};
    frame.position = std::ranges::find_if(code, is_target) - code.begin();
    return true;
  }

  // Gives false if the condition plainly cannot hold.
  bool assume(Path& path, Term condition) {
    if (const auto known = terms_.known(condition)) return *known != 0;
    if (std::ranges::count(path.branches, terms_.negate(condition)) != 0) return false;
    add_branch(path, condition);
    add_fact(path, express(condition));
    return true;
  }

  static void add_branch(Path& path, Term condition) {
    if (path.branches.size() == kMostBranches) throw Failure{"a loop has no invariant"};
    path.branches.push_back(condition);
  }

  static void add_fact(Path& path, const z3::expr& fact) {
    const z3::expr all = path.facts && fact;
    path.facts = all;  // copied, since a move in Z3 4.8.12 leaks the old expression
  }

  bool branch(Path& path, const mir::Inst& inst) {
    const Term is_taken = machine_.is_taken(path.state, inst.op);
    if (const auto known = terms_.known(is_taken)) return *known == 0 || go_to(path, inst.operand);
    Path taken = path;
    if (assume(taken, is_taken) && go_to(taken, inst.operand)) follow(std::move(taken));
    return assume(path, terms_.negate(is_taken));
  }

  bool jump(Path& path, const mir::Inst& inst) {
    const bool is_direct = inst.mode == Mode::absolute, is_jump = inst.op == Op::jmp;
    if (is_direct && inst.operand.symbol && inst.operand.offset == 0) {
      if (is_jump) path.frames.back().position = kReturning;
      if (is_jump) require_empty_stack(path);
      return call(path, function(inst.operand.symbol));
    }
    if (is_direct && is_jump && inst.operand.label) return go_to(path, inst.operand);
    const bool is_valid = is_jump && (is_direct || inst.mode == Mode::indirect);
    if (!is_valid || inst.operand.label || path.frames.size() > 1)
      throw Failure{"a jump cannot be followed"};
    return finish(path, is_direct ? machine_.address_of(inst.operand)
                                  : machine_.word_at(path.state, inst.operand));
  }

  bool call(Path& path, const mir::Function& callee) {
    RoutineState& state = path.state;
    const auto effect = effect_of(callee, state);
    if (!effect) {
      forget_across_call(state, callee, callee.contract.inputs);
      path.frames.push_back({&callee, 0, std::exchange(state.pushed, {})});
      return true;
    }
    require(path, terms_.both(effect->is_defined, terms_.negate(state.at(kDecimalCell))),
            "a callee is defined on its inputs, and D is clear");
    const std::vector<Location>& outputs = callee.contract.outputs;
    if (outputs.size() != effect->output_bytes.size())
      throw Failure{"a callee breaks its contract"};
    forget_across_call(state, callee, {});
    for (size_t i = 0; i < outputs.size(); ++i) state.cells[outputs[i]] = effect->output_bytes[i];
    return true;
  }

  bool leave(Path& path) {
    if (path.frames.size() == 1) return finish(path, std::nullopt);
    require_empty_stack(path);
    const Frame& frame = path.frames.back();
    forget_across_call(path.state, *frame.fn, frame.fn->contract.outputs);
    path.state.pushed = frame.pushed_by_caller;
    path.frames.pop_back();
    return true;
  }

  bool finish(const Path& path, std::optional<Term> jumps_to) {
    require_empty_stack(path);
    require(path,
            keeps_promise(terms_, machine_, program_, routine_, {first_, path.state, jumps_to}),
            "it keeps its promise");
    return false;
  }

  // Refuses recursion, so no routine's proof can rest on itself.
  void add_footprint(const mir::Function& fn, size_t depth, std::set<SymbolId>& footprint) const {
    if (depth > program_.functions.size()) throw Failure{"it is recursive"};
    for (const SymbolId id : symbols_mentioned(fn)) {
      footprint.insert(id);
      if (program_.functions.contains(id)) add_footprint(function(id), depth + 1, footprint);
    }
  }

  // The linker overlays locals by their contracts, so nothing else may pass in or out of a callee.
  void forget_across_call(RoutineState& state, const mir::Function& callee,
                          std::vector<Location> kept) {
    for (const mir::Register preserved : callee.contract.preserved) kept.push_back({preserved});
    kept.insert(kept.end(), {kStackPointerCell, kDecimalCell, kInterruptCell});
    std::set<SymbolId> footprint;
    add_footprint(callee, 0, footprint);
    for (const auto& [cell, value] : first_.cells) {
      if ((!cell.symbol || footprint.contains(cell.symbol)) && std::ranges::count(kept, cell) == 0)
        machine_.forget(state, cell);
    }
  }

  bool reach(Path& path, mir::LabelId label) {
    const SymbolId owner = path.frames.back().fn->symbol;
    if (path.meeting && path.meeting->label == label && path.meeting->depth == path.frames.size()) {
      path.meeting->arrivals.push_back(path);
      return false;
    }
    const auto is_here = [&](const RoutineHints::Loop& hint) {
      return hint.function == owner && hint.label == label;
    };
    const auto stretch = std::ranges::find_if(hints_.stretches, is_here);
    if (stretch != hints_.stretches.end()) return cross(path, *stretch);
    const auto loop = std::ranges::find_if(hints_.loops, is_here);
    if (loop == hints_.loops.end()) return true;
    std::set<Location>& changed = changed_[{owner, label}];
    const std::string name = "the invariant of L" + std::to_string(label.index);
    const auto trip = std::ranges::find(path.trips, path.frames, &Trip::frames);
    if (trip == path.trips.end()) {
      enter_loop(path, *loop, changed, name);
      return true;
    }
    repeat_loop(path, *trip, changed, name);
    return false;
  }

  // What a formula about the start of a trip, or the end of a stretch, says of another state.
  z3::expr in_state(z3::expr formula, const RoutineState& start, const RoutineState& other,
                    const std::set<Location>& changed) {
    z3::expr_vector from(theory_.context()), to(theory_.context());
    for (const Location& cell : changed) {
      from.push_back(word(start.at(cell)));
      to.push_back(word(other.at(cell)));
    }
    return formula.substitute(from, to);
  }

  bool cross(Path& path, const RoutineHints::Stretch& stretch) {
    add_branch(path, terms_.truth(true));
    Meeting meeting{stretch.end, path.frames.size()};
    Path inside = path;
    inside.meeting = &meeting;
    follow(std::move(inside));
    if (meeting.arrivals.empty()) return false;

    const RoutineState before = path.state;
    path.frames = meeting.arrivals.front().frames;
    std::set<Location> changed;
    for (const Path& arrival : meeting.arrivals) {
      if (arrival.frames != path.frames) throw Failure{"a stretch has two ends"};
      add_changes(before, arrival.state, changed);
    }
    for (const Location& cell : changed) machine_.forget(path.state, cell);
    const z3::expr claim =
        stretch.claim({theory_, view(first_), view(before), view(path.state)}).invariant;
    const z3::expr goal = z3::implies(theory_.take_instances(), claim);
    for (const Path& arrival : meeting.arrivals) {
      require(arrival, in_state(goal, path.state, arrival.state, changed),
              "the claim at L" + std::to_string(stretch.end.index));
    }
    add_fact(path, claim);
    return true;
  }

  // Gives whether the set grew.
  static bool add_changes(const RoutineState& start, const RoutineState& end,
                          std::set<Location>& changed) {
    if (end.pushed != start.pushed || end.outside != start.outside)
      throw Failure{"a loop or a stretch changes the stack or a plain address"};
    const size_t known = changed.size();
    for (const auto& [cell, value] : end.cells) {
      if (value != start.at(cell)) changed.insert(cell);
    }
    return changed.size() > known;
  }

  void enter_loop(Path& path, const RoutineHints::Loop& loop, const std::set<Location>& changed,
                  const std::string& name) {
    const RoutineState before = path.state;
    for (const Location& cell : changed) machine_.forget(path.state, cell);
    const Claim claim = loop.claim({theory_, view(first_), view(before), view(path.state)});
    const z3::expr lemmas = theory_.take_instances();
    require(path, in_state(z3::implies(lemmas, claim.invariant), path.state, before, changed),
            name + " holds at first");
    add_fact(path, lemmas && claim.invariant);
    path.trips.push_back({path.frames, path.state, claim});
  }

  void repeat_loop(const Path& path, const Trip& trip, std::set<Location>& changed,
                   const std::string& name) {
    if (add_changes(trip.state, path.state, changed)) is_settled_ = false;
    if (!is_settled_) return;
    const auto next = [&](const z3::expr& formula) {
      return in_state(formula, trip.state, path.state, changed);
    };
    require(path, next(trip.claim.invariant) && z3::ult(next(trip.claim.rank), trip.claim.rank),
            name + " holds again, with a lower rank");
  }

  const mir::Program& program_;
  const mir::Function& routine_;
  const RoutineHints& hints_;
  Terms terms_;
  Theory theory_;
  RoutineMachine machine_;
  RoutineState first_;
  z3::expr_vector background_{theory_.context()};                            // lemmas for all goals
  std::map<std::pair<SymbolId, mir::LabelId>, std::set<Location>> changed_;  // by each loop
  std::vector<Goal> goals_;
  bool is_settled_ = true;
  size_t steps_ = 0;
};

}  // namespace

std::optional<std::string> find_flaw_in_routine(const mir::Program& program, SymbolId routine,
                                                const RoutineHints& hints) {
  try {
    RoutineProof(program, routine, hints).prove();
    return std::nullopt;
  } catch (const Failure& failure) {
    return failure.reason;
  }
}

}  // namespace xcc::verifier
