// The image check accepts what xcc builds. `xcc-fuzz mutate` tests what it refuses.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <filesystem>
#include <set>

#include "compiler/frontend/frontend.h"
#include "compiler/pipeline/build.h"
#include "compiler/random/ir_program.h"
#include "compiler/tests/machine_text.h"
#include "verifier/image/image_check.h"

namespace xcc {
namespace {

// Empty if the file is proved.
std::string refusal(const Build& built, const Target& target) {
  return verifier::check_image(built.program, built.file, built.image, target).back().result.reason;
}

// With so little of page zero, most pointers are copied to be used.
Target cramped_atari() { return atari_with("last = 0x00FF", "last = 0x0085"); }

TEST(ImageCheck, ProvesTheBenchmarks) {
  const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator("fixtures/bench"),
                                              {});
  for (const std::filesystem::path& path : paths) {
    if (path.extension() != ".c") continue;
    SCOPED_TRACE(path);
    const ir::Module module = link_modules({compile_c(path)});
    for (const auto& [level, target] :
         {std::pair{Level::O0, cramped_atari()}, std::pair{Level::O3, builtin_target("atari")}}) {
      const Build built = build(module, target, {.level = level});
      ASSERT_EQ(refusal(built, target), "");
    }
  }
}

RC_GTEST_PROP(ImageCheck, ProvesRandomPrograms, (bool is_cramped, bool is_optimised)) {
  const ir::Module program =
      ir::random_program(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>()));
  const Target target = is_cramped ? cramped_atari() : builtin_target("atari");
  const Build built = build(program, target, {.level = is_optimised ? Level::O1 : Level::O0});
  RC_ASSERT(refusal(built, target) == "");
}

}  // namespace
}  // namespace xcc
