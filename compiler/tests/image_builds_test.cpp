// The image check accepts what xcc builds, and refuses it once a byte is changed.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <filesystem>
#include <random>
#include <set>

#include "compiler/frontend/frontend.h"
#include "compiler/pipeline/build.h"
#include "compiler/tests/machine_text.h"
#include "compiler/tests/random_ir.h"
#include "sim/machine/atari.h"
#include "sim/machine/xex.h"
#include "verifier/image/image_check.h"

namespace xcc {
namespace {

// Empty if the file is proved.
std::string refusal(const Build& built, const std::string& file, const Target& target) {
  return verifier::check_image(built.program, file, built.image, target).back().result.reason;
}

// With so little of page zero, most pointers are copied to be used.
Target cramped_atari() { return atari_with("last = 0x00FF", "last = 0x0085"); }

sim::Outcome run(const std::string& file) {
  return sim::run_atari(sim::read_xex(file, "mutant"), {.max_cycles = 200'000'000});
}

// Startup has harmless changes, such as to clear a byte more. A change anywhere else has none.
void expect_mutants_refused(const Build& built, const Target& target, std::mt19937& random) {
  constexpr int kMutants = 12;
  const Placement& startup =
      *std::ranges::find(built.image.placements, "__xcc_start", &Placement::name);
  size_t first = 2;
  for (const Segment& segment : built.image.segments) {
    const bool is_before = segment.address + segment.bytes.size() <= startup.address;
    first += 4 + (is_before ? segment.bytes.size() : startup.address - segment.address);
    if (!is_before) break;
  }
  for (int i = 0; i < kMutants; ++i) {
    std::string file = built.file;
    const size_t position = i == 0 ? first + random() % startup.size : random() % file.size();
    file[position] =
        static_cast<char>(file[position] ^ (i % 2 == 0 ? 1 + random() % 255 : 1 << random() % 8));
    if (!refusal(built, file, target).empty()) continue;
    ASSERT_LT(position - first, startup.size) << "a change of byte " << position << " was proved";
    const sim::Outcome expected = run(built.file), outcome = run(file);
    EXPECT_EQ(std::tie(outcome.end, outcome.status, outcome.output),
              std::tie(expected.end, expected.status, expected.output));
  }
}

TEST(ImageCheck, ProvesTheBenchmarksAndNoMutantOfThem) {
  const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator("fixtures/bench"),
                                              {});
  std::mt19937 random(6502);
  for (const std::filesystem::path& path : paths) {
    if (path.extension() != ".c") continue;
    SCOPED_TRACE(path);
    const ir::Module module = link_modules({compile_c(path)});
    for (const auto& [level, target] :
         {std::pair{Level::O0, cramped_atari()}, std::pair{Level::O3, builtin_target("atari")}}) {
      const Build built = build(module, target, {.level = level});
      ASSERT_EQ(refusal(built, built.file, target), "");
      expect_mutants_refused(built, target, random);
    }
  }
}

RC_GTEST_PROP(ImageCheck, ProvesRandomPrograms, (bool is_cramped, bool is_optimised)) {
  const ir::RandomProgram program(
      *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>()));
  const Target target = is_cramped ? cramped_atari() : builtin_target("atari");
  const Build built =
      build(program.module(), target, {.level = is_optimised ? Level::O1 : Level::O0});
  RC_ASSERT(refusal(built, built.file, target) == "");
}

}  // namespace
}  // namespace xcc
