// Each file in fixtures/check/VERDICT is compared with itself under -DAFTER or, if it is IR, with
// NAME.after. Every external function must get that verdict. "// says: TEXT" expects a message.
#include <filesystem>
#include <sstream>

#include "compiler/equivalence/compare.h"
#include "compiler/equivalence/proving/linear.h"
#include "compiler/frontend/frontend.h"
#include "compiler/tests/contains.h"
#include "semantics/ir/text.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc::equivalence {
namespace {

namespace fs = std::filesystem;
using verifier::Verdict;

Versions versions_of(const fs::path& path) {
  if (path.extension() == ".c")
    return {{path, path}, {compile_c(path), compile_c(path, {.macros = {{"AFTER"}}})}};
  const std::string after = fs::path(path).replace_extension(".after");
  return {{path, after}, {ir::parse(read_file(path), path), ir::parse(read_file(after), after)}};
}

Versions versions_of(std::string_view before, std::string_view after) {
  return {{"a.c", "b.c"}, {compile_c_text(before, "a.c"), compile_c_text(after, "b.c")}};
}

void expect_messages(const fs::path& path, const std::string& messages) {
  constexpr std::string_view kSays = "// says: ";
  std::istringstream text(read_file(path));
  for (std::string line; std::getline(text, line);) {
    if (!line.starts_with(kSays)) continue;
    EXPECT_CONTAINS(messages, line.substr(kSays.size()));
  }
}

void check_folder(Verdict verdict) {
  size_t files = 0;
  for (const auto& entry : fs::directory_iterator(fs::path("fixtures/check") / name_of(verdict))) {
    const fs::path& path = entry.path();
    if (path.extension() == ".after") continue;
    SCOPED_TRACE(path);
    ++files;
    const Versions versions = versions_of(path);
    const Comparison result = compare(versions);
    EXPECT_EQ(result.verdict, verdict) << result.messages;
    expect_messages(path, result.messages);
    const std::string opening = verdict == Verdict::refuted ? "refuted: '" : "not proved: '";
    for (const auto& [id, body] : versions.modules[0].functions) {
      const Symbol& symbol = versions.modules[0].symbols[id];
      if (verdict == Verdict::proved || !symbol.is_external) continue;
      EXPECT_CONTAINS(result.messages, opening + symbol.name + "'");
    }
  }
  EXPECT_GT(files, 0);
}

TEST(Equivalence, ProvesWhatIsTheSame) { check_folder(Verdict::proved); }
TEST(Equivalence, RefutesWhatDiffers) { check_folder(Verdict::refuted); }
TEST(Equivalence, DoesNotProveWhatDiffersOutOfReach) { check_folder(Verdict::not_proved); }

TEST(Equivalence, AReplayShowsTheSameRunUntilTheFaultIsMended) {
  const char *right = "long g; int f(int x) { return 0; }",
             *wrong = "long g; int f(int x) { return x * 3 == 999 && g * 5 == 500005; }";
  const Comparison found = compare(versions_of(right, wrong));
  const Comparison again = replay(versions_of(right, wrong), found.replay, "r.json");
  EXPECT_EQ(again.verdict, Verdict::refuted);
  EXPECT_EQ(again.messages, found.messages);
  EXPECT_CONTAINS(again.messages, "before: a.c:1: returns 0\n  after:  b.c:1: returns 1");
  EXPECT_EQ(replay(versions_of(right, right), found.replay, "r.json").verdict, Verdict::not_proved);
  for (const char* broken : {"", "[]", R"({"version": 2})", R"({"version": 1, "function": 3})"})
    EXPECT_THROW(replay(versions_of(right, wrong), broken, "r.json"), InputError) << broken;
}

TEST(Equivalence, ALongFunctionIsFollowedToItsEnd) {
  std::string before = "volatile char in; char a[200]; char f(char y) {", after = before;
  for (int i = 0; i < 200; ++i) {
    const std::string element = "a[" + std::to_string(i) + "];";
    before += "if (in + in > y) y += " + element;
    after += "if (in + in <= y) {} else y += " + element;
  }
  EXPECT_EQ(compare(versions_of(before + "return y; }", after + "return y; }")).verdict,
            Verdict::proved);
  EXPECT_EQ(compare(versions_of(before + "return y; }", after + "return ~y; }")).verdict,
            Verdict::refuted);
}

TEST(Equivalence, ACallerOfWhatDiffersIsNotSearchedForLong) {
  const std::string caller = "int g(long x) { return x * 7 == 864199 ? f(1) : 0; }";
  const Comparison result = compare(
      versions_of("int f(int x) { return x; }" + caller, "int f(int x) { return -x; }" + caller));
  EXPECT_EQ(result.verdict, Verdict::refuted);
  EXPECT_CONTAINS(result.messages, "not proved: 'g': it uses 'f', which differs");
}

TEST(Equivalence, OtherInitialDataIsADifference) {
  const Comparison result =
      compare(versions_of("int g = 1; void f(void) {}", "int g = 2; void f(void) {}"));
  EXPECT_EQ(result.verdict, Verdict::refuted);
  EXPECT_CONTAINS(result.messages, "'g' starts with other contents");
}

TEST(Equivalence, SaysWhyFilesCannotBeCompared) {
  const std::array<const char*, 3> cases[] = {
      {"void f(void) {}", "void g(void) {}", "'f' is an external definition of 'a.c' alone"},
      {"void f(int x) {}", "void f(long x) {}", "'f' has other parameters"},
      {"int g;", "long g;", "'g' has 2 bytes in one and 4 in the other"},
      {"int g;", "const int g;", "'g' is const in only one"},
      {"int g;", "int g;", "no external function"},
  };
  for (const auto& [before, after, message] : cases) {
    try {
      compare(versions_of(before, after));
      ADD_FAILURE() << message;
    } catch (const InputError& error) {
      EXPECT_CONTAINS(error.what(), message);
    }
  }
}

TEST(Equivalence, SolvesSumsThatWrap) {
  const std::vector<Column> columns{{1, 1, 1}, {0, 2, 200}};
  EXPECT_EQ(solve_linear(columns, {5, 255, 173}, 8), (Column{5, 253}));
  EXPECT_FALSE(solve_linear(columns, {0, 1, 100}, 8));
}

}  // namespace
}  // namespace xcc::equivalence
