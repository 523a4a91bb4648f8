// The IR that C becomes, and the linking of units. fixtures/programs tests what it computes.
#include <fmt/core.h>

#include <set>

#include "compiler/frontend/frontend.h"
#include "compiler/support/embedded.h"
#include "compiler/tests/contains.h"
#include "semantics/ir/check.h"
#include "semantics/ir/interpreter.h"
#include "semantics/support/error.h"

namespace xcc {
namespace {

ir::Module program_of(const std::vector<std::string>& sources) {
  std::vector<ir::Module> units;
  units.reserve(sources.size());
  for (const std::string& source : sources) {
    units.push_back(compile_c_text(source, fmt::format("u{}.c", units.size())));
  }
  ir::Module program = link_modules(std::move(units));
  EXPECT_EQ(ir::find_fault(program).value_or(""), "");
  return program;
}

int status_of(const std::vector<std::string>& sources) {
  const ir::Execution run = ir::interpret(program_of(sources));
  EXPECT_EQ(run.end, ir::Execution::End::exited) << run.reason;
  return run.status;
}

using Names = std::set<std::string>;

Names names_where(const ir::Module& module, bool Symbol::* flag) {
  Names names;
  for (const Symbol& symbol : module.symbols) {
    if (symbol.*flag) names.insert(symbol.name);
  }
  return names;
}

// Such as "r0 w1": reads and writes, with their offsets in the object.
std::string trace_of(const std::string& declarations, const std::string& statements) {
  const ir::Module program =
      program_of({fmt::format("{} int main(void) {{ {} }}", declarations, statements)});
  std::string text;
  for (const ir::VolatileAccess& access : ir::interpret(program).trace) {
    text += fmt::format("{}{}{}", text.empty() ? "" : " ", access.is_write ? 'w' : 'r',
                        access.place.offset);
  }
  return text;
}

TEST(Lowering, OnlyWhatGetsAwayIsExposed) {
  const ir::Module unit = compile_c_text(R"(
      int indexed[4], passed, numbered, listed, *list = &listed;
      void called(int* p) {}
      void pointed_at(void) {}
      int f(int i) { void (*g)(void) = pointed_at; called(&passed); return indexed[i] + (int)&numbered; })",
                                         "t.c");
  EXPECT_EQ(names_where(unit, &Symbol::is_exposed),
            (Names{"passed", "numbered", "listed", "pointed_at"}));
}

TEST(Lowering, AVolatileObjectIsNeverConstant) {
  const ir::Module unit = compile_c_text(
      "const int a[2]; const volatile int b; const struct { volatile int m; } c; const int* d;",
      "t.c");
  EXPECT_EQ(names_where(unit, &Symbol::is_constant), (Names{"a"}));
}

TEST(Lowering, OnlyWhatIsNamedIsEmitted) {
  const ir::Module program = program_of({R"(
      #include <string.h>
      static char used, sized, unused;
      static void idle(void) { unused = 1; }
      void absent(void);
      int main(void) { if (sizeof sized == 2) absent(); return used; })"});
  EXPECT_EQ(names_where(program, &Symbol::is_defined), (Names{"main", "used"}));
}

TEST(Lowering, VolatileAccessesAreExactlyThoseWritten) {
  EXPECT_EQ(trace_of("volatile int v;", "v; v = v;"), "r0 r1 r0 r1 w0 w1");
  EXPECT_EQ(trace_of("volatile char v[3];", "v[0] = v[1] = v[2]; v[0] += v[1]; sizeof v[0];"),
            "r2 w1 w0 r0 r1 w0");
  EXPECT_EQ(trace_of("volatile char v[2];", "v[0] > v[1];"), "r0 r1");
  EXPECT_EQ(trace_of("volatile struct { long a : 9, b : 7, c : 8; } v;", "v.b; v.b = 1; v.c = 1;"),
            "r1 r1 w1 w2");
  EXPECT_EQ(trace_of("volatile struct { char a, b; } v[2];", "v[1] = v[0];"), "r0 r1 w2 w3");
}

TEST(Linking, UnitsShareExternalNamesAndKeepStaticOnes) {
  EXPECT_EQ(status_of({"static int n = 1; extern int t[]; int g(void); int main(void) { return n + "
                       "t[1] + g(); }",
                       "static int n = 20; int t[] = {0, 100}; int g(void) { return n; }",
                       "int n = 77;"}),
            121);
}

TEST(Linking, AProgramsOwnRoutineReplacesTheLibrarys) {
  EXPECT_EQ(status_of({"int abs(int); int main(void) { return abs(-1); }",
                       "int abs(int x) { return 9; }"}),
            9);
}

TEST(Linking, AMismatchedCallStillGivesSoundIr) {
  EXPECT_EQ(status_of({"long f(); int main(void) { return f(f(3, 4, 5)) + 1; }",
                       "char f(long a, char* p) { return a; }"}),
            4);
  EXPECT_EQ(status_of({"void main(void) {}"}), 0);
}

TEST(Linking, FaultsNameTheirPlaces) {
  const auto refuses = [](const std::vector<std::string>& sources, const std::string& message) {
    try {
      program_of(sources);
      ADD_FAILURE() << "it linked, in spite of: " << message;
    } catch (const InputError& error) {
      EXPECT_CONTAINS(error.what(), message);
    }
  };
  refuses({"int g(void);\nint main(void) {\n  return g();\n}"},
          "u0.c:3: error: undefined reference to 'g'");
  refuses({"int x; int main(void) {}", "\nint x;"}, "u1.c:2: error: 'x' is defined more than once");
  refuses({"extern int f; int main(void) { return f; }", "void f(void) {}"},
          "both as a function and");
  refuses({"int x;"}, "no function 'main'");
}

TEST(Library, EveryFileCompilesWithoutAWarning) {
  size_t compiled = 0;
  for (const auto& [path, text] : embedded_files()) {
    if (!path.ends_with(".c") && !path.ends_with(".h")) continue;
    EXPECT_NO_THROW(
        compile_c_text(text, std::string(path), {.warning_flags = {"extra", "all", "error"}}))
        << path;
    ++compiled;
  }
  EXPECT_GT(compiled, 0);
}

}  // namespace
}  // namespace xcc
