#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "compiler/passes/schedule.h"
#include "compiler/pipeline/running/runner.h"
#include "compiler/random/ir_program.h"
#include "semantics/ir/check.h"
#include "semantics/ir/interpreter.h"

namespace xcc {
namespace {

TEST(WordPasses, KeepRandomProgramsWellFormedAndTheirOutput) {
  EXPECT_TRUE(rc::check([] {
    const auto seed = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>());
    ir::Module module = ir::random_program(seed);
    const ir::Execution expected = ir::interpret(module);
    Runner runner({});
    for (const Pass& pass : word_passes()) {
      runner.run(pass, module);
      RC_ASSERT(ir::find_fault(module).value_or("").empty());
    }
    const ir::Execution actual = ir::interpret(module);
    RC_ASSERT(actual.end == ir::Execution::End::exited);
    RC_ASSERT(actual.output == expected.output && actual.status == expected.status);
  }));
}

}  // namespace
}  // namespace xcc
