// The checker: it proves that one step's output behaves as its input. proofs-notes/theorem.md
// states what that means.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "semantics/witness/witness.h"
#include "verifier/state/failure.h"

namespace xcc::witness {
struct Reshaping;
}  // namespace xcc::witness

namespace xcc::verifier {

enum class Verdict : uint8_t { proved, refuted, not_proved };

std::string_view name_of(Verdict verdict);

struct Result {
  Verdict verdict = Verdict::proved;
  std::string reason;           // the goal that failed and, if refuted, the run that shows it
  std::optional<CutGoal> goal;  // if what failed is one that the witness set
};

struct Query;
struct Answer;

struct Settings {
  bool solver_only = false;     // ask Z3 everything, to cross-check the other tiers
  unsigned budget = 2'000'000;  // Z3's rlimit for one query; never the clock, so verdicts repeat
  bool seeks_counterexample = true;  // if not, what would be refuted is only not proved
  unsigned most_paths = 100'000;     // between two cuts
  std::function<void(const Query&, const Answer&)> on_answer;  // it only watches
  // Any other address may lead to an exposed object, even as a known number: after `p == 0x2000`,
  // an earlier step may have put the number for `p`.
  std::function<bool(uint16_t)> holds_no_object = [](uint16_t) { return false; };
};

// How many goals each tier closed.
struct Statistics {
  uint64_t normaliser = 0, cache = 0, exhaustive = 0, solver = 0, open = 0;

  void operator+=(const Statistics& more) {
    for (const auto tier : {&Statistics::normaliser, &Statistics::cache, &Statistics::exhaustive,
                            &Statistics::solver, &Statistics::open})
      this->*tier += more.*tier;
  }
};

// Objects, each with its size.
using Extents = std::map<SymbolId, uint32_t>;

// Holds a solver and what it has proved. Use one for each thread.
class Verifier {
 public:
  explicit Verifier(Settings settings = {});
  ~Verifier();
  Verifier(const Verifier&) = delete;
  Verifier& operator=(const Verifier&) = delete;

  // Works out what each function of the module reads and writes. Proved steps keep that true, so
  // call it before the first step, and again whenever it may have become sharper.
  void study(const ir::Module& module);

  // `after` is to replace its namesake in the module that was studied.
  Result check(const ir::Module& module, const ir::Function& after,
               const witness::Witness& witness);
  Result check(const mir::Program& program, const mir::Function& after,
               const witness::Witness& witness);
  Result check(const ir::Module& module, const std::vector<witness::SymbolChange>& changes);
  // The module must be the one that was studied.
  Result check(const ir::Module& module, const witness::Reshaping& step);

  // The program's code for a function of the module that was studied, calling convention included.
  Result check_selection(const ir::Module& module, const mir::Program& program, SymbolId function,
                         const witness::Witness& witness);

  // What the functions' proofs leave over: the program has the module's objects, and no other code
  // but the runtime's.
  static Result check_declarations(const ir::Module& module, const mir::Program& program);

  const Statistics& statistics() const;
  // The objects that proofs so far took to lie apart. `check_image` shows that they all can.
  const Extents& kept_apart() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace xcc::verifier
