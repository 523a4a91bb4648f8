// The machine as a routine of the runtime sees it. Memory is named by symbol and offset, so what is
// proved here holds for every placement that keeps the symbols apart.
#pragma once

#include <map>
#include <vector>

#include "semantics/mir/mir.h"
#include "verifier/terms/terms.h"

namespace xcc::verifier {

// Parts of the processor that no contract names.
inline constexpr mir::Location kStackPointerCell{mir::Register{mir::kRegisterCount}},
    kDecimalCell{mir::Register{mir::kRegisterCount + 1}},
    kInterruptCell{mir::Register{mir::kRegisterCount + 2}};

struct RoutineState {
  std::map<mir::Location, Term> cells;  // each register and flag, and each byte of each variable
  std::vector<Term> pushed;             // by the running function; the cell of S leaves these out
  std::map<int32_t, Term> outside;      // what was stored at plain addresses

  // Throws Failure for a byte outside its symbol.
  Term at(const mir::Location& location) const;
  std::vector<Term> at(const std::vector<mir::Location>& locations) const;
};

class RoutineMachine {
 public:
  RoutineMachine(Terms& terms, const SymbolTable& symbols)
      : terms_(terms), symbols_(symbols), variable_count_(symbols.size()) {}

  // D is clear, and all else is arbitrary.
  RoutineState initial_state();
  // Gives the cell a value about which nothing is known.
  void forget(RoutineState& state, const mir::Location& cell);
  Term address_of(const mir::Operand& operand) const;
  Term word_at(const RoutineState& state, const mir::Operand& operand) const;

  Term is_taken(const RoutineState& state, cpu::Op branch) const;
  // Runs an instruction that does not jump. Gives the condition that it stays inside its symbol.
  Term execute(RoutineState& state, const mir::Inst& inst) const;

 private:
  class Step;

  Terms& terms_;
  const SymbolTable& symbols_;
  uint64_t variable_count_;  // the first ones are the symbols' addresses
};

}  // namespace xcc::verifier
