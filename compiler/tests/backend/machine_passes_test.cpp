// Random machine code goes through the whole schedule. Every step must be proved, and the linked
// program must give the same output on the simulator.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "compiler/link/linker.h"
#include "compiler/machine/schedule.h"
#include "compiler/random/machine_program.h"
#include "semantics/mir/text.h"
#include "sim/machine/atari.h"
#include "verifier/verifier.h"

namespace xcc {
namespace {

std::pair<std::string, int> behaviour(const mir::Program& program, const Target& target) {
  const sim::Outcome outcome = sim::run_atari(link(program, target), {100'000});
  return {outcome.output + outcome.reason, outcome.status};
}

TEST(MachinePasses, KeepTheMeaningOfRandomCode) {
  const Target target = builtin_target("atari");
  verifier::Verifier checker;
  EXPECT_TRUE(rc::check([&] {
    const auto choices = *rc::gen::container<std::vector<uint16_t>>(
        rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint16_t>()));
    mir::Program program = mir::parse(mir::random_program_text(choices), "random.mir");
    const auto expected = behaviour(program, target);
    for (const Pass& pass : machine_passes()) {
      mir::Function& fn = program.functions.at(program.entry);
      const auto rewrite = std::get<MachinePass>(pass.run)(fn, program, {});
      if (!rewrite) continue;
      const verifier::Result result = checker.check(program, rewrite->function, rewrite->witness);
      if (result.verdict != verifier::Verdict::proved)
        RC_FAIL(fmt::format("{}: {}\n{}{}", pass.name, result.reason, print(program, fn),
                            print(program, rewrite->function)));
      fn = rewrite->function;
    }
    RC_ASSERT(behaviour(program, target) == expected);
  }));
}

}  // namespace
}  // namespace xcc
