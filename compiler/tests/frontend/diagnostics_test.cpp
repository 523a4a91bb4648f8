// What the front end says about faulty C.
#include <fmt/core.h>

#include "compiler/frontend/frontend.h"
#include "compiler/tests/contains.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/messages.h"

namespace xcc {
namespace {

struct Case {
  std::string source;
  std::string message;
};

std::string messages_of(const std::string& source, std::vector<std::string> flags = {}) {
  std::string text;
  try {
    compile_c_text(source, "t.c",
                   {.warning_flags = std::move(flags),
                    .print_warnings = [&](std::string_view said) { text = said; }});
  } catch (const InputError& error) {
    text = error.what();
  }
  return text;
}

size_t count(std::string_view text, std::string_view part) {
  size_t found = 0;
  for (size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++found;
  return found;
}

std::string repeated(std::string_view text, size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

TEST(Diagnostics, ShowThePlaceTheLineAndWhatToDo) {
  EXPECT_EQ(messages_of("long f(int hours) {\n\treturn /* é */ hours << 20;\n}\n"),
            "t.c:2:27: warning: shifting 'int' by 20 is undefined: it has 16 bits [-Wshift-count]\n"
            "    2 | \treturn /* é */ hours << 20;\n"
            "      | \t                        ^~\n"
            "note: convert the left operand to a wider type first\n");
}

TEST(Diagnostics, ColourMarksTheMessageButNotTheSource) {
  EXPECT_EQ(with_colours("t.c:1:2: error: no\n    1 | a: error: b\n      | ^\n"),
            "\033[1mt.c:1:2: \033[0m\033[1;31merror: \033[0m\033[1mno\033[0m\n"
            "    1 | a: error: b\n      | \033[1;32m^\033[0m\n");
}

TEST(Diagnostics, LeadThroughIncludesAndMacros) {
  const std::string header = testing::TempDir() + "xcc-diagnostics.h";
  write_file(header, "#define FIRST(p) *p\nint x = FIRST(1);\n");
  EXPECT_EQ(messages_of(fmt::format("\n#include \"{}\"\n", header)),
            fmt::format("In file included from t.c:2:\n"
                        "{0}:2:9: error: cannot dereference 'int': it is not a pointer\n"
                        "    2 | int x = FIRST(1);\n"
                        "      |         ^~~~~\n"
                        "{0}:1:18: note: expanded from macro 'FIRST'\n"
                        "    1 | #define FIRST(p) *p\n"
                        "      |                  ^\n",
                        header));
}

TEST(Diagnostics, EachMistakeIsReportedOnce) {
  const std::string text = messages_of(R"(
      struct s { int a; unknown b; int c; } v;
      int f(void) {
        int x = 1
        if (missing) { x = 2; } else { x = 3; }
        for (x = v; x < 3; ++x) { missing++; }
        return missing + v.c;
      }
      int g(void) { return f(1); })");
  for (const int line : {2, 4, 5, 6, 9}) EXPECT_CONTAINS(text, fmt::format("t.c:{}:", line));
  EXPECT_EQ(count(text, "error: "), 5) << text;
  EXPECT_EQ(count(messages_of(repeated("int 1;\n", 100)), "error: "), 20);
}

TEST(Diagnostics, LineEndsAndSplicesKeepThePlace) {
  EXPECT_CONTAINS(messages_of("\xEF\xBB\xBFin\\\r\nt a;\r\n\r\nint b = c;\r\n"),
                  "t.c:4:9: error: 'c'");
  EXPECT_EQ(messages_of("#define A 1 \\ \t\r\n+ 2\nint a = A;\n\x1A"), "");
  EXPECT_CONTAINS(messages_of("#line 70 \"other.c\"\n\nint b = c;"), "other.c:71:9: error");
}

TEST(Diagnostics, FaultyProgramsAreRefused) {
  const Case cases[] = {
      {"/* open", "unterminated comment"},
      {"char* s = \"open;", "missing closing \""},
      {"int x = @;", "stray '@'"},
      {"int x = 09;", "invalid digit '9'"},
      {"int x = 1lul;", "not a valid integer constant"},
      {"int x = 18446744073709551616;", "too large for any integer type"},
      {"char c = '\\x100';", "out of range"},
      {"#if 1", "has no #endif"},
      {"#if 1\n#else\n#elif 1\n#endif", "#elif after #else"},
      {"#if 1 / 0\n#endif", "division by zero"},
      {"#error stop here", "#error stop here"},
      {"#include <absent.h>", "cannot find the header 'absent.h'"},
      {"#define F(a) #b", "not followed by a macro parameter"},
      {"#define F(a, b) a\nint x = F(1);", "takes 2 arguments, but is given 1"},
      {"#define F(a) a\nF(1", "never closed"},
      {"#define F(a, b) a##b\nint x = F(1, +) 1;", "does not give a valid token"},
      {"uint8_t x;", "it comes from <stdint.h>"},
      {"long char x;", "do not go together"},
      {"struct s { int a; } int x;", "is a ';' missing"},
      {"int x = 1; int x = 2;", "redefinition of 'x'"},
      {"int f(char*); int f(long);", "'int (long)', but earlier 'int (char *)'"},
      {"int x; static int x;", "both static and not static"},
      {"struct s; struct s x;", "incomplete type 'struct s'"},
      {"struct s { int a; struct { int a; }; };", "duplicate member 'a'"},
      {"struct s { int a : 17; };", "must be from 1 to 16"},
      {"struct s { int n, a[], b; };", "no member can follow"},
      {"int a[-1];", "cannot be negative"},
      {"int a[40000];", "array is too large"},
      {"int a[2] = {[2] = 1};", "this index is outside"},
      {"int x, y = x;", "must be constant"},
      {"char a[9], y = (unsigned)a >> 4;", "must be constant"},
      {"char a[9], y = (unsigned)a >> 8 | 0x80;", "must be constant"},
      {"char a[9], y = (int)a / 256;", "must be constant"},
      {"char a[9]; int y = (int)a >> 8;", "must be constant"},
      {"char a[9]; int y = ((unsigned)a & 0xFF) + 1;", "must be constant"},
      {"char a[9], b[9]; int y = (unsigned)a - (unsigned)b;", "must be constant"},
      {"char a[9]; int f(void), y = f() & 0;", "must be constant"},
      {"const volatile int x = 1; int y = x;", "must be constant"},
      {"void f(int n) { const int x = n; static int y = x; }", "must be constant"},
      {"void f(int n) { static struct s { int a; } v = (struct s){n}; }", "must be constant"},
      {"_Static_assert(0, \"why\");", "static assertion failed: \"why\""},
      {"int x = _Generic(1L, int: 1);", "no association"},
      {"void f(const int x) { ++x; }", "it is const"},
      {"void f(int x) { x + 1 = 2; }", "not an lvalue"},
      {"struct s { int a; }* p; int f(void) { return p.a; }", "did you mean '->'?"},
      {"float main(void) { return 1; }", "'main' must return 'int' or 'void'"},
      {"void f(void) { return 1; }", "cannot return a value"},
      {"void f(void) { continue; }", "not inside a loop"},
      {"void f(void) { goto out; }", "label 'out' is not defined"},
      {"void f(void) { goto in; ({ in: 1; }); }", "cannot jump into"},
      {"void f(int x) { switch (x) { case -1 ... 3: case 2:; } }", "duplicate case"},
      {"void f(void) {", "expected '}'"},
      {"static int g(void); int f(void) { return g(); }", "never defined"},
      {"void f(void) { __asm {\n nop\n  lda absent\n} }", "t.c:3:7: error: 'absent' is not"},
      {"void f(void) { __asm {\n nop\n  bogus\n} }", "t.c:3:3: error: "},
      {"double x = 0x1.8;", "'0x1.8' is not a valid floating constant"},
      {"double x = 1e+;", "'1e+' is not a valid floating constant"},
      {"int x = 1.5 % 2;", "invalid operands to '%'"},
      {"int n, a[n];", "the length of 'a' must be a constant"},
      {"void f(int n) { static int a[n]; }", "'a' is not automatic"},
      {"void f(int n) { int a[n] = {1}; }", "cannot have an initialiser"},
      {"void f(int n) { struct { int a[n]; } s; }", "member 'a' cannot have a variable length"},
      {"void f(int n) { goto in; int a[n]; in:; }", "cannot jump into the scope of a variable-"},
      {"void f(int n) { switch (n) { int a[n]; case 1:; } }", "a switch cannot jump into"},
      {"enum E : char { A = 256 };", "'A' does not fit 'char'"},
      {"_Alignas(24) char page[256];", "an alignment must be a power of two"},
      {"int x __attribute__((alias(\"x\")));", "no such definition"},
      {"int a[2] = {[1 ... 0] = 1};", "this range is empty"},
      {"void f(int x) { asm(\"lda %0\" : : \"r\"(x)); }", "operands of assembly are not"},
      {"#define A(x) __VA_OPT__(x)", "needs a macro with '...'"},
      {"#define A(...) __VA_OPT__(x", "needs its text in brackets"},
      {"#define A(...) __VA_OPT__(__VA_OPT__())", "cannot hold another"},
      {"#define A(...) x __VA_OPT__(## y)", "cannot have '##' at either end"},
      {"static int x __attribute__((weak));", "cannot be weak"},
      {"int x, y __attribute__((weak, alias(\"x\")));", "a weak alias is not supported"},
      {"[[gnu::constructor]] void f(int x) {}", "a function without parameters"},
      {"#embed <absent>", "cannot find the file 'absent'"},
      {"#embed <stddef.h> odd(1)", "expected 'limit'"},
      {"int x = __builtin_odd();", "'__builtin_odd' is not supported"},
      {"int total; int x = sizeof totla;", "did you mean 'total'?"},
      {"struct { int width; } s = {.with = 1};", "did you mean 'width'?"},
      {"int f(void) { return round(3); } int round(int x) { return x; }",
       "this calls the library's 'round'"},
      {"int x, y __attribute__((alias(\"x\"))) = 1;", "both an alias and a definition"},
      {"double _Complex z;", "'_Complex' is not supported"},
      {"thread_local int x;", "threads are not supported"},
      {"#include <stdatomic.h>", "<stdatomic.h> is not supported"},
      {"_Atomic int x;", "'_Atomic' is not supported"},
      {"__attribute__((vector_size(4))) char v;", "'vector_size' is not supported"},
  };
  for (const auto& [source, message] : cases) {
    EXPECT_THROW(compile_c_text(source, "t.c"), InputError) << source;
    EXPECT_CONTAINS(messages_of(source), message) << source;
  }
}

TEST(Diagnostics, EachWarningHasANameThatSilencesOrPromotesIt) {
  const Case cases[] = {
      {"int a[2]; void f(void) { a[2] = 0; }", "array-bounds"},
      {"struct {} s;", "empty-struct"},
      {"void* f(void* p) { return p + 1; }", "pointer-arith"},
      {"unsigned char* p = \"a\";", "pointer-sign"},
      {"void f(void) { abort(); }", "implicit-function-declaration"},
      {"void f(int x) { if (x); }", "empty-body"},
      {"void f(long x) { __builtin_printf(\"%d\", x); }", "format"},
      {"void f(int x) { __builtin_printf(\"%*s\", x); }", "format"},
      {"void f(long x) { __builtin_scanf(\"%d\", &x); }", "format"},
      {"void f(double x) { __builtin_scanf(\"%f\", &x); }", "format"},
      {"void f(int x) { __builtin_scanf(\"%d\", x); }", "format"},
      {"void f(void) { for (char i = 0; i < 256; ++i) {} }", "type-limits"},
      {"void f(unsigned n) { while (n >= 0) --n; }", "type-limits"},
      {"int f(int x) { return x & 1 == x; }", "parentheses"},
      {"char* f(void) { char a[2]; return a; }", "return-local-addr"},
      {"int f(char* s) { return s == \"a\"; }", "string-compare"},
      {"int f(char c) { return c != -1; }", "type-limits"},
      {"int f(int x) { int sum; sum += x; return sum; }", "uninitialized"},
      {"void f(int x) { x == 1; }", "unused-value"},
      {"void f(void) { f; }", "unused-value"},
      {"int x __attribute__((odd));", "attributes"},
      {"#warning look", "cpp"},
      {"const int c; int* p = &c;", "discarded-qualifiers"},
      {"int f(int x) { return x / 0; }", "div-by-zero"},
      {"int a[1] = {1, {2}};", "excess-initializers"},
      {"#undef A B", "extra-tokens"},
      {"void f(void) { g(); }", "implicit-function-declaration"},
      {"const x = 1;", "implicit-int"},
      {"int f(void) { return; }", "return-mismatch"},
      {"#define A 1\n#define A 2", "macro-redefined"},
      {"int;", "missing-declarations"},
      {"int x = 'ab';", "multichar"},
      {"long x = 1000 * 1000;", "overflow"},
      {"char c = 256;", "overflow"},
      {"int n = 40000;", "overflow"},
      {"void f(int n) { switch (n) { case 70000:; } }", "overflow"},
      {"void f(char c) { switch (c) { case -1:; } }", "type-limits"},
      {"void f(int x) { if (x = 1) return; }", "parentheses"},
      {"unsigned x; int* p = &x;", "pointer-sign"},
      {"int f(int x) { if (x) return 1; }", "return-type"},
      {"int f(int x) { return x >> -1; }", "shift-count"},
      {"char c = '\\q';", "unknown-escape"},
      {"_Pragma(\"odd\")", "unknown-pragmas"},
      {"static void f(void) {}", "unused-function"},
      {"void f(void) { out:; }", "unused-label"},
      {"void f(int x) {}", "unused-parameter"},
      {"void f(void) { int x; }", "unused-variable"},
  };
  for (const auto& [source, name] : cases) {
    EXPECT_CONTAINS(messages_of(source, {"all", "extra", "no-error"}), "[-W" + name + "]")
        << source;
    EXPECT_EQ(messages_of(source, {"all", "extra", "no-" + name}), "") << source;
    EXPECT_THROW(compile_c_text(source, "t.c", {.warning_flags = {"error=" + name}}), InputError)
        << source;
  }
}

TEST(Diagnostics, AFlagForOneWarningWinsOverAGroup) {
  const std::string source = "void f(void) { int x; }";
  EXPECT_EQ(messages_of(source, {"no-unused-variable", "all"}), "");
  EXPECT_EQ(messages_of(source, {"all", "no-unused"}), "");
  EXPECT_CONTAINS(messages_of(source, {"unused-variable", "no-unused"}), "warning: ");
  EXPECT_CONTAINS(messages_of(source, {"no-error=unused-variable", "all", "error"}), "warning: ");
}

TEST(Diagnostics, MixedUpPointersAreErrorsUnlessAllowed) {
  for (const auto& [source, name] : {Case{"long x; int* p = &x;", "incompatible-pointer-types"},
                                     Case{"int* p = 1;", "int-conversion"}}) {
    EXPECT_CONTAINS(messages_of(source), "[-Werror=" + name + "]");
    EXPECT_CONTAINS(messages_of(source, {"no-error=" + name}), "[-W" + name + "]");
    EXPECT_NO_THROW(compile_c_text(source, "t.c", {.is_silent = true}));
    EXPECT_NO_THROW(compile_c_text(source, "t.c", {.standard_version = 0}));
  }
}

TEST(Diagnostics, InvalidCodeIsAnErrorUnlessItIsOld) {
  const Case cases[] = {
      {"int a[1] = {1, 2};", "excess-initializers"},
      {"char a[1] = \"ab\";", "excess-initializers"},
      {"struct s { int x;; };", "extra-semi"},
      {"void f(void) { g(); }", "implicit-function-declaration"},
      {"static x;", "implicit-int"},
      {"struct s { int x; int; };", "missing-declarations"},
      {"int f(int* p) { return p > 0; }", "pointer-order"},
      {"signed char* p = \"a\";", "char-sign"},
      {"struct s { int x; } f(struct s v) { return (struct s)v; }", "record-cast"},
      {"int f(void) { return; }", "return-mismatch"},
      {"char c = '\\q';", "unknown-escape"},
      {"void f(int x) { x ? f(0) : x++; }", "void-conditional"},
  };
  for (const auto& [source, name] : cases) {
    const auto before = [&](const char* text) { return messages_of(std::string(source) + text); };
    const std::string error = "[-Werror=" + name + "]", warning = "[-W" + name + "]";
    EXPECT_CONTAINS(before("int old(); typedef int T; void h(T) __attribute__((cold));"), error);
    EXPECT_CONTAINS(before("void old() {}"), warning);
    EXPECT_CONTAINS(before("void old(a, b) long a, b; {}"), warning);
    EXPECT_CONTAINS(messages_of(source, {"no-error=" + name}), warning);
    EXPECT_NO_THROW(compile_c_text(source, "t.c", {.is_silent = true}));
    EXPECT_NO_THROW(compile_c_text(source, "t.c", {.standard_version = 0}));
  }
}

TEST(Diagnostics, PedanticErrorsRefuseWhatC17Does) {
  for (const char* source :
       {"int a[0];", "int a[1] = {};", "struct {} s;", "f() {}", "void f(void) { abort(); }",
        "void* f(void* p) { return p + 1; }", "unsigned char* p = \"a\";", "void f(void) { out: }",
        "int f(int* p, unsigned* q) { return p == q; }", "void f(int x) { x ? 1 : ({}); }",
        "int f(void) { return ({ 1; }); }"}) {
    EXPECT_NO_THROW(compile_c_text(source, "t.c")) << source;
    EXPECT_CONTAINS(messages_of(source, {"error=pedantic"}), "error: ") << source;
  }
  EXPECT_EQ(messages_of("int f(float x) { return __builtin_isnan(x); }", {"error=pedantic"}), "");
}

TEST(Diagnostics, SoundCodeDrawsNone) {
  for (const char* source : {
           "double sqrt(double); static double h(double x) { return x / 2; } int n = sizeof 1.0;",
           "int x = sizeof(int) > 2 ? 1 << 20 : 1 << 15; char c = -1; int m = 0xFFFF;",
           "#include <stdlib.h>\nint f(int x) { if (x) return 1; abort(); }",
           "int a[2], *end = &a[2]; void f(long x) { __builtin_printf(\"%%%-*ld%f\", 1, x, 1.f); }",
           "void f(char c, double d) { __builtin_scanf(\"%*d%hhu%lf%[]%d]\", &c, &d, &c); }",
           "void f(char c) { while (c < 255) ++c; for (signed char i = 9; i >= 0; --i) {} }",
           "int f(int n, int a[static n]) { for (;;) if (n) return a[0]; }",
           "#define A  1 /* the same */\n#define A 1\n/* \xFF\x01 */ // don't\n",
       }) {
    EXPECT_EQ(messages_of(source), "") << source;
  }
}

TEST(Diagnostics, InputPastALimitIsRefused) {
  constexpr size_t kMany = 10'000;
  std::string doubling = "#define M0\n";
  for (int i = 0; i < 40; ++i) doubling += fmt::format("#define M{} M{} M{}\n", i + 1, i, i);
  const std::string itself = testing::TempDir() + "xcc-includes-itself.h";
  write_file(itself, "#include __FILE__\n");
  for (const std::string& source : {
           "int x = " + repeated("(", kMany),
           "int x = " + repeated("sizeof ", kMany),
           "int x = " + repeated("{", kMany),
           "int x = " + repeated("1 ? 1 : ", kMany),
           "void f(void) " + repeated("{", kMany),
           "int x; void f(void) { " + repeated("x = ", kMany),
           "int x; int f(void) { return " + repeated("x + ", kMany),
           "int " + repeated("*", kMany),
           "int a" + repeated("[1]", kMany),
           repeated("struct { ", kMany),
           "#if " + repeated("!", kMany),
           doubling + "M40",
           fmt::format("#include \"{}\"", itself),
       }) {
    EXPECT_CONTAINS(messages_of(source), "the limit is") << source.substr(0, 40);
  }
  EXPECT_EQ(messages_of("void f(int x) { " + repeated("if (x) ++x; else ", kMany) + "; }"), "");
}

}  // namespace
}  // namespace xcc
