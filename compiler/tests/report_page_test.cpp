#include "compiler/pipeline/report/report_page.h"

#include "compiler/tests/contains.h"

namespace xcc {
namespace {

TEST(ReportPage, NamesAndPathsStayText) {
  const std::string name = "<img src=\"x\">&";
  const Step step{name, name, Verdict::not_proved, name};
  for (const Verdict verdict : {Verdict::proved, Verdict::not_proved}) {
    const std::string page =
        write_report_page({verdict, {step}, {step}, {name}, {name}, name, {{name, name}}});
    EXPECT_EQ(page.find("<img"), std::string::npos);
    EXPECT_CONTAINS(page, "&#60;img src=&#34;x&#34;&#62;&#38;");
  }
}

TEST(ReportPage, CountsStepsByFunctionAndByPass) {
  Report report{.steps = std::vector<Step>(3000, {"simplify", "main"})};
  report.steps.push_back({"encoding"});
  const std::string page = write_report_page(report);
  EXPECT_CONTAINS(page, "This build is proved");
  EXPECT_CONTAINS(page, "<summary><code>main</code> <span class=\"good\">3000 proved");
  EXPECT_CONTAINS(page, "<summary><code>simplify</code> <span class=\"good\">3000 proved");
  EXPECT_CONTAINS(page, "<li>the whole program <span class=\"good\">1 proved");
  EXPECT_LT(page.size(), 5000);
}

TEST(ReportPage, SaysWhatFailedAndWhatWasRolledBack) {
  const std::string page =
      write_report_page({.verdict = Verdict::refuted,
                         .steps = {{"sink", "f", Verdict::refuted, "memory differs"}},
                         .rolled_back = {{"simplify", "g", Verdict::not_proved, "out of budget"}}});
  EXPECT_CONTAINS(page, "This build is refuted");
  EXPECT_CONTAINS(page, "<td><code>sink</code></td><td>refuted: memory differs");
  EXPECT_CONTAINS(page, "<td><code>simplify</code></td><td>not proved: out of budget");
}

}  // namespace
}  // namespace xcc
