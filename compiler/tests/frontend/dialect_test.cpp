// The dialect's messages, its commands, and the words that place things. The programs
// fixtures/programs/xc_*.xc check what it computes.
#include "compiler/frontend/frontend.h"
#include "compiler/tests/driver_fixture.h"
#include "semantics/ir/text.h"

namespace xcc {
namespace {

struct Case {
  std::string source;
  std::string message;
};

std::string in_main(const std::string& body) {
  return "u8 p, q, a[4], big[999], *s; u16 w;\nvoid main(void) { " + body + " }\n";
}

class Dialect : public Driver {
 protected:
  // The status of a validated build's run.
  int status_of(Arguments arguments) {
    arguments.insert(arguments.end(), {"--validate", "-o", "out.xex"});
    EXPECT_EQ(xcc(arguments), 0) << messages;
    EXPECT_CONTAINS(messages, " 0 rolled back");
    return run("out.xex").status;
  }

  void expect_messages(const std::string& file, int status, std::initializer_list<Case> cases) {
    for (const auto& [source, message] : cases) {
      write_file(file, source);
      EXPECT_EQ(xcc({"-q", "-O0", file}), status) << source << messages;
      EXPECT_CONTAINS(messages, message) << source;
    }
  }
};

TEST_F(Dialect, NamesWhatItDoesNotHave) {
  expect_messages(
      "t.xc", 1,
      {
          {"class Dog : Animal { u8 legs; }", "t.xc:1:1: error: classes are not supported"},
          {"protocol Shape { u8 area(void); }", "protocols are not supported"},
          {in_main("s = new u8[4];"), "'new' is not supported"},
          {in_main("try { p++; } catch (e) { }"), "exceptions"},
          {in_main("throw 1;"), "exceptions"},
          {"void f(void) throws { }", "exceptions"},
          {"void f(u8 n) { }\nvoid f(u16 n) { }", "overloading is not supported"},
          {"void f() { }\nvoid f(u8 n) { }", "overloading is not supported"},
          {"u8, u16 f(void) { return 1, 2; }", "tuples are not supported"},
          {in_main("(p, q) = 1;"), "tuples are not supported"},
          {in_main("(u8 x, u8 y) = 1;"), "tuples are not supported"},
          {"#import \"Thread.xc\"", "threads"},
          {in_main("Thread.spawn(0);"), "threads are not supported"},
          {in_main("defer { p++; }"), "'defer' is not supported"},
          {in_main("for (v in a[1..3]) { }"), "slices are not supported"},
          {"void f(void) :banked { }", "':banked' is not supported"},
          {"#import \"Stdio.xc\"\n" + in_main("printf(\"\");"), "'#use Stdio'"},
          {in_main("Stdio.printf(\"\");"), "'#import \"Stdio.xc\"'"},
      });
}

TEST_F(Dialect, RefusesWhatCAndXcReadApart) {
  expect_messages("t.xc", 1,
                  {
                      {"u8 n = 010;", "write '10' for the decimal number"},
                      {in_main("auto n = 3;"), "it is 'int' in C, and inferred in xc"},
                      {in_main("p = a<:1:>;"), "a bracket in C, and a rotate in xc"},
                      {"typedef u8 byte; byte* p, q;", "a declaration of its own"},
                      {"float* p, q;", "is ambiguous"},
                      {"u8* p, *q;", "is ambiguous"},
                      {"u8 *p, *q, r;", "is ambiguous"},
                      {"string s = \"\\033\";", "'\\03' is ambiguous"},
                      {"#use Stdio\n" + in_main("printf(\"%e\", p);"), "'%e' is ambiguous"},
                      {in_main("asm { lda #<w }"), "write 'w' or 'w+1' for the value, and '#<&w'"},
                  });
  expect_messages("t.c", 1, {{"int w; void f(void) { __asm { lda #>w } }", "'#>&w'"}});
}

TEST_F(Dialect, RefusesFaultyLoopsAndDeclarations) {
  expect_messages(
      "t.xc", 1,
      {
          {in_main("for (u8 i in 0..257) { }"), "'u8' cannot hold every value"},
          {in_main("for (u8 i in 0..9 step -1) { }"), "does not lead to the end"},
          {in_main("for (u8 i in p..q step 0) { }"), "does not lead to the end"},
          {in_main("for (v in s) { }"), "'u8 *' has no length"},
          {in_main("w = s.length;"), "has no length"},
          {"u8 n = %102;", "not a valid binary constant"},
          {"typedef long u8;", "'u8' is built in"},
          {"u8 f(void) :irq { return 0; }", "a handler must take no parameters and return 'void'"},
          {"void f(void) :irq :naked { }", "only one of"},
          {"void f(void) :vbi { }\nvoid main(void) { f(); }",
           "t.xc:2: error: 'f' is an interrupt handler"},
          {"u8 f(void) :naked { asm { rts } }", "assembly cannot give the result"},
          {in_main("asm { nop } : clobbers(Q)"), "'Q' is not a register"},
          {"void f(u8* p) { u8 n; asm { inc n } f(&n); }\nvoid main(void) { f(nil); }",
           "passes its address on"},
          {"void main(void) { u8 n; asm { lda #<&n } main(); }", "takes its address"},
          {"void main(void) { u8 n; asm { inc n; jsr main } }", "can call that function"},
      });
}

TEST_F(Dialect, AFaultyLoopDoesNotHideWhatFollows) {
  write_file("t.xc", in_main("for (v in s) ++p; u8 n = 1; ++n; ++n;"));
  EXPECT_EQ(xcc({"t.xc"}), 1);
  EXPECT_EQ(messages.find("error: "), messages.rfind("error: ")) << messages;
}

TEST_F(Dialect, WarnsOfAWrapThatIsWidenedAndOfWrongClobbers) {
  expect_messages(
      "t.xc", 0,
      {
          {in_main("w = p + q;"),
           "computed in 'u8', where it may wrap, and only then widened to 'u16'"},
          {in_main("w = (p + q) / 2;"), "[-Wwidened-wrap]"},
          {in_main("w += p << 4;"), "[-Wwidened-wrap]"},
          {in_main("w = (u16)(p * q);"), "[-Wwidened-wrap]"},
          {in_main("p = p - q > 300;"), "[-Wwidened-wrap]"},
          {in_main("big[p * 40] = 0;"), "[-Wwidened-wrap]"},
          {in_main("asm { lda p; tax } : clobbers A"),
           "changes X, which 'clobbers' leaves out [-Wasm-clobbers]"},
          {in_main("asm { asl p } : clobbers(A)"), "lists A, which the block does not change"},
      });
  write_file("t.xc",
             in_main("p = p + q; w = (u8)(p + q); w = (u16)p * q; w = (p & 15) + 1; w = p / q;"
                     "w = p + q & 7; a[p + 1] = p + q > -1; switch (p - q) { default: s = \"\"; }"
                     "asm { pha; ldx p; pla } : clobbers A, X\n asm { jsr $E456 } : clobbers(Y)"));
  EXPECT_EQ(xcc({"-q", "-Wall", "-Wextra", "t.xc"}), 0);
  EXPECT_EQ(messages, "");
}

TEST_F(Dialect, MixesWithCThroughObjectsAndPreprocessedText) {
  write_file("shared.h", "typedef unsigned char u8;\n#define EIGHT 010\nu8 twice(u8 n);\n");
  write_file("twice.c", "#include \"shared.h\"\nu8 twice(u8 n) { return (n + n) / 2 * 2; }\n");
  write_file("part.xc", "#import \"game.xc\"\nu8 base = BASE;\n");
  write_file(
      "game.xc",
      "#import \"part.xc\"\n#import \"./part\"\n#import \"shared.h\"\n#use Stdio\n"
      "i32 main(void) { for (i in 0..2) printf(\"%d\", twice(base) + base); return EIGHT; }\n");
  ASSERT_EQ(xcc({"-c", "-DBASE=$64", "game.xc", "twice.c"}), 0) << messages;
  EXPECT_EQ(status_of({"game.o", "twice.o"}), 8);
  EXPECT_EQ(run("out.xex").output, "4444");
  write_file("part.xc",
             "#define LAST %11\nu8 sum;\n#use Stdio\nvoid main(void) { for (i in 1...LAST) sum += "
             "i; printf(\"%d\", sum); }");
  ASSERT_EQ(xcc({"-E", "part.xc", "-o", "text"}), 0);
  fs::rename("text", "text.xc");
  EXPECT_EQ(status_of({"text.xc"}), 0);
  EXPECT_EQ(run("out.xex").output, "6");
}

TEST_F(Dialect, TheGamePlaysItself) {
  EXPECT_EQ(status_of({home / "fixtures/demo/snake.xc"}), 0);
  EXPECT_CONTAINS(run("out.xex").output, "The computer scored 57.");
}

TEST_F(Dialect, UnrollCopiesTheBodyWhateverTheCap) {
  const std::string store = "\x8D\x0A\xD4";
  for (const char* head : {"u8 i = 0; i < 12; i++", "u8 i in 0..12", "u8 i in 11...0", "v in a"}) {
    write_file("t.xc", std::string("u8 n, a[12]; u8 main(void) { for (") + head +
                           ") :unroll { asm { sta $D40A } n++; } return n; }");
    for (const char* level : {"-O0", "-O3"}) {
      EXPECT_EQ(status_of({level, "-Flu", "0", "t.xc"}), 12);
      const std::string image = read_file("out.xex");
      size_t copies = 0;
      for (size_t at = 0; (at = image.find(store, at + 1)) != std::string::npos;) ++copies;
      EXPECT_EQ(copies, 12U) << head << level;
    }
  }
  expect_messages("t.xc", 1,
                  {{in_main("for (u8 i in 0..*(u8*)$600) :unroll { q++; }"), "t.xc:2: error: "}});
}

TEST_F(Dialect, RegisterGetsPageZeroIfThereIsRoom) {
  write_file("t.xc",
             "register u8 small[20], large[300];\n"
             "u8 is_near(u8* p) { volatile u16 address = (u16)p; return address < 256; }\n"
             "u8 main(void) { register u8 own[8]; return is_near(small) | is_near(own) << 1 | "
             "is_near(large) << 2; }");
  for (const char* level : {"-O0", "-O3"}) EXPECT_EQ(status_of({level, "t.xc"}), 3);
}

TEST_F(Dialect, ANakedFunctionIsOnlyItsAssembly) {
  write_file("t.xc",
             "u8 count; void on_break(void) :naked { asm { inx; stx count; rti } }\n"
             "u8 main(void) { *(volatile u16*)$FFFE = (u16)on_break; asm { ldx #6; brk; nop } "
             "return count; }");
  for (const char* level : {"-O0", "-O3"}) EXPECT_EQ(status_of({level, "t.xc"}), 7);
}

TEST_F(Dialect, MarksReachTheIrAndSurviveItsText) {
  const ir::Module program = link_modules(
      {compile_c_text("extern char shared __section(\"fast\");\n__zeropage char near;\n"
                      "static const char table[] __at(0x600) = {1};\n"
                      "__attribute__((interrupt)) void tick(void) { ++shared; }\n"
                      "__attribute__((always_inline)) void fill(void) {\n"
                      "#pragma unroll\nfor (int i = 0; i < 9; ++i) ++near;\n"
                      "_Pragma(\"unroll\") do ++near; while (near < 9); }",
                      "a.c"),
       compile_c_text("u8 shared; register u8 hot; void blank(void) :VBI { }\n"
                      "i16 main(void) :naked { for (i in 0..9) :unroll { hot++; } return 0; }",
                      "b.xc")});
  const std::string text = ir::print(ir::parse(ir::print(program), "printed"));
  for (const char* part :
       {"section \"fast\" unit 1", "external zero_page", "declared_const data [1] at 0x600",
        "never_inline interrupt {", "always_inline {", ": unroll !7\n", ": unroll !8\n",
        "prefers_zero_page unit 1", "vbi {", "naked {", ": unroll !1:2\n"}) {
    EXPECT_CONTAINS(text, part);
  }
}

TEST_F(Dialect, RefusesPlacesThatMakeNoSense) {
  expect_messages(
      "t.c", 1,
      {
          {"char c __at(0x10000);", "from 0 to 0xFFFF"},
          {"char c __at(1) __section(\"s\");", "only one place"},
          {"extern char c __at(1); char c __at(2);", "conflicting places for 'c'"},
          {"__zeropage char c __at(256);", "both in page zero and in another place"},
          {"void f(void) { char c __at(1); }", "a local that is not static cannot have '__at'"},
          {"struct s { char c __section(\"s\"); };", "a member cannot have '__section'"},
          {"typedef __zeropage char byte;", "a type cannot have '__zeropage'"},
          {"__zeropage void f(void);", "only a variable"},
          {"char c __attribute__((interrupt));", "only a function"},
          {"void f(void) {\n#pragma unroll\nf(); }", "just before a loop"},
      });
  write_file("a.c", "extern char c __at(0x600); int main(void) { return c; }");
  write_file("b.c", "char c __at(0x601);");
  EXPECT_EQ(xcc({"a.c", "b.c"}), 1);
  EXPECT_CONTAINS(messages, "b.c:1: error: 'c' is declared in two different places");
  write_file("b.c", "char c __at(0x600);");
  write_file("c.c", "char c __at(0x600);");
  EXPECT_EQ(xcc({"a.c", "b.c", "c.c"}), 0) << messages;
  EXPECT_EQ(xcc({"a.c"}), 0) << messages;
}

}  // namespace
}  // namespace xcc
