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

constexpr int kMutants = 12;

// A few changes are harmless, such as to clear a byte more, and so may be proved.
int count_harmless_mutants(const Build& built, const Target& target, std::mt19937& random) {
  int harmless = 0;
  for (int i = 0; i < kMutants; ++i) {
    std::string file = built.file;
    const size_t position = random() % file.size();
    const unsigned change = i % 2 == 0 ? 1 + random() % 255 : 1 << random() % 8;
    file[position] = static_cast<char>(file[position] ^ change);
    if (!refusal(built, file, target).empty()) continue;
    ++harmless;
    const sim::Outcome expected = run(built.file), outcome = run(file);
    EXPECT_EQ(std::tie(outcome.end, outcome.status, outcome.output),
              std::tie(expected.end, expected.status, expected.output))
        << "byte " << position;
  }
  return harmless;
}

TEST(ImageCheck, ProvesTheBenchmarksAndRefusesTheirMutants) {
  const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator("fixtures/bench"),
                                              {});
  std::mt19937 random(6502);
  int mutants = 0, harmless = 0;
  for (const std::filesystem::path& path : paths) {
    if (path.extension() != ".c") continue;
    SCOPED_TRACE(path);
    const ir::Module module = link_modules({compile_c(path)});
    for (const auto& [level, target] :
         {std::pair{Level::O0, cramped_atari()}, std::pair{Level::O3, builtin_target("atari")}}) {
      const Build built = build(module, target, {.level = level});
      ASSERT_EQ(refusal(built, built.file, target), "");
      mutants += kMutants;
      harmless += count_harmless_mutants(built, target, random);
    }
  }
  EXPECT_LT(100 * harmless, mutants);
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
