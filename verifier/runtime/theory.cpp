#include "verifier/runtime/theory.h"

#include "verifier/prover/translate.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {
namespace {

using z3::expr;

constexpr unsigned kBudget = 100'000'000, kLemmaBudget = 2'000'000;
constexpr const char* kDivides = "divides";

expr apply_unknown(const char* name, const Words& arguments, const z3::sort& result) {
  z3::sort_vector domain(result.ctx());
  for (const expr& argument : arguments) domain.push_back(argument.get_sort());
  return z3::function(name, domain, result)(arguments.size(), arguments.data());
}

constexpr Operations kUnknown{
    multiply_add,
    [](const expr& p, const expr& d, const expr& q, const expr& r) {
      return d != 0 && quotient(p, d) == q && remainder(p, d) == r;
    },
};

// `divides` gets its meaning over the integers.
constexpr Operations kReal{
    [](const expr& sum, const expr& a, const expr& b) { return sum + a * b; },
    [](const expr& p, const expr& d, const expr& q, const expr& r) {
      return apply_unknown(kDivides, {p, d, q, r}, p.ctx().bool_sort());
    },
};

bool refutes(z3::solver solver, const expr& formula, unsigned budget) {
  solver.set("rlimit", budget);
  solver.add(formula);
  try {
    return solver.check() == z3::unsat;
  } catch (const z3::exception&) {
    return false;  // Z3 throws when the budget ends outside its search
  }
}

z3::tactic with_option(z3::context& context, const char* tactic, const char* option, bool value) {
  z3::params options(context);
  options.set(option, value);
  return z3::with(z3::tactic(context, tactic), options);
}

z3::tactic multiply_out(z3::context& context) {
  return with_option(context, "simplify", "som", true);
}

// Substitutes the premises, and compares the two sides as polynomials.
bool holds_in_the_ring(const expr& lemma) {
  z3::context& context = lemma.ctx();
  const z3::tactic steps = z3::tactic(context, "simplify") & z3::tactic(context, "solve-eqs") &
                           multiply_out(context) & z3::tactic(context, "fail-if-undecided");
  return refutes(steps.mk_solver(), !lemma, kLemmaBudget);
}

// Reads each word as the natural number that it stands for.
class OverIntegers {
 public:
  explicit OverIntegers(z3::context& context) : context_(context), facts_(context) {}

  // Each product of variables counts as one more variable, since Z3's nonlinear search is erratic.
  bool proves(const expr& lemma) {
    const expr encoded = encode(lemma);
    const z3::tactic steps = z3::tactic(context_, "blast-term-ite") & multiply_out(context_) &
                             with_option(context_, "smt", "arith.nl", false);
    return refutes(steps.mk_solver(), !encoded && z3::mk_and(facts_), kLemmaBudget);
  }

 private:
  expr power_of_two(unsigned exponent) const {
    return (context_.int_val(low_mask(exponent)) + 1).simplify();
  }
  expr fits(const expr& number, const expr& word) const {
    return 0 <= number && number < power_of_two(word.get_sort().bv_size());
  }
  expr any_value(const expr& word) {
    const z3::symbol name = context_.int_symbol(static_cast<int>(word.id()));
    if (word.is_bool()) return context_.constant(name, context_.bool_sort());
    expr number = context_.constant(name, context_.int_sort());
    facts_.push_back(fits(number, word));
    return number;
  }
  // Nothing is claimed of a result that overflows.
  expr unless_overflow(const expr& number, const expr& word) {
    return z3::ite(fits(number, word), number, any_value(word));
  }

  expr slice(const expr& number, const expr& extract) const {
    const unsigned end = extract.hi() + 1;
    const bool reaches_top = end == extract.arg(0).get_sort().bv_size();
    return (reaches_top ? number : z3::mod(number, power_of_two(end))) / power_of_two(extract.lo());
  }
  expr divides(const expr& p, const expr& d, const expr& q, const expr& r) {
    facts_.push_back(d == 0 || q <= q * d);
    return p == q * d + r && r < d;
  }

  expr encode(const expr& e) {
    if (e.is_numeral()) return context_.int_val(e.get_numeral_uint64());
    if (e.is_const() && e.is_bv()) return any_value(e);
    Words in;
    for (unsigned i = 0; i < e.num_args(); ++i) in.push_back(encode(e.arg(i)));
    if (e.decl().name().str() == kDivides) return divides(in[0], in[1], in[2], in[3]);
    switch (e.decl().decl_kind()) {
      case Z3_OP_BADD:
        return unless_overflow(in[0] + in[1], e);
      case Z3_OP_BSUB:
        return unless_overflow(in[0] - in[1], e);
      case Z3_OP_BMUL:
        return unless_overflow(in[0] * in[1], e);
      case Z3_OP_EXTRACT:
        return slice(in[0], e);
      case Z3_OP_ZERO_EXT:
        return in[0];
      case Z3_OP_ULT:
        return in[0] < in[1];
      case Z3_OP_ULEQ:
        return in[0] <= in[1];
      case Z3_OP_EQ:
        return in[0] == in[1];
      case Z3_OP_AND:
      case Z3_OP_IMPLIES:
        return e.decl()(in.size(), in.data());
      default:
        return any_value(e);
    }
  }

  z3::context& context_;
  z3::expr_vector facts_;
};

expr negated_if(const expr& condition, const expr& word) { return z3::ite(condition, -word, word); }
expr is_negative(const expr& word) { return word < 0; }
expr magnitude(const expr& word) { return negated_if(is_negative(word), word); }

}  // namespace

expr multiply_add(const expr& sum, const expr& a, const expr& b) {
  return apply_unknown("multiply_add", {sum, a, b}, a.get_sort());
}

expr quotient(const expr& dividend, const expr& divisor) {
  return apply_unknown("quotient", {dividend, divisor}, divisor.get_sort());
}

expr remainder(const expr& dividend, const expr& divisor) {
  return apply_unknown("remainder", {dividend, divisor}, divisor.get_sort());
}

expr Theory::express(const Terms& terms, Term term) {
  expressions_.resize(terms.size(), expr(context_));
  if (static_cast<Z3_ast>(expressions_[term]) == nullptr) {
    const Node node = terms[term];
    for (const Term operand : node.operands()) express(terms, operand);
    const expr result = express(node);
    expressions_[term] = result;
  }
  return expressions_[term];
}

// The signed divisions are spelled out as SMT-LIB defines them.
expr Theory::express(const Node& node) {
  if (node.kind != Node::Kind::primitive) return translate(context_, node, expressions_);
  const expr a = expressions_[node.args[0]], b = expressions_[node.args[1]];
  switch (node.op) {
    case Primitive::mul: {
      // The normaliser chose the order of the operands.
      const Lemma commutes = [](const Operations& op, const Words& in) {
        return op.multiply_add(in[0], in[1], in[2]) == op.multiply_add(in[0], in[2], in[1]);
      };
      const expr zero = context_.bv_val(0, node.width);
      if (node.args[0] != node.args[1]) use(commutes, {zero, a, b});
      return multiply_add(zero, a, b);
    }
    case Primitive::udiv:
      return quotient(a, b);
    case Primitive::urem:
      return remainder(a, b);
    case Primitive::sdiv:
      return negated_if(is_negative(a) != is_negative(b), quotient(magnitude(a), magnitude(b)));
    case Primitive::srem:
      return negated_if(is_negative(a), remainder(magnitude(a), magnitude(b)));
    default:
      return translate(context_, node, expressions_);
  }
}

void Theory::use(Lemma lemma, const Words& arguments) {
  Words general;
  for (const expr& argument : arguments) {
    const std::string name = "any" + std::to_string(general.size());
    general.push_back(argument.is_numeral() ? argument
                                            : context_.constant(name.c_str(), argument.get_sort()));
  }
  const expr statement = lemma(kReal, general);
  if (!proved_lemmas_.contains(statement.id())) {
    if (!holds_in_the_ring(statement) && !OverIntegers(context_).proves(statement) &&
        !refutes(z3::solver(context_, "QF_UFBV"), !statement, kLemmaBudget))
      throw Failure{"a lemma is not proved: " + statement.to_string()};
    proved_lemmas_.emplace(statement.id(), statement);
  }
  instances_.push_back(lemma(kUnknown, arguments));
}

expr Theory::take_instances() {
  return z3::mk_and(std::exchange(instances_, z3::expr_vector(context_)));
}

bool Theory::is_valid(const expr& formula) {
  return refutes(z3::solver(context_, "QF_UFBV"), !formula, kBudget);
}

}  // namespace xcc::verifier
