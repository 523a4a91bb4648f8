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

TEST(SimulatorTool, RaisesInterruptsAndScriptsPorts) {
  const std::string read = program({0xAD, 0x00, 0xD0, 0xAD, 0x00, 0xD0, 0x8D, 0x00, 0xE0, 0x60});
  EXPECT_EQ(simulate("--port 0xD000=1,2 --port 0xD001=3", read).status, 2);
  EXPECT_EQ(simulate("--nmi-at 2", read).errors, "xcc-sim-6502: NMI at $2003, with no handler\n");
  EXPECT_EQ(simulate("--stop-on-rom-write", read).status, 70);
}

TEST(SimulatorTool, ShowsWhatIsWrittenToDevices) {
  const std::string write = program({0xA9, 'A', 0x8D, 0x00, 0xD0, 0xEE, 0x01, 0xD0, 0x60});
  EXPECT_EQ(simulate("--console 0xD000", write).output, "A");
  EXPECT_EQ(simulate("--log-writes 0xD000..0xD001", write).errors,
            "cycle 6: $D000 = $41, by $2002\ncycle 11: $D001 = $A5, by $2005\n"
            "cycle 12: $D001 = $A6, by $2005\n");
  for (const char* wrong : {"--console 65536", "--log-writes 2..1", "--log-writes 1.."})
    EXPECT_EQ(simulate(wrong, write).status, 2) << wrong;
}

TEST(SimulatorTool, TakesDebuggerCommandsFromStandardInput) {
  const std::string script = testing::TempDir() + "xcc-sim-tool-test.commands";
  write_file(script, "\xEF\xBB\xBF# set A\r\nBREAK *0x2002\r\n\r\nrun\r\nset $a = $a + 1\r\nc");
  const Result result = simulate(fmt::format("--debug <'{}'", script), program({0xA9, 7, 0x60}));
  EXPECT_EQ(result.status, 8);
  EXPECT_EQ(result.output,
            "Breakpoint 1 at 0x2002.\n\nBreakpoint 1, 0x2002 in ?? ()\n=> 0x2002:\trts\n"
            "[The program exited with status 8]\n");
}

}  // namespace
}  // namespace xcc::sim
