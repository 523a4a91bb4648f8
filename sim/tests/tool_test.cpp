// xcc-sim-6502 as scripts see it.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>

#include "semantics/image/image.h"
#include "semantics/support/files.h"

namespace xcc::sim {
namespace {

struct Result {
  int status = 0;
  std::string output, errors;
};

Result simulate(const std::string& options, const std::string& file) {
  const std::string stem = testing::TempDir() + "xcc-sim-tool-test";
  write_file(stem + ".xex", file);
  const char* tools = std::getenv("XCC_BIN");
  const int status =
      std::system(fmt::format("'{0}/xcc-sim-6502' {1} '{2}.xex' >'{2}.out' 2>'{2}.err'",
                              tools != nullptr ? tools : "build/bin", options, stem)
                      .c_str());
  return {WEXITSTATUS(status), read_file(stem + ".out"), read_file(stem + ".err")};
}

std::string program(const std::vector<uint8_t>& code) {
  return write_xex({{{0x2000, code}}, 0x2000});
}

TEST(SimulatorTool, GivesTheProgramsOutputAndStatus) {
  const Result result =
      simulate("--stats", program({0xA9, 'A', 0x8D, 0xF0, 0xD7, 0x6C, 0x0A, 0x00}));
  EXPECT_EQ(result.status, 'A');
  EXPECT_EQ(result.output, "A");
  EXPECT_EQ(result.errors, "cycles=0 total=11\n");
}

TEST(SimulatorTool, HasAStatusForEachFailure) {
  const std::string spin = program({0x4C, 0x00, 0x20});
  const Result limited = simulate("--stats --max-cycles 030", spin);
  EXPECT_EQ(limited.status, 124);
  EXPECT_TRUE(limited.errors.ends_with("\ncycles=0 total=30\n")) << limited.errors;
  EXPECT_EQ(simulate("", program({0x02})).status, 70);
  EXPECT_EQ(simulate("", program({0x00})).status, 70);
  EXPECT_EQ(simulate("", "not an image").status, 2);
  EXPECT_EQ(simulate("--max-cycles -1", spin).status, 2);
}

}  // namespace
}  // namespace xcc::sim
