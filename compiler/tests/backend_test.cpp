// Code from the back end runs on the simulator, and must do what the IR does in the interpreter.
#include "compiler/backend/backend.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "compiler/backend/schedule.h"
#include "compiler/link/linker.h"
#include "compiler/pipeline/runner.h"
#include "compiler/tests/random_ir.h"
#include "semantics/ir/check.h"
#include "semantics/ir/interpreter.h"
#include "sim/machine/atari.h"

namespace xcc {
namespace {

// With no word passes and no machine passes, which could hide a fault or be blamed for one.
sim::Outcome run_selected(ir::Module module, Level level) {
  const Options options{.level = level};
  const Target target = builtin_target("atari");
  Runner runner(options);
  for (const Pass& pass : byte_passes()) runner.run(pass, module);
  return sim::run_atari(link(select_program(module, target, options).program, target),
                        {.max_cycles = 100'000'000});
}

RC_GTEST_PROP(Backend, RandomProgramsRunAsInTheInterpreter, ()) {
  const ir::RandomProgram program(
      *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>()));
  RC_ASSERT(!ir::find_fault(program.module()));
  const ir::Execution expected = ir::interpret(program.module());
  RC_ASSERT(expected.end == ir::Execution::End::exited);
  for (const Level level : {Level::O0, Level::O2}) {
    const sim::Outcome outcome = run_selected(program.module(), level);
    RC_ASSERT(outcome.output == expected.output);
    RC_ASSERT(outcome.status == expected.status);
  }
}

}  // namespace
}  // namespace xcc
