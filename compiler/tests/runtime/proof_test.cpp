// Proves each routine of the runtime, and shows that the proof can fail.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "compiler/frontend/frontend.h"
#include "compiler/link/routines/runtime.h"
#include "compiler/pipeline/build.h"
#include "compiler/tests/runtime/hints.h"
#include "compiler/tests/runtime/samples.h"
#include "semantics/mir/effects.h"
#include "semantics/mir/text.h"
#include "semantics/support/files.h"
#include "verifier/runtime/proved.h"
#include "verifier/state/failure.h"

namespace xcc {
namespace {

using mir::Mode;
using mir::Op;
using verifier::find_unproved_routine;

struct Routine {
  explicit Routine(std::string_view name) : id(Runtime(program).add(name).value()) {}

  mir::Function& fn() { return program.functions.at(id); }
  std::optional<std::string> flaw() const {
    return verifier::find_flaw_in_routine(program, id, hints_for(program, id));
  }

  // The routine and the private helpers that its proof follows.
  std::vector<SymbolId> covered() const {
    std::vector<SymbolId> functions{id};
    for (const mir::Inst& inst : program.functions.at(id).code) {
      const SymbolId callee = inst.operand.symbol;
      if (mir::is_call(inst) && program.functions.contains(callee) &&
          program.symbols[callee].name.find('.') != std::string::npos) {
        functions.push_back(callee);
      }
    }
    return functions;
  }

  // Replaces the first occurrence of some text in the printed program.
  Routine& edit(std::string_view old_text, std::string_view new_text) {
    const std::string name = program.symbols[id].name;
    std::string text = mir::print(program);
    text.replace(text.find(old_text), old_text.size(), new_text);
    program = mir::parse(text, "edited.mir");
    id = Runtime(program).add(name).value();
    return *this;
  }

  mir::Program program;
  SymbolId id;
};

TEST(RuntimeProof, TheListOfDigestsIsExactlyWhatIsProved) {
  std::map<std::string, std::string> digests;
  for (const std::string& name : routine_names()) {
    const Routine routine(name);
    const auto flaw = routine.flaw();
    EXPECT_EQ(flaw, std::nullopt) << name;
    if (flaw) continue;
    for (const SymbolId id : routine.covered()) {
      digests[routine.program.symbols[id].name] =
          verifier::digest_of_routine(routine.program, routine.program.functions.at(id));
    }
  }
  std::string list;
  for (const auto& [name, digest] : digests)
    list += fmt::format("{{\"{}\", \"{}\"}},\n", digest, name);
  const std::string path = "verifier/runtime/proved_routines.inc";
  EXPECT_TRUE(read_file(path) == list) << path << " should be:\n" << list;
}

TEST(RuntimeProof, DigestsDoNotDependOnTheRestOfTheProgram) {
  mir::Program program = mir::parse("mir 1\nglobal @g size 3\nfunc @main() {\nrts\n}", "test.mir");
  Runtime runtime(program);
  for (const std::string& name : routine_names()) runtime.add(name);
  EXPECT_EQ(find_unproved_routine(program), std::nullopt);
  program.functions.begin()->second.is_runtime = true;
  EXPECT_EQ(find_unproved_routine(program), "main");
}

TEST(RuntimeProof, ACallerAndItsCalleeMeanOneSymbolByAName) {
  mir::Program program = Routine("__xcc_smul_8_8_16").program;
  const SymbolId callee(std::ranges::find(program.symbols, "__xcc_umul_8_8_16", &Symbol::name) -
                        program.symbols.begin());
  mir::Function& fn = program.functions.at(callee);
  const SymbolId slot = fn.locals.at(0), twin = program.symbols.add(program.symbols[slot]);
  mir::Function& copy = program.functions[program.symbols.add(program.symbols[callee])] = fn;
  EXPECT_EQ(find_unproved_routine(program), std::nullopt);
  copy.locals[0] = twin;
  for (mir::Inst& inst : copy.code) {
    if (inst.operand.symbol == slot) inst.operand.symbol = twin;
  }
  for (auto* list : {&copy.contract.inputs, &copy.contract.outputs}) {
    for (mir::Location& location : *list) {
      if (location.symbol == slot) location.symbol = twin;
    }
  }
  EXPECT_EQ(verifier::digest_of_routine(program, copy), verifier::digest_of_routine(program, fn));
  EXPECT_EQ(find_unproved_routine(program), "__xcc_umul_8_8_16");
}

TEST(RuntimeProof, ABuildLeavesItsRoutinesAsTheyWereProved) {
  const ir::Module module = link_modules({compile_c_text(R"(
    #include <stdio.h>
    #include <stdlib.h>
    volatile long long wide = 7;
    int (*volatile print)(int) = putchar;
    long steps(long n) { return n < 2 ? n : steps(n / (long)wide) * steps(n - 9); }
    int main(void) { exit(print(steps(wide * wide >> wide))); })",
                                                         "test.c")});
  for (const Level level : {Level::O0, Level::O3}) {
    const mir::Program program = build(module, builtin_target("atari"), {.level = level}).program;
    EXPECT_GE(std::ranges::count_if(program.functions,
                                    [](const auto& entry) { return entry.second.is_runtime; }),
              8);
    EXPECT_EQ(find_unproved_routine(program), std::nullopt);
  }
}

TEST(RuntimeProof, ADigestCoversCodeContractSymbolsAndCallees) {
  const std::string name = "__xcc_smul_8_8_16";
  const auto unproved_after = [&](std::string_view old_text, std::string_view new_text) {
    return find_unproved_routine(Routine(name).edit(old_text, new_text).program);
  };
  EXPECT_EQ(unproved_after("frequency 4", "frequency 5"), std::nullopt);
  EXPECT_EQ(unproved_after("sec", "clc"), name);
  EXPECT_EQ(unproved_after("ldx #4", "ldx #3"), "__xcc_umul_8_8_16");
  EXPECT_EQ(unproved_after("preserves(y)", "preserves(x, y)"), name);
  EXPECT_EQ(unproved_after("excess size 1", "excess size 2"), name);
  EXPECT_EQ(unproved_after("right) runtime", "right)"), name);
  const std::string by_table = "__xcc_mul_8_8_8_fast";
  EXPECT_EQ(find_unproved_routine(Routine(by_table).edit("[0, 0,", "[0, 1,").program), by_table);
}

// Faults that a run on samples could miss, or that lie outside the result.
TEST(RuntimeProof, RefusesEachKindOfFault) {
  struct Fault {
    std::string_view routine, old_text, new_text, reason;
  };
  constexpr std::string_view kPromise = "keeps its promise";
  constexpr Fault kFaults[] = {
      {"mul_8_8_8", "  rts", "  cmp #$A5\n  bne right\n  lda #0\nright:\n  rts", kPromise},
      {"mul_8_8_8", "  rts", "  tay\n  rts", kPromise},
      {"mul_8_8_8", "  clc", "  clc\n  inx", kPromise},
      {"mul_8_8_8", "  rts", "  sed\n  rts", kPromise},
      {"mul_8_8_8", "  rts", "  sei\n  rts", kPromise},
      {"mul_8_8_8", "  rts", "  txs\n  rts", kPromise},
      {"mul_8_8_8", "  rts", "  sta $D000\n  rts", kPromise},
      {"mul_8_8_8", "  rts", "  bit $D000\n  rts", "plain address"},
      {"mul_8_8_8", "  rts", "  pha\n  rts", "bytes on the stack"},
      {"mul_8_8_8", "  rts", "  plp\n  rts", "push and pull"},
      {"mul_8_8_8", "  rts", "  sta @__xcc_multiply8.term,x\n  rts", "inside its symbol"},
      {"mul_8_8_8", "  lda #0", "  jmp @__xcc_mul_8_8_8", "recursive"},
      {"mul_8_8_8", "  lda #0", "  and #1", kPromise},
      {"mul_8_8_8", "bne L1", "jmp L1", "lower rank"},  // the product is right for ever
      {"umul_8_8_16_fast", "[0, 0, 0, 1, 2,", "[0, 0, 0, 1, 3,", "quarter squares"},
      {"umul_8_8_16_fast", "low+256,x", "low+257,x", "inside its bounds"},
      {"umul_8_8_16_fast", "  sec\n", "", "the claim at"},
      {"umul_8_8_16_fast", "  tay\n", "  tay\n  sei\n", kPromise},
      {"shl_8", "bpl L0", "jmp L0", "no invariant"},
      {"udivrem_8_8", "lda #0", "lda #1", "at first"},
      {"sdivrem_8_8", "  jsr", "  dec @__xcc_divide8.right\n  jsr", "callee is defined"},
      {"sdivrem_8_8", "eor @__xcc_divide8.sign", "eor @__xcc_divide8.right", kPromise},
      {"mul_16_8_16", "right, a) ->", "right) ->", kPromise},
      {"exit", "  jmp", "  txa\n  jmp", kPromise},
      {"stack_overflow", "  txs\n", "", kPromise},
      {"stack_overflow", "#$8B", "#0", kPromise},
      {"call_indirect", "  jmp", "  iny\n  jmp", kPromise},
      {"putchar", "#$9B", "#$0D", kPromise},
      {"putchar", "#>", "#<", kPromise},
      {"putchar", "  jmp", "  inx\n  jmp", kPromise},
      {"putchar", "  jmp", "  sta $0343\n  jmp", kPromise},
      {"putchar", "$E456", "$E459", kPromise},
      {"getchar", "  sta", "  lsr\n  sta", kPromise},
      {"getchar", "  stx", "  sta", kPromise},
      {"getchar", "-> a, y", "-> a, x", kPromise},
  };
  for (const auto& [name, old_text, new_text, reason] : kFaults) {
    const std::string flaw =
        Routine(fmt::format("__xcc_{}", name)).edit(old_text, new_text).flaw().value_or("none");
    EXPECT_NE(flaw.find(reason), std::string::npos) << name << " with " << new_text << ": " << flaw;
  }
}

TEST(RuntimeProof, RefusesFalseInvariantsAndLemmas) {
  Routine routine("__xcc_mul_8_8_8");
  routine.edit("clc", "sec");
  verifier::RoutineHints hints = hints_for(routine.program, routine.id);
  for (const bool invariant : {false, true}) {
    hints.loops.front().claim = [&](const verifier::Scene& scene) {
      return verifier::Claim{scene.theory.context().bool_val(invariant), scene.now({})};
    };
    EXPECT_NE(verifier::find_flaw_in_routine(routine.program, routine.id, hints), std::nullopt);
  }

  using verifier::Operations;
  using verifier::Words;
  const verifier::Lemma false_lemmas[] = {
      [](const Operations& op, const Words& in) {
        return op.multiply_add(in[0], in[0], in[1]) == in[0];
      },
      // False only for a divisor of zero.
      [](const Operations& op, const Words& in) {
        return op.divides(in[0], in[0], in[0].ctx().bv_val(1, 16), in[0].ctx().bv_val(0, 16));
      },
      // True of integers, but not of words.
      [](const Operations&, const Words& in) { return z3::ule(in[0], in[0] + in[1]); },
  };
  verifier::Theory theory;
  const Words words{theory.context().bv_const("a", 16), theory.context().bv_const("b", 16)};
  for (const verifier::Lemma lemma : false_lemmas)
    EXPECT_THROW(theory.use(lemma, words), verifier::Failure);
}

TEST(RuntimeProof, SignedDivisionIsSpelledOutRightly) {
  verifier::Terms terms;
  verifier::Theory theory;
  const verifier::Term left = terms.variable(8, 0), right = terms.variable(8, 1);
  const auto express = [&](Primitive op) {
    return theory.express(terms, terms.apply(op, left, right));
  };
  const z3::expr a = theory.express(terms, left), b = theory.express(terms, right);
  const z3::expr p = z3::ite(a < 0, -a, a), d = z3::ite(b < 0, -b, b);
  EXPECT_TRUE(theory.is_valid(z3::implies(
      verifier::quotient(p, d) == z3::udiv(p, d) && verifier::remainder(p, d) == z3::urem(p, d),
      express(Primitive::sdiv) == a / b && express(Primitive::srem) == z3::srem(a, b))));
}

// The job for which Runtime picks the routine.
std::optional<Arithmetic> job_of(const std::string& name) {
  unsigned left = 0, right = 8, result = 0;
  char stem[8] = "";
  if (std::sscanf(name.c_str(), "__xcc_%7[a-z]_%u_%u_%u", stem, &left, &right, &result) < 2)
    return std::nullopt;
  static const std::map<std::string_view, ir::Op> operations{
      {"mul", ir::Op::mul},      {"umul", ir::Op::mul},     {"smul", ir::Op::mul},
      {"udivrem", ir::Op::udiv}, {"sdivrem", ir::Op::sdiv}, {"shl", ir::Op::shl},
      {"lshr", ir::Op::lshr},    {"ashr", ir::Op::ashr}};
  return Arithmetic{operations.at(stem),
                    left / 8,
                    right / 8,
                    std::max(left, result) / 8,
                    name.starts_with("__xcc_smul"),
                    name.ends_with("_fast")    ? Arithmetic::Form::fast
                    : name.ends_with("_small") ? Arithmetic::Form::small
                                               : Arithmetic::Form::usual};
}

// Changes one instruction: its operation, its operand or its place, or drops it.
void mutate(mir::Function& fn, std::mt19937& random) {
  for (const std::vector<mir::Inst> original = fn.code; fn.code == original;) {
    const size_t position = random() % (fn.code.size() - 1);
    mir::Inst &inst = fn.code[position], &other = fn.code[random() % fn.code.size()];
    const auto op = static_cast<Op>(random() % (static_cast<unsigned>(Op::tya) + 1));
    if (inst.kind != mir::Inst::Kind::instruction) continue;
    switch (random() % 8) {
      case 0:
        inst = {};
        break;
      case 1:
        if (position + 2 < fn.code.size()) std::swap(inst, fn.code[position + 1]);
        break;
      case 2:
        if (inst.mode == Mode::immediate) inst.operand.offset ^= 1 << random() % 8;
        break;
      case 3:
        if (inst.mode == other.mode) inst.operand = other.operand;
        break;
      default:
        if (mir::has_mode(op, inst.mode)) inst.op = op;
    }
  }
}

TEST(RuntimeProof, NoMutantKeepsItsDigest) {
  std::mt19937 random(6502);
  for (const std::string& name : routine_names()) {
    const Routine routine(name);
    for (unsigned i = 0; job_of(name) && i < 100; ++i) {
      Routine mutant = routine;
      mutate(mutant.fn(), random);
      EXPECT_EQ(find_unproved_routine(mutant.program), name) << mir::print(mutant.program);
    }
  }
}

// Each --gtest_repeat takes further mutants.
TEST(RuntimeProof, AMutantThatIsProvedStillWorks) {
  constexpr unsigned kMutantsEach = 2;
  static std::mt19937 random(6502);
  unsigned proved = 0, refused = 0;
  for (const std::string& name : routine_names()) {
    const auto job = job_of(name);
    for (unsigned i = 0; job && i < (job->form == Arithmetic::Form::fast ? 1 : kMutantsEach); ++i) {
      Routine mutant(name);
      const std::vector<SymbolId> functions = mutant.covered();
      mutate(mutant.program.functions.at(functions[random() % functions.size()]), random);
      if (mutant.flaw()) {
        ++refused;
        continue;
      }
      ++proved;
      Arithmetic remainder = *job;
      if (ir::is_division(job->op))
        remainder.op = job->op == ir::Op::udiv ? ir::Op::urem : ir::Op::srem;
      for (const Arithmetic& part : {*job, remainder})
        EXPECT_EQ(find_wrong_sample(mutant.program, part), std::nullopt)
            << mir::print(mutant.program);
    }
  }
  fmt::print("{} mutants refused, {} proved\n", refused, proved);
  EXPECT_GT(refused, proved);
}

}  // namespace
}  // namespace xcc
