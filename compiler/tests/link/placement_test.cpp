// Placement, const caching and the map, judged by the built image and by running it.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compiler/tests/driver_fixture.h"
#include "compiler/tests/machine_text.h"

namespace xcc {
namespace {

using Json = nlohmann::json;

// Reads a table at an index that the compiler cannot know, and gives `table[1]`.
constexpr std::string_view kUse =
    "volatile unsigned char one = 1;\nint main(void) { return table[one]; }\n";

class Placing : public Driver {
 protected:
  // Builds with a proof, and gives the status that the program ends with.
  int status_of(std::string_view source, Arguments flags = {}) {
    write_file("a.c", std::string(source));
    flags.insert(flags.end(), {"a.c", "-q", "--validate", "--map=a.json", "-o", "a.out"});
    EXPECT_EQ(xcc(flags), 0);
    EXPECT_EQ(messages.find("proved"), std::string::npos) << messages;
    map = Json::parse(read_file("a.json"));
    const sim::Outcome outcome = run("a.out");
    EXPECT_EQ(outcome.reason, "");
    return outcome.status;
  }

  std::string error_of(std::string_view source, Arguments flags = {}) {
    write_file("a.c", fmt::format("{}\nint main(void) {{ return 0; }}\n", source));
    flags.emplace_back("a.c");
    EXPECT_EQ(xcc(flags), 1) << source;
    return messages;
  }

  Json object(std::string_view name) const {
    for (const Json& entry : map["objects"]) {
      if (entry["name"] == name) return entry;
    }
    ADD_FAILURE() << "the map has no " << name;
    return {{"address", 0}, {"cached", false}};
  }
  unsigned address(std::string_view name) const { return object(name)["address"]; }
  bool is_cached(std::string_view name) const { return object(name)["cached"]; }

  bool caches_table(const std::string& source, const Arguments& flags = {}) {
    EXPECT_EQ(status_of(source, flags), 2);
    EXPECT_EQ(address("table") < 0x100, is_cached("table"));
    EXPECT_EQ(map["cached_const_bytes"], is_cached("table") ? object("table")["size"] : Json(0));
    return is_cached("table");
  }

  // A built-in layout with one piece of its text replaced.
  static std::string layout(std::string_view name, std::string_view old_text,
                            std::string_view new_text) {
    write_file("my.toml", layout_with(name, old_text, new_text));
    return "--layout=my.toml";
  }

  Json map;
};

TEST_F(Placing, FixedObjectsAreTheMemoryAtTheirAddress) {
  const std::string source = R"(
    unsigned char buffer[300] __at(BASE);
    const unsigned char table[] __at(BASE + 300) = {1, 2, 3};
    static unsigned char unused __at(BASE + 303) = 20;
    unsigned char *pointer __at(0x85) = buffer + 1;
    volatile unsigned char port __at(0xD7F0);
    int main(void) {
      buffer[0] = 5;
      *(unsigned char *)BASE += 10;
      *pointer = 4;
      port = 'x';
      return buffer[0] + buffer[1] + buffer[299] + table[2] + *(unsigned char *)(BASE + 303);
    })";
  for (const char* level : {"-O0", "-O3", "-Os"}) {
    EXPECT_EQ(status_of(source, {level, "-DBASE=0x2010"}), 42) << level;
    EXPECT_EQ(address("buffer"), 0x2010U);
    EXPECT_EQ(address("pointer"), 0x85U);
    EXPECT_EQ(run("a.out").output, "x");
  }
  EXPECT_EQ(status_of(source, {"--target=c64", "-DBASE=0xA800"}), 42);
}

TEST_F(Placing, StartupKeepsOffADeviceJustBelowAFixedObject) {
  const std::string mine = layout(
      "nes", "[regions]", "[regions]\nmore = { kind = \"ram\", first = 0x4020, last = 0x4FFF }");
  EXPECT_EQ(status_of("char table[9] __at(0x4100) = {1, 2};" + std::string(kUse), {mine}), 2);
}

TEST_F(Placing, FixedFunctionsCanBeCalledByAddress) {
  EXPECT_EQ(status_of(R"(
    __attribute__((noinline)) static int twice(int) __at(0x4000);
    static int twice(int n) { return 2 * n; }
    int again(int) __at(0x4000);
    int main(void) { return twice(1) + again(5) + ((int (*)(int))0x4000)(15); })"),
            42);
  EXPECT_EQ(address("twice"), 0x4000U);
}

TEST_F(Placing, AnotherFileSeesTheSameMemory) {
  write_file("b.c", "extern unsigned char shared; void bump(void) { ++shared; }");
  EXPECT_EQ(status_of("unsigned char shared __at(0x600) = 6; void bump(void);"
                      "int main(void) { bump(); return *(unsigned char *)0x600; }",
                      {"b.c"}),
            7);
}

TEST_F(Placing, ImpossiblePlacesAreErrorsWithTheirLine) {
  constexpr std::string_view kCases[][3] = {
      {"atari", "int a __at(0x3000);\nint b __at(0x3001);",
       "a.c:2: error: 'b' cannot lie at $3001: it overlaps 'a' ($3000-$3001)"},
      {"atari", "long a __at(0xBC1D);",
       "a.c:1: error: 'a' cannot lie at $BC1D: its 4 bytes lie only partly in region 'main'"},
      {"atari", "char a __at(0xD01A) = 1;", "it has contents, and no RAM or ROM region"},
      {"atari", "_Alignas(4) char a __at(0x3001);", "it must be aligned to 4 bytes"},
      {"atari", "__zeropage char a[200] = {1}; char *p __at(0x600) = a;",
       "region 'zero_page' ($0080-$00FF) overflows"},
      {"rom", "char a __at(0x9000);", "it is not const, and region 'rom' is ROM"},
      {"rom", "const char a __at(0xFFFC) = 1;", "it overlaps '__xcc_vectors'"},
      {"rom", "void f(void) __section(\"data\"); void f(void) {}",
       "code is not loaded into region 'ram'"},
      {"nes", "const char a[8193] __section(\"chr\") = {1};",
       "only $0000-$1FFF of the CHR ROM is left"},
      {"nes", "const char a[] __section(\"chr\") = {1}; const char *p __at(0x300) = a;",
       "only the picture processor can"},
  };
  for (const auto& [target, source, message] : kCases)
    EXPECT_CONTAINS(error_of(source, {fmt::format("--target={}", target)}), message);
}

TEST_F(Placing, SectionsLieTogetherInTheirRegion) {
  const std::string source = R"(char first __section("fast") = 1;
    char between[20] = {1};
    char table[2] __section("fast") = {1, 2};
  )" + std::string(kUse);
  EXPECT_EQ(status_of(source), 2);
  EXPECT_EQ(address("table"), address("first") + 1);
  const std::string mine = layout("atari", "[sections]", "[sections]\nfast = \"page_six\"");
  EXPECT_EQ(status_of(source, {mine}), 2);
  EXPECT_EQ(address("first"), 0x600U);
  EXPECT_CONTAINS(error_of("char a __section(\"fsat\");", {mine}),
                  "the layout has no section 'fsat'");
}

TEST_F(Placing, PageZeroGoesToWhatAsksForIt) {
  EXPECT_EQ(status_of("__zeropage char table[100] = {1, 2};" + std::string(kUse), {"-O0"}), 2);
  EXPECT_LE(address("table") + 100, 0x100U);
  write_file("b.xc", "register u8 table[100] = {1, 2}; register u8 large[200] = {0, 1};");
  EXPECT_EQ(status_of("extern unsigned char table[], large[]; volatile char one = 1;"
                      "int main(void) { return table[large[one]]; }",
                      {"b.xc"}),
            2);
  EXPECT_LT(address("table"), 0x100U);
  EXPECT_GT(address("large"), 0x100U);
}

TEST_F(Placing, CachingFollowsTheLevelAndTheFlags) {
  const std::string source = "static const char table[40] = {1, 2};" + std::string(kUse);
  EXPECT_TRUE(caches_table(source));
  EXPECT_TRUE(caches_table(source, {"--target=nes"}));
  EXPECT_TRUE(caches_table(source, {"-Os", "-fcacheconst=on"}));
  EXPECT_FALSE(caches_table(source, {"-fcacheconst=off"}));
  EXPECT_FALSE(caches_table(source, {"-flocal", "-fcacheconst=on"}));
  for (const char* level : {"-O0", "-O1", "-O2"})
    EXPECT_FALSE(caches_table(source, {level, "-fcacheconst=on"})) << level;
}

TEST_F(Placing, AStackOrTheHeapTurnsCachingOffUnlessItIsForced) {
  for (const char* extra : {"int f(int n) { return n ? f(n - 1) ^ f(n / 2) : 0; }",
                            "#include <stdlib.h>\nint f(int n) { return !malloc(n); }"}) {
    const std::string source = fmt::format(
        "{}\nconst char table[9] = {{1, 2}}; volatile char one = 1;"
        "int main(void) {{ return table[one] + f(one); }}",
        extra);
    EXPECT_FALSE(caches_table(source)) << extra;
    EXPECT_TRUE(caches_table(source, {"-fcacheconst=on"})) << extra;
  }
}

TEST_F(Placing, SomeObjectsAreNeverCached) {
  write_file("b.s", ".import _table\n.export _peek\n_peek: lda _table\n rts\n");
  for (const char* source :
       {"const volatile char table[9] = {1, 2};", "const char table[9] __at(0x3000) = {1, 2};",
        "const char table[9] __section(\"s\") = {1, 2};", "char table[9] = {1, 2};"})
    EXPECT_FALSE(caches_table(source + std::string(kUse))) << source;
  for (const char* use : {"__asm { lda table }", "void peek(void); peek();"}) {
    EXPECT_FALSE(caches_table(fmt::format("const char table[9] = {{1, 2}}; volatile char one = 1;"
                                          "int main(void) {{ {} return table[one]; }}",
                                          use),
                              {"b.s"}))
        << use;
  }
}

TEST_F(Placing, TheMostProfitableGetWhatVariablesLeave) {
  const std::string source = R"(
    const char cold[50] = {1, 2}, hot[50] = {1, 2};
    __zeropage volatile char variables[SIZE];
    volatile unsigned char one = 1;
    int main(void) {
      for (unsigned char i = 0; i < 50; ++i) variables[0] = hot[one];
      return cold[one];
    })";
  for (const auto& [size, bytes] : {std::pair{1, 100}, {50, 50}, {100, 0}}) {
    EXPECT_EQ(status_of(source, {fmt::format("-DSIZE={}", size)}), 2);
    EXPECT_EQ(map["cached_const_bytes"], bytes);
    EXPECT_EQ(is_cached("hot"), bytes > 0);
    EXPECT_LT(address("one"), 0x100U);
  }
}

TEST_F(Placing, AutoCachesOnlyWhatPaysForItsCopy) {
  const auto source = [](int reads) {
    std::string text =
        "const char table[9] = {1, 2};\n#define PORT (*(volatile char *)0x4000)\n"
        "int main(void) { PORT = 1; unsigned char i = PORT;";
    for (int i = 0; i < reads; ++i) text += fmt::format("PORT = table[i] + {}; i = PORT & 1;", i);
    return text + "PORT = 1; return table[PORT]; }";
  };
  const auto rom_used = [&] { return map["regions"].back()["used"].get<int>(); };
  EXPECT_FALSE(caches_table(source(1), {"-Os", "--target=rom"}));
  EXPECT_FALSE(caches_table(source(1), {"-fcacheconst=auto", "--target=rom"}));
  EXPECT_FALSE(caches_table(source(30), {"-fcacheconst=off", "--target=rom"}));
  const int uncached = rom_used();
  EXPECT_TRUE(caches_table(source(30), {"-fcacheconst=auto", "--target=rom"}));
  EXPECT_LT(rom_used(), uncached);
}

TEST_F(Placing, SlowRomIsCachedInTheRamThatIsLeft) {
  const std::string source =
      "const char table[1000] = {1, 2}; volatile char variables[SIZE];"
      "volatile int one = 1; int main(void) { return table[one] + variables[one]; }";
  const std::string slow = layout("nes", "last = 0xFFFF", "last = 0xFFFF, slow = true");
  EXPECT_EQ(status_of(source, {slow, "-DSIZE=300"}), 2);
  EXPECT_TRUE(is_cached("table"));
  EXPECT_LT(address("table"), 0x800U);
  EXPECT_FALSE(caches_table(source, {slow, "-DSIZE=600"}));
  EXPECT_FALSE(caches_table(source, {"--target=nes", "-DSIZE=300"}));
}

TEST_F(Placing, TheTextMapShowsRegionsAndCaching) {
  write_file("a.c", "static const char table[40] = {1, 2};\n" + std::string(kUse));
  ASSERT_EQ(xcc({"a.c", "--map=a.txt"}), 0);
  for (const char* part :
       {"zero_page     ram   $0080-$00FF    128     43     85      40\n", "40  global    table ",
        "a.c:1, cached\n", "Used only to cache constants: 40 bytes\n"})
    EXPECT_CONTAINS(read_file("a.txt"), part);
}

TEST_F(Placing, EachTargetsExampleRuns) {
  struct Example {
    std::string target, file;
    int status;
    std::string_view output;
  };
  for (const auto& [target, file, status, output] :
       std::vector<Example>{{"atari", "a.xex", 42, "Sum: 42\n"},
                            {"c64", "a.prg", 55, "xcc on the C64: Fibonacci(10) = 55\n"},
                            {"nes", "a.nes", 31, ""},
                            {"rom", "a.bin", 8, "16 steps\n"}}) {
    const Arguments build{"--target=" + target, home / "fixtures/targets" / (target + ".c"), "-q",
                          "-Wall"};
    Arguments proved = build, assembly = build;
    proved.emplace_back("--validate");
    ASSERT_EQ(xcc(proved), 0) << messages;
    EXPECT_EQ(messages, "");
    EXPECT_EQ(run(file).status, status) << target;
    EXPECT_CONTAINS(run(file).output, output);
    assembly.insert(assembly.end(), {"-S", "-o", "a.s"});
    ASSERT_EQ(xcc(assembly), 0);
    ASSERT_EQ(std::system("ca65 a.s && ld65 -t none -S 0 -D __STACKSTART__=0x10000 a.o -o same"),
              0);
    EXPECT_TRUE(read_file("same") == read_file(file)) << target;
  }
}

TEST_F(Placing, AHexFileHoldsTheSameRom) {
  ASSERT_EQ(xcc({"--target=rom", "--validate", "main.c", "-o", "a.hex"}), 0);
  EXPECT_TRUE(read_file("a.hex").starts_with(":10800000"));
  EXPECT_EQ(run("a.hex").output, "hi\n");
  EXPECT_EQ(run("a.hex").status, 42);
}

TEST_F(Placing, TheHeapTakesTheLargestRoomBesideAFixedObject) {
  const std::string source =
      "#include <stdlib.h>\nchar screen[1000] __at(AT); void *volatile block;"
      "int main(void) { block = malloc(33000U); return block != 0; }";
  for (const char* place : {"-DAT=0x3000", "-DAT=0xB000"})
    EXPECT_EQ(status_of(source, {place}), 1) << place;
}

TEST_F(Placing, RecursionAndTheHeapFitTheNes) {
  const std::string source = R"(#include <stdlib.h>
    volatile char large[600];
    volatile unsigned char depth = DEPTH;
    long walk(unsigned char n) {
      volatile long *cell = malloc(4);
      *cell = n;
      const long a = *cell, b = *cell, c = *cell, d = *cell;
      free((void *)cell);
      return n == 0 ? 0 : (((walk(n - 1) ^ a) + b) ^ c) - d;
    }
    int main(void) { large[depth] = 1; return walk(depth) == 12345 ? 1 : 42; })";
  EXPECT_EQ(status_of(source, {"--target=nes", "-DDEPTH=20"}), 42);
  EXPECT_EQ(status_of(source, {"--target=nes", "-DDEPTH=200"}), 139);
  EXPECT_EQ(status_of(source, {"--target=c64", "-DDEPTH=200"}), 139);
}

}  // namespace
}  // namespace xcc
