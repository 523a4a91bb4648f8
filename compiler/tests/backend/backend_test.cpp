// Code from the back end runs on the simulator, and must do what the IR does in the interpreter.
#include "compiler/backend/backend.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "compiler/backend/bytes/passes.h"
#include "compiler/backend/schedule.h"
#include "compiler/frontend/frontend.h"
#include "compiler/link/linker.h"
#include "compiler/pipeline/build.h"
#include "compiler/pipeline/running/runner.h"
#include "compiler/random/ir_program.h"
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
  const ir::Module program =
      ir::random_program(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>()));
  RC_ASSERT(!ir::find_fault(program));
  const ir::Execution expected = ir::interpret(program);
  RC_ASSERT(expected.end == ir::Execution::End::exited);
  for (const Level level : {Level::O0, Level::O2}) {
    const sim::Outcome outcome = run_selected(program, level);
    RC_ASSERT(outcome.output == expected.output);
    RC_ASSERT(outcome.status == expected.status);
  }
}

// What a validated build falls back on.
RC_GTEST_PROP(Backend, PlainCodeOnShortBlocksIsProved, ()) {
  ir::Module module =
      ir::random_program(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>()));
  Runner runner({.level = Level::O1, .validation = Validation::on});
  for (const Pass& pass :
       {backend::kCutBlocksFinely, backend::kSplitBytes, backend::kCutBlocksFinely})
    runner.run(pass, module);
  runner.select(module, builtin_target("atari"));
  RC_ASSERT(!runner.has_failed());
  RC_ASSERT(runner.report().rolled_back.empty());
}

Image image_of(const std::string& text, Level level) {
  std::vector<ir::Module> units;
  units.push_back(compile_c_text(text, "test.c"));
  return build(link_modules(std::move(units)), builtin_target("atari"), {.level = level}).image;
}

struct Example {
  const char *name, *text;
  uint8_t status;
};

// Inputs are volatile, so that the work is left to the machine.
const Example kExamples[] = {
    {"NarrowComparisonOfUnsignedBytes", R"(
      volatile unsigned char big = 200, small = 100; volatile signed char minus = -56;
      int main(void) { return (big > small) + 2 * (minus < small) + 4 * (minus < big); })",
     7},
    {"SignedComparisonThatOverflows", R"(
      volatile int low = -30000, high = 30000;
      int main(void) { return (low < high) + 2 * (high <= low) + 4 * (high > -30000); })",
     5},
    {"CarryIsNotStaleAfterAnotherSum", R"(
      volatile unsigned char a = 5, b = 9, c = 250; unsigned char sum;
      int main(void) { unsigned char x = a, y = b; int less = x < y; sum = c + y;
                       return less ? sum : 100; })",
     3},
    {"IndexIsNotStaleAcrossAConditional", R"(
      unsigned char row[4] = {1, 2, 4, 8}; unsigned char *volatile p = row; volatile char which = 1;
      int main(void) { unsigned char *q = p; return q[1] + (which ? q[3] : q[2]) + q[1]; })",
     12},
    {"BaseBelowItsArray", R"(
      unsigned char row[4] = {1, 2, 4, 8}; volatile unsigned char i = 200;
      int main(void) { return row[i - 198]; })",
     4},
    {"WordStepsCrossAPage", R"(
      unsigned up = 0x1FF, down = 0x200; volatile char twice = 2;
      int main(void) { for (char i = twice; i; i--) { up++; down--; } return up - down; })",
     3},
    {"VariablesSwapInALoop", R"(
      volatile char trips = 5;
      int main(void) { char a = 1, b = 2, c = 3;
        for (char i = trips; i; i--) { char t = a; a = b; b = c; c = t; }
        return a * 16 + b * 4 + c; })",
     54},
    {"CopyOfSeveralPages", R"(
      unsigned char from[700], to[701]; volatile unsigned count = 513;
      int main(void) { unsigned char *p = to, *q = from; unsigned n = count;
        for (unsigned i = 0; i < 700; i++) from[i] = i % 251 + 1;
        while (n--) *p++ = *q++;
        return to[512] + to[513] + (p - to == 513); })",
     12},
    {"RecursionKeepsLiveValues", R"(
      volatile int depth = 90;
      long sum(int n) { return n ? sum(n - 1) + n : 0; }
      int main(void) { return sum(depth) == 4095; })",
     1},
    {"RecursionKeepsLocalsApart", R"(
      int walk(int n, int *above) { int own[2] = {n, *above};
        if (n) walk(n - 1, own);
        return *above += own[0]; }
      int main(void) { int total = 0; walk(4, &total); return total; })",
     10},
    {"RecursionThroughAPointer", R"(
      int (*volatile again)(int, long);
      int count(int n, long k) { return n ? again(n - 1, k + 1) + n : (int)k; }
      int main(void) { again = count; return count(5, 20); })",
     40},
    {"HardwareStackOverflowTraps", R"(
      volatile int depth = 500, sink;
      void dive(int n) { if (n) dive(n - 1); sink = n; }
      int main(void) { dive(depth); return 0; })",
     139},
    {"SoftwareStackOverflowTraps", R"(
      volatile int depth = 20;
      void dive(int n, char *above) { char own[1000]; own[n] = *above; if (n) dive(n - 1, own + n);
                                      *above = own[n]; }
      int main(void) { char top = 0; dive(depth, &top); return top; })",
     139},
};

class BackendExample : public testing::TestWithParam<Example> {};

TEST_P(BackendExample, ExitsWithItsStatusAtEveryLevel) {
  for (const Level level : kLevels) {
    const sim::Outcome outcome =
        sim::run_atari(image_of(GetParam().text, level), {.max_cycles = 10'000'000});
    EXPECT_EQ(outcome.end, sim::Outcome::End::exited) << outcome.reason;
    EXPECT_EQ(outcome.status, GetParam().status) << name_of(level);
  }
}

INSTANTIATE_TEST_SUITE_P(, BackendExample, testing::ValuesIn(kExamples),
                         [](const auto& example) { return example.param.name; });

// Every bus cycle in the pages of the devices, dummy ones too.
struct DeviceWatcher : sim::Observer {
  void after_cycle(sim::Access access) {
    if (access.address >= 0xD000 && access.address < 0xD700)
      seen.emplace_back(access.address, access.is_write);
  }
  std::vector<std::pair<uint16_t, bool>> seen;
};

TEST(Backend, TouchesADeviceOnceForEachVolatileByte) {
  const std::string text = R"(
    volatile unsigned char *volatile device = (volatile unsigned char *)0xD0F0;
    volatile unsigned char index = 0x20;
    int main(void) {
      volatile unsigned char *p = device;
      *p = 1;
      p[index] = 2;
      p[0x21];
      ((volatile unsigned char *)0xD2F0)[index] = 3;
      ++*(volatile unsigned char *)0xD01A;
      *(volatile unsigned *)0xD200 <<= 1;
      return 0;
    })";
  const std::vector<std::pair<uint16_t, bool>> expected{
      {0xD0F0, true}, {0xD110, true},  {0xD111, false}, {0xD310, true}, {0xD01A, false},
      {0xD01A, true}, {0xD200, false}, {0xD201, false}, {0xD200, true}, {0xD201, true}};
  for (const Level level : kLevels) {
    const Image image = image_of(text, level);
    DeviceWatcher watcher;
    sim::Atari(image, {.max_cycles = 100'000}).run(watcher);
    EXPECT_EQ(watcher.seen, expected) << name_of(level);
  }
}

}  // namespace
}  // namespace xcc
