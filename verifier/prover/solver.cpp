#include "verifier/prover/solver.h"

#include "verifier/prover/translate.h"

namespace xcc::verifier {

struct Solver::Session {
  explicit Session(unsigned budget) { solver.set("rlimit", budget); }

  Answer ask(const Query& query) {
    IdVector<Term, z3::expr> exprs;
    for (const Node& node : query.nodes) exprs.push_back(translate(context, node, exprs));
    for (const Term assertion : query.assertions) solver.add(exprs[assertion] == 1);
    const z3::check_result result = solver.check();
    if (result != z3::sat)
      return {result == z3::unsat ? Answer::Kind::impossible : Answer::Kind::unknown};
    Answer answer{Answer::Kind::possible};
    const z3::model model = solver.get_model();
    for (const Term variable : query.variables) {
      answer.solution.push_back(model.eval(exprs[variable], true).get_numeral_uint64());
    }
    return answer;
  }

  z3::context context;
  z3::solver solver{context, "QF_BV"};
};

Solver::Solver() = default;
Solver::~Solver() = default;

Answer Solver::glance(const Query& query) {
  constexpr unsigned kBudget = 100'000;
  if (!warm_) warm_ = std::make_unique<Session>(kBudget);
  Answer answer;
  try {
    warm_->solver.push();
    answer = warm_->ask(query);
    warm_->solver.pop();
  } catch (const z3::exception&) {
    answer = {};  // Z3 throws when the budget ends outside its search
  }
  if (answer.kind == Answer::Kind::unknown) warm_.reset();
  return answer;
}

Answer Solver::solve(const Query& query, unsigned budget) {
  try {
    return Session(budget).ask(query);
  } catch (const z3::exception&) {
    return {};
  }
}

std::string solver_version() { return Z3_get_full_version(); }

}  // namespace xcc::verifier
