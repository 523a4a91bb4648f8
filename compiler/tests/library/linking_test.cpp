// What of the library a program pays for.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "compiler/frontend/frontend.h"
#include "compiler/frontend/linking/library.h"
#include "compiler/pipeline/build.h"
#include "compiler/support/embedded.h"
#include "sim/machine/atari.h"

namespace xcc {
namespace {

ir::Module program_of(std::string_view body, std::string_view before = "") {
  const std::string text = fmt::format(
      "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
      "volatile int number = -123; char *volatile format = \"%d\"; char text[9]; {} int main(void) "
      "{{ {} }}",
      before, body);
  return link_modules({compile_c_text(text, "test.c")});
}

Build built(std::string_view body, std::string_view before = "") {
  return build(program_of(body, before), builtin_target("atari"), {});
}

bool links(std::string_view body, std::string_view name) {
  const ir::Module program = program_of(body);
  return std::ranges::count(program.symbols, name, &Symbol::name) != 0;
}

TEST(Library, TheIndexHasExactlyTheExternalDefinitions) {
  std::map<std::string, std::string_view> defined;
  for (const auto& [path, text] : embedded_files()) {
    if (!path.starts_with("runtime/libc/")) continue;
    const ir::Module unit = compile_c_text(text, std::string(path));
    for (const Symbol& symbol : unit.symbols) {
      if (!symbol.is_defined || !symbol.is_external) continue;
      EXPECT_TRUE(defined.emplace(symbol.name, path).second) << symbol.name;
    }
  }
  EXPECT_EQ(c::index_library(), defined);
}

TEST(Library, SimplePrintfsAreSmall) {
  const Build plain = built(R"(printf("hello\n");)"), decimal = built(R"(printf("%d\n", number);)");
  EXPECT_EQ(sim::run_atari(plain.image).output, "hello\n");
  EXPECT_LT(plain.file.size(), 200);
  EXPECT_EQ(sim::run_atari(decimal.image).output, "-123\n");
  EXPECT_LT(decimal.file.size(), 600);
}

// The library is compiled anew for each of these.
TEST(Library, EachPartOfAFormatWorksAlone) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {R"("%%")", "%"},
      {R"("%c", 'a')", "a"},
      {R"("%s", "ab")", "ab"},
      {R"("%3c", 'a')", "  a"},
      {R"("%ls", L"ab")", "ab"},
      {R"("%.1s", "ab")", "a"},
      {R"("%-3s|", "a")", "a  |"},
      {R"("%*i|", -3, 1)", "1  |"},
      {R"("%03u", 0)", "000"},
      {R"("%0d", 5)", "5"},
      {R"("%.0d|", 0)", "|"},
      {R"("%.*d", 2, 1)", "01"},
      {R"("%+d", 1)", "+1"},
      {R"("% d", 1)", " 1"},
      {R"("%#o", 8)", "010"},
      {R"("%#X", 10)", "0XA"},
      {R"("%p", (void *)16)", "0x10"},
      {R"("%#b %d", 5, 7)", "0b101 7"},
      {R"("%hhd", 255)", "-1"},
      {R"("%zu", 1)", "1"},
      {R"("%lx", -1L)", "ffffffff"},
      {R"("%jd", -1LL)", "-1"},
      {R"("%f", 0.25)", "0.250000"},
      {R"("%E", 0.25)", "2.500000E-01"},
      {R"("%Lg", 1e6L)", "1e+06"},
      {R"("%a", 3.0)", "0x1.8p+1"},
  };
  for (const auto& [arguments, output] : cases) {
    EXPECT_EQ(sim::run_atari(built(fmt::format("printf({});", arguments)).image).output, output);
  }
}

TEST(Library, FloatsAreLinkedOnlyIfAFormatCanNeedThem) {
  EXPECT_FALSE(links(R"(printf("%lld %%f e", 1LL);)", "__print_float"));
  EXPECT_FALSE(links(R"(printf(format, number);)", "__print_float"));
  EXPECT_FALSE(links(R"(sscanf(text, "%s", text);)", "__input_float"));
  EXPECT_TRUE(links(R"(printf(format, 1LL);)", "__print_float"));
  EXPECT_TRUE(links(R"(snprintf(text, 9, "%-8.2f", 1LL);)", "__print_float"));
  EXPECT_TRUE(
      links(R"(static int (*call)(const char *, ...) = printf; call("");)", "__print_float"));
  EXPECT_TRUE(links(R"(sscanf(text, format, text);)", "__input_float"));
}

TEST(Library, StringsNeedNoConsole) {
  EXPECT_FALSE(links(R"(sprintf(text, "%d", 1);)", "__xcc_putchar"));
  EXPECT_FALSE(links(R"(sscanf(text, "%s", text);)", "__xcc_getchar"));
}

TEST(Library, OneNameOfAUnitCanBeReplaced) {
  const Build program =
      built(R"(strcat(text, "ab"); return text[3];)", "size_t strlen(const char *s) { return 2; }");
  EXPECT_EQ(sim::run_atari(program.image).status, 'b');
}

TEST(Library, AWeakDefinitionGivesWay) {
  const auto unit = [](std::string_view mark, int n) {
    return compile_c_text(
        fmt::format("{0} const int v = {1}; {0} int f(void) {{ volatile int x = {1}; return x; }}",
                    mark, n),
        "unit.c");
  };
  const auto status = [](ir::Module first, ir::Module second) {
    const ir::Module main = compile_c_text(
        "extern const int v; int f(void); int main(void) { return v * 10 + f(); }", "main.c");
    const ir::Module program = link_modules({std::move(first), main, std::move(second)});
    const Build built = build(program, builtin_target("atari"), {.validation = Validation::on});
    EXPECT_EQ(built.report.verdict, Verdict::proved);
    return sim::run_atari(built.image).status;
  };
  constexpr std::string_view kWeak = "__attribute__((weak))";
  EXPECT_EQ(status(unit(kWeak, 1), unit("", 2)), 22);
  EXPECT_EQ(status(unit("", 1), unit(kWeak, 2)), 11);
  EXPECT_EQ(status(unit(kWeak, 1), unit(kWeak, 2)), 11);
}

TEST(Library, AnInlineFunctionHasOneAddress) {
  const std::string header = "inline int f(void) { return 1; }";
  const ir::Module program = link_modules(
      {compile_c_text(header + "extern int (*p)(void); int main(void) { return p == f; }", "a.c"),
       compile_c_text(header + "extern int f(void); int (*p)(void) = f;", "b.c")});
  EXPECT_EQ(sim::run_atari(build(program, builtin_target("atari"), {}).image).status, 1);
}

TEST(Library, ExitRunsDestructorsOnce) {
  const Build program =
      built("exit(1);", "[[gnu::destructor]] void f(void) { putchar('f'); exit(2); }");
  const sim::Outcome outcome = sim::run_atari(program.image);
  EXPECT_EQ(outcome.output, "f");
  EXPECT_EQ(outcome.status, 2);
}

// The count's low byte carries on the way.
TEST(Library, TheClockCountsFrames) {
  const Build program = built("clock_t t = clock(); while (clock() - t < 2 * CLOCKS_PER_SEC) {}",
                              "\n#include <time.h>\n");
  EXPECT_NEAR(sim::run_atari(program.image, {.max_cycles = 9'000'000}).total_cycles, 2 * 1'792'080,
              1000);
}

TEST(Library, AProgramThatWritesOverTheClockKeepsThoseBytes) {
  const Build program =
      built("*byte = 0xA5; for (number = 0; number < 9999; ++number) {} return *byte;",
            "volatile char *byte = (char *)0x14;");
  EXPECT_EQ(sim::run_atari(program.image).status, 0xA5);
}

TEST(Library, TheHeapTakesTheRamThatIsLeft) {
  constexpr std::string_view kFill =
      "for (char *p; (p = malloc(1000)); ++number) memset(p, 0, 1000); return number + 123 + "
      "big[9];";
  EXPECT_EQ(sim::run_atari(built(kFill, "volatile char big[10];").image).status, 38);
  EXPECT_EQ(sim::run_atari(built(kFill, "volatile char big[30010];").image).status, 8);
}

TEST(Library, AFailedAssertionSaysWhere) {
  const sim::Outcome outcome =
      sim::run_atari(built("assert(number < 0); assert(number > 0);").image);
  EXPECT_EQ(outcome.output, "test.c:5: main: assertion failed: number > 0\n");
  EXPECT_EQ(outcome.status, 134);
}

}  // namespace
}  // namespace xcc
