// `xcc-fuzz suite`, on folders of small programs.
#include "fuzz/suite/suite.h"

#include <gtest/gtest.h>

#include <sstream>

#include "semantics/support/files.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {
namespace {

class SuiteTest : public testing::Test {
 protected:
  void add(const std::string& name, const std::string& text) {
    write_file(folder_.path_of(name), text);
  }

  std::string run(ExitStatus status) {
    std::ostringstream out;
    EXPECT_EQ(run_suite({.folder = folder_.path_of(""),
                         .levels = {Level::O0, Level::O3},
                         .validate = true,
                         .jobs = 2,
                         .max_cycles = 50'000},
                        out),
              status);
    return out.str();
  }

 private:
  Workspace folder_;
};

TEST_F(SuiteTest, NamesEachKindOfFailureAndGoesOn) {
  add("a.c", "int main(void) { return 3; }");
  add("b.c", "int main(void) { puts(\"1\\n2\"); }");
  add("b.c.expected", "1\n3\n");
  add("c.c", "int main(void) { for (;;); }");
  add("d.c", "int main(void) { return absent; }");
  add("e.c", "volatile char x[60000]; int main(void) { return x[0]; }");
  add("f.c", "int main(void) { puts(\"1\"); }");
  add("f.expected", "1\r\n");
  const std::string output = run(kBadInput);
  for (const char* line : {"a.c -O0: wrong: exit status 3\n",
                           "b.c -O3: wrong: the output differs from line 2 of b.c.expected\n",
                           "error: 'absent' is undeclared\n",
                           "-O3: 1 passed, 1 refused, 1 too large, 2 wrong, 1 too slow\n"}) {
    EXPECT_NE(output.find(line), std::string::npos) << line << output;
  }
}

TEST_F(SuiteTest, SkipsOnlyWhatTheListGivesAReasonFor) {
  add("a.c", "faulty");
  add("b.c", "int main(void) {}");
  add("skip.txt", "\xEF\xBB\xBF# why\r\n\r\na.c is not C\r\nb -O3 takes long\r\n");
  EXPECT_EQ(run(kSuccess),
            "a.c -O0: skipped: is not C\na.c -O3: skipped: is not C\nb.c -O3: skipped: takes long\n"
            "-O0: 1 passed, 1 skipped\n-O3: 2 skipped\n");
  add("skip.txt", "a.c -O0\n");
  EXPECT_THROW(run(kBadInput), InputError);
}

}  // namespace
}  // namespace xcc::fuzz
