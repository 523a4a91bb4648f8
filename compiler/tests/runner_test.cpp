// What the runner must not leave to a pass.
#include "compiler/pipeline/runner.h"

#include <gtest/gtest.h>

#include "semantics/ir/text.h"
#include "semantics/mir/text.h"

namespace xcc {
namespace {

constexpr SymbolId kFirst{0};

static_assert(std::is_const_v<std::remove_reference_t<decltype(PassContext::module)>>,
              "no check sees what a pass does to the module");

TEST(Runner, ProvesAResultAgainstTheFunctionThatItReplaces) {
  const FunctionPass give_first = [](const ir::Function&, PassContext& context) {
    return std::optional(Rewrite{context.module.functions.at(kFirst), {}});
  };
  ir::Module module = ir::parse(
      "ir 1\nfunc @f() -> i8 {\nreturn 1\n}\nfunc @g() -> i8 {\nreturn 2\n}\n", "test.ir");
  Runner runner({.validation = Validation::on});
  runner.run({"give-first", Level::O0, give_first, ""}, module);
  EXPECT_EQ(runner.report().verdict, Verdict::refuted);
}

TEST(Runner, ProvesMachineCodeAgainstTheFunctionThatItReplaces) {
  const MachinePass give_first = [](const mir::Function&, const mir::Program& program) {
    return std::optional(Rewrite{program.functions.at(kFirst), {}});
  };
  mir::Program program = mir::parse(
      "mir 1\nfunc @f() -> a {\nlda #1\nrts\n}\nfunc @g() -> a {\nlda #2\nrts\n}\n", "test.mir");
  Runner runner({.validation = Validation::on});
  runner.run({"give-first", Level::O0, give_first, ""}, program);
  EXPECT_EQ(runner.report().verdict, Verdict::refuted);
}

}  // namespace
}  // namespace xcc
