#include "verifier/prover/smtlib.h"

#include "verifier/prover/translate.h"

namespace xcc::verifier {

const char* status_of(const Answer& answer) {
  return answer.kind == Answer::Kind::impossible ? "unsat"
         : answer.kind == Answer::Kind::possible ? "sat"
                                                 : "unknown";
}

std::string to_smtlib(const Query& query, const Answer& answer) {
  z3::context context;
  IdVector<Term, z3::expr> exprs;
  for (const Node& node : query.nodes) exprs.push_back(translate(context, node, exprs));
  z3::expr all = context.bool_val(true);
  for (const Term assertion : query.assertions) all = all && exprs[assertion] == 1;
  return Z3_benchmark_to_smtlib_string(context, "from xcc " XCC_VERSION, "QF_BV", status_of(answer),
                                       "", 0, nullptr, all);
}

}  // namespace xcc::verifier
