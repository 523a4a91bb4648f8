// Each meaning is written once, over a domain. On machine integers it must give what its terms,
// built over variables and normalised, give when they are evaluated.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "semantics/cpu/operations.h"
#include "semantics/ir/check.h"
#include "semantics/ir/meaning.h"
#include "verifier/prover/query.h"
#include "verifier/terms/terms.h"

namespace xcc::verifier {
namespace {

// Values that exist in both domains.
class Inputs {
 public:
  explicit Inputs(uint64_t seed) : random_(seed) {}

  uint64_t draw() { return random_(); }
  Bits bits(unsigned width) { return Integers::constant(width, interesting_value(width, draw())); }

  // Now and then a constant, since other rules apply to those.
  Term term_for(Bits value) {
    if (draw() % 4 == 0) return terms.constant(value.width, value.value);
    values_.push_back(value.value);
    return terms.variable(value.width, values_.size() - 1);
  }

  Bits evaluate(Term term) { return {evaluator_(term), terms.width(term)}; }

  Terms terms;

 private:
  std::mt19937_64 random_;
  std::vector<uint64_t> values_;  // by the variable's name
  Evaluator evaluator_{terms,
                       [this](Term unknown, uint64_t) { return values_[terms[unknown].imm]; }};
};

struct Form {
  ir::Inst inst;
  std::vector<ir::Type> operands;
};

// Every well-typed form of an operation with up to three operands.
std::vector<Form> forms_of(ir::Op op) {
  using namespace ir;
  const std::array types{kI1, kI8, kI16, Type::integer(24), kI32, kI64, kPtr};
  std::vector<std::vector<Type>> lists{{}};
  for (size_t next = 0; lists[next].size() < 3; ++next) {
    for (const Type type : types) {
      lists.push_back(lists[next]);
      lists.back().push_back(type);
    }
  }
  std::vector<Form> forms;
  for (const Type type : types) {
    for (const auto& operands : lists) {
      for (const uint64_t imm : {0, 1, 8}) {
        const Inst inst{.op = op, .type = type, .imm = imm, .symbol = SymbolId(0)};
        const bool uses_imm = is_constant(op) || op == Op::extract;
        if ((uses_imm || imm == 0) && is_well_typed(inst, operands))
          forms.push_back({inst, operands});
      }
    }
  }
  return forms;
}

void compare(const Form& form, Inputs& inputs) {
  Integers integers;
  const ir::Meaning<Integers> concrete(integers);
  const ir::Meaning<Terms> symbolic(inputs.terms);
  std::vector<Bits> values;
  std::vector<Term> terms;
  terms.reserve(form.operands.size());
  for (const ir::Type type : form.operands)
    terms.push_back(inputs.term_for(values.emplace_back(inputs.bits(ir::domain_width(type)))));
  const Bits object = inputs.bits(ir::domain_width(ir::kPtr));
  RC_ASSERT(concrete.is_defined(form.inst, values) ==
            inputs.evaluate(symbolic.is_defined(form.inst, terms)));
  RC_ASSERT(concrete.evaluate(form.inst, values, [&](SymbolId) { return object; }) ==
            inputs.evaluate(symbolic.evaluate(form.inst, terms,
                                              [&](SymbolId) { return inputs.term_for(object); })));
}

RC_GTEST_PROP(Domains, AgreeOnEveryPureOperation, (uint64_t seed)) {
  static const std::vector<Form> forms = [] {
    std::vector<Form> all;
    for (auto op = ir::Op::constant; op < ir::Op::load;
         op = static_cast<ir::Op>(static_cast<int>(op) + 1)) {
      const std::vector<Form> more = forms_of(op);
      EXPECT_EQ(more.empty(), !ir::is_pure(op)) << ir::name_of(op);
      all.insert(all.end(), more.begin(), more.end());
    }
    return all;
  }();
  Inputs inputs(seed);
  for (const Form& form : forms) compare(form, inputs);
}

RC_GTEST_PROP(Domains, AgreeOnWhatALoadMakesOfCells, (uint64_t seed)) {
  Inputs inputs(seed);
  Integers integers;
  const ir::Meaning<Integers> concrete(integers);
  const ir::Meaning<Terms> symbolic(inputs.terms);
  for (const ir::Type stored : {ir::kI16, ir::kPtr}) {
    std::vector<Bits> cells;
    std::vector<Term> terms;
    for (const unsigned byte : {0U, 1U}) {
      const Bits value = inputs.bits(ir::domain_width(stored));
      cells.push_back(concrete.cell_of(stored, value, byte));
      terms.push_back(symbolic.cell_of(stored, inputs.term_for(value), byte));
    }
    for (const ir::Type loaded : {ir::kI16, ir::kPtr})
      RC_ASSERT(concrete.from_cells(loaded, cells) ==
                inputs.evaluate(symbolic.from_cells(loaded, terms)));
  }
}

// The registers after an operation, and then the byte that it writes or whether it branches.
template <cpu::Domain D>
auto execute(const cpu::Opcode& opcode, const std::array<typename D::Byte, 6>& in) {
  cpu::Registers<D> r{in[0], in[1], in[2], in[3]};
  r.set_status(in[4]);
  typename D::Byte result = in[5];
  if (opcode.kind == cpu::Kind::read) r.read(opcode.op, result);
  if (opcode.kind == cpu::Kind::write) result = r.written(opcode.op);
  if (opcode.kind == cpu::Kind::modify) result = r.modify(opcode.op, result);
  if (opcode.kind == cpu::Kind::implied) r.implied(opcode.op);
  if (opcode.kind == cpu::Kind::branch) result = D::low(D::from_bit(r.is_taken(opcode.op)));
  return std::array{r.a, r.x, r.y, r.s, r.status(true), result};
}

RC_GTEST_PROP(Domains, AgreeOnEveryOperationOfTheProcessor, (uint64_t seed)) {
  using Symbolic = cpu::Over<Terms>;
  Inputs inputs(seed);
  for (const cpu::Opcode& opcode : cpu::opcodes()) {
    if (opcode.kind == cpu::Kind::control) continue;
    std::array<uint8_t, 6> bytes{};
    std::array<Symbolic::Byte, 6> terms;
    for (size_t i = 0; i < bytes.size(); ++i) {
      bytes[i] = inputs.draw() % 2 == 0 ? inputs.draw() : inputs.bits(8).value;
      terms[i] = {&inputs.terms, inputs.term_for({bytes[i], 8})};
    }
    bytes = execute<cpu::Native>(opcode, bytes);
    terms = execute<Symbolic>(opcode, terms);
    for (size_t i = 0; i < bytes.size(); ++i)
      RC_ASSERT(bytes[i] == inputs.evaluate(terms[i].value).value);
  }
}

}  // namespace
}  // namespace xcc::verifier
