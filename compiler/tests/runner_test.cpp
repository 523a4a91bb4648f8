// What the runner must not leave to a pass.
#include "compiler/pipeline/running/runner.h"

#include <gtest/gtest.h>

#include "compiler/frontend/frontend.h"
#include "compiler/link/linker.h"
#include "compiler/passes/editor.h"
#include "compiler/pipeline/build.h"
#include "compiler/pipeline/stages.h"
#include "semantics/image/formats.h"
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
  const MachinePass give_first = [](const mir::Function&, const mir::Program& program,
                                    const Options&) {
    return std::optional(Rewrite{program.functions.at(kFirst), {}});
  };
  mir::Program program = mir::parse(
      "mir 1\nfunc @f() -> a {\nlda #1\nrts\n}\nfunc @g() -> a {\nlda #2\nrts\n}\n", "test.mir");
  Runner runner({.validation = Validation::on});
  runner.run({"give-first", Level::O0, give_first, ""}, program);
  EXPECT_EQ(runner.report().verdict, Verdict::refuted);
}

// It holds the address of a private object, or a part of that.
template <Relocation::Part kPart, bool kIsFixed>
std::optional<Rewrite<ir::Function>> add_table(const ir::Function& /*fn*/, PassContext& context) {
  context.add_table({.name = "table",
                     .size = 2,
                     .relocations = {{0, kFirst, 0, kPart}},
                     .fixed_address = kIsFixed ? std::optional<uint16_t>(0x600) : std::nullopt});
  return std::nullopt;
}

// No proof of a function sees a table that it does not read.
TEST(Runner, RefusesATableThatChangesTheProgram) {
  const auto verdict_of = [](FunctionPass pass) {
    ir::Module module = ir::parse("ir 1\nglobal @g size 1\nfunc @f() {\nreturn\n}\n", "test.ir");
    Runner runner({.validation = Validation::on});
    runner.run({"add-table", Level::O1, pass, ""}, module);
    return runner.report().verdict;
  };
  using Part = Relocation::Part;
  EXPECT_EQ(verdict_of(add_table<Part::low, false>), Verdict::proved);
  EXPECT_EQ(verdict_of(add_table<Part::low, true>), Verdict::not_proved);
  EXPECT_EQ(verdict_of(add_table<Part::word, false>), Verdict::not_proved);
}

// Right, but a loop with no cut cannot be proved.
std::optional<Rewrite<ir::Function>> keep_without_witness(const ir::Function& fn,
                                                          PassContext& /*context*/) {
  Rewrite<ir::Function> same{fn, {}};
  same.function.never_inline = true;
  return same;
}

ir::Module endless_loop() {
  return ir::parse("ir 1\nfunc @f() {\njump l\nl:\njump l\n}\n", "test.ir");
}

TEST(Runner, RollsBackAnOptimisationThatIsNotProved) {
  ir::Module module = endless_loop();
  Runner runner({.validation = Validation::on});
  runner.run({"no-witness", Level::O1, keep_without_witness, ""}, module);
  EXPECT_EQ(runner.report().verdict, Verdict::proved);
  EXPECT_EQ(runner.report().rolled_back.size(), 1U);
  EXPECT_FALSE(module.functions.at(kFirst).never_inline);
}

// Its witness is missing if a block is long.
PassResult prove_only_short_blocks(const ir::Function& fn, PassContext& context) {
  Editor editor(fn, context);
  editor.fn().never_inline = true;
  editor.mark_changed();
  PassResult result = editor.finish();
  for (const ir::Block& block : fn.blocks) {
    if (block.insts.size() > 10) result->witness = {};
  }
  return result;
}

TEST(Runner, TriesARequiredStepAgainOnShortBlocks) {
  std::string text = "ir 1\nglobal @g size 1\nfunc @f() {\njump l\nl:\n";
  for (int i = 0; i < 40; ++i) text += "store volatile i8 1, @g\n";
  ir::Module module = ir::parse(text + "jump l\n}\n", "test.ir");
  Runner runner({.validation = Validation::on});
  runner.run({"short-only", Level::O0, prove_only_short_blocks, ""}, module);
  EXPECT_EQ(runner.report().verdict, Verdict::proved);
  EXPECT_EQ(runner.report().rolled_back.size(), 1U);
  EXPECT_TRUE(module.functions.begin()->second.never_inline);
}

TEST(Runner, FailsOnARequiredStepThatIsNotProved) {
  ir::Module module = endless_loop();
  Runner runner({.validation = Validation::on});
  runner.run({"no-witness", Level::O0, keep_without_witness, ""}, module);
  EXPECT_EQ(runner.report().verdict, Verdict::not_proved);
}

TEST(Runner, DoesNotConfirmAStepThatFailsInTheBackground) {
  ir::Module module = endless_loop();
  Runner runner({.validation = Validation::on, .proof_threads = 2});
  runner.run({"no-witness", Level::O1, keep_without_witness, ""}, module);
  EXPECT_FALSE(runner.confirm());
}

// Makes the result depend on a new local being apart from the first global. Later passes drop it.
template <uint32_t kSize>
std::optional<Rewrite<ir::Function>> compare_with_local(const ir::Function& fn,
                                                        PassContext& context) {
  Rewrite<ir::Function> rewrite{fn, {}};
  ir::Function& out = rewrite.function;
  const SymbolId local =
      out.locals.emplace_back(context.add_local({.name = "spare", .size = kSize}));
  const ir::ValueId same =
      out.append(ir::kEntry, {ir::Op::eq, ir::kI1, {out.address(local), out.address(kFirst)}});
  const ir::ValueId status = out.append(ir::kEntry, {ir::Op::zext, ir::kI8, {same}});
  out[ir::kEntry].terminator.value = status;
  return rewrite;
}

TEST(Runner, AsksForRoomForWhatAnyProofKeptApart) {
  const auto last_step = [](FunctionPass pass, unsigned threads) {
    ir::Module module = ir::parse(
        "ir 1\nglobal @g size 300 exposed\nentry @main\nfunc @main() -> i8 {\n"
        "store volatile @g, ptr 0xD000\nreturn 0\n}\n",
        "test.ir");
    const Target target = builtin_target("atari");
    Runner runner({.validation = Validation::on, .proof_threads = threads});
    runner.run({"compare", Level::O1, pass, ""}, module);
    EXPECT_TRUE(runner.confirm());
    const mir::Program program = compile(module, target, runner);
    const Image image = link(program, target, runner.options());
    runner.check_file(program, write_image(image), image, target);
    return runner.report().steps.back();
  };
  for (const unsigned threads : {0, 2}) {
    EXPECT_EQ(last_step(compare_with_local<30'000>, threads).verdict, Verdict::proved);
    EXPECT_TRUE(
        last_step(compare_with_local<50'000>, threads).reason.starts_with("a proof needs room"));
  }
}

// Were a device taken for an exposed object, each read would depend on all the writes before it.
TEST(Runner, ProvesALongRunOfWritesToDevices) {
  std::string text = "char buffer[64], *volatile lent = buffer; int main(void) {";
  for (unsigned i = 0; i < 200; ++i) {
    text += "*(volatile char*)" + std::to_string(0xD000 + i % 32) + " = buffer[" +
            std::to_string(i % 64) + "]; buffer[" + std::to_string(i * 7 % 64) + "] += 3;";
  }
  const Build built =
      build(link_modules({compile_c_text(text + "}", "test.c")}), builtin_target("atari"),
            {.level = Level::O0, .validation = Validation::on});
  EXPECT_EQ(built.report.verdict, Verdict::proved);
  EXPECT_TRUE(built.report.rolled_back.empty());
}

TEST(Runner, GivesTheSameBuildWithAnyNumberOfThreads) {
  const ir::Module module = link_modules({compile_c("fixtures/bench/pong.c")});
  const Target target = builtin_target("atari");
  const Build alone = build(module, target, {.validation = Validation::on});
  const Build threaded = build(module, target, {.validation = Validation::on, .proof_threads = 3});
  EXPECT_EQ(threaded.report.verdict, Verdict::proved);
  EXPECT_EQ(threaded.report.steps.size(), alone.report.steps.size());
  EXPECT_EQ(threaded.file, alone.file);
}

}  // namespace
}  // namespace xcc
