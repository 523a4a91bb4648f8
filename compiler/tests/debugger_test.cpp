// -g, from the compiler to the simulator's debugger, profiler and trace.
#include "sim/debug/debugger.h"

#include <gtest/gtest.h>

#include <climits>
#include <sstream>

#include "compiler/tests/driver_fixture.h"
#include "sim/debug/profile.h"
#include "sim/debug/trace.h"

namespace xcc {
namespace {

constexpr std::string_view kSource = R"(#include <stdio.h>
struct point { int x; signed char y; char name[6]; unsigned flag : 3; struct point *next; };
struct point origin = {-3, -4, "home", 5, &origin};
int table[5] = {100, 200, 300, 400, 500};
static int spare = 7;
static unsigned calls;
volatile unsigned char seed = 3;
static int square(int value) {
  int result = value * value;
  calls++;
  return result + spare;
}
__attribute__((noinline)) int fact(int n) {
  if (n < 2)
    return 1;
  return n * fact(n - 1);
}
static int twice(int n) { return n + n; }
int main(void) {
  int total = 0;
  float ratio = 1.5f;
  for (int i = 0; i < seed; i++) {
    table[i] += square(i + seed);
    total += table[i];
  }
  total += fact(seed + 1);
  total += twice(square(seed));
  printf("%d %s %u\n", total, origin.next->name, calls);
  return table[seed] - 391;
}
)";

class Debugging : public Driver {
 protected:
  void build(const std::string& level, std::string_view source = kSource) {
    write_file("t.c", source);
    ASSERT_EQ(xcc({"-g", "-w", level, "t.c"}), kSuccess) << messages;
    const std::string file = read_file("a.xex");
    image = sim::read_program(file, "a.xex");
    map.emplace(sim::find_debug_info("a.xex", file).value());
  }

  static std::string captured(const std::function<void(std::FILE*)>& write) {
    std::FILE* log = std::fopen("log", "w");
    write(log);
    std::fclose(log);
    return read_file("log");
  }

  // What the commands after `setup` print. Semicolons separate them.
  std::string debug(const std::string& setup, const std::string& commands,
                    sim::Settings settings = {}) {
    std::istringstream script(setup + ";MARK;" + commands);
    const auto next = [&]() -> std::optional<std::string> {
      std::string line;
      return std::getline(script, line, ';') ? std::optional(line) : std::nullopt;
    };
    const std::string text = captured([&](std::FILE* log) {
      settings.output = log;
      outcome = sim::run_debugger(image, settings, *map, {.read_command = next, .errors = log});
    });
    return text.substr(text.find('\n', text.find("\"mark\"")) + 1);
  }

  Image image;
  std::optional<sim::SourceMap> map;
  std::optional<sim::Outcome> outcome;
};

TEST_F(Debugging, TheCodeIsTheSameWithoutIt) {
  for (const char* level : {"-O0", "-O3", "-Os"}) {
    build(level);
    ASSERT_EQ(xcc({"-w", level, "t.c", "-o", "plain.xex"}), kSuccess);
    EXPECT_TRUE(read_file("a.xex") == read_file("plain.xex")) << level;
    EXPECT_FALSE(fs::exists("plain.xex.debug"));
  }
  const std::string direct = read_file("a.xex.debug");
  ASSERT_EQ(xcc({"-g", "-w", "-Os", "-c", "t.c"}), kSuccess);
  ASSERT_EQ(xcc({"-g", "t.o"}), kSuccess);
  EXPECT_TRUE(read_file("a.xex.debug") == direct);
}

TEST_F(Debugging, InformationOfAnotherBuildOrVersionIsRefused) {
  build("-O0");
  const std::string file = read_file("a.xex"), text = read_file("a.xex.debug");
  EXPECT_THROW(sim::find_debug_info("a.xex", file + '\0'), InputError);
  for (const auto& [from, to] :
       {std::pair<std::string, std::string>("\"version\":1", "\"version\":2"),
        {"\"function\":0", "\"function\":999"},
        {"\"files\"", "files"}}) {
    write_file("a.xex.debug", std::string(text).replace(text.find(from), from.size(), to));
    EXPECT_THROW(sim::find_debug_info("a.xex", file), InputError) << to;
  }
}

TEST_F(Debugging, EachMachineGetsItsEmulatorsLabels) {
  write_file(
      "t.c",
      "volatile char X[2] __at(0x0300); __attribute__((noinline)) void f(void) __at(0x9000);\n"
      "void f(void) { X[1] = 1; } int main(void) { f(); }");
  for (const auto& [target, path, data, code] :
       {std::tuple("atari", "a.xex.lab", "0300 X\n", "9000 f\n"),
        {"c64", "a.prg.vs", "al C:0300 .X_\n", "al C:9000 .f\n"},
        {"nes", "a.nes.mlb", "R:0300-0301:X\n", "P:1000:f\n"}}) {
    ASSERT_EQ(xcc({"-g", "--target", target, "t.c"}), kSuccess) << messages;
    EXPECT_CONTAINS(read_file(path), data);
    EXPECT_CONTAINS(read_file(path), code);
  }
}

TEST_F(Debugging, CommandsWithoutOptimisation) {
  build("-O0");
  for (const auto& [setup, commands, expected] : std::vector<std::array<std::string, 3>>{
           {"b square;r", "bt", "#0  square (value=3) at t.c:9\n#1  main () at t.c:23\n"},
           {"b t.c:11;r;c", "info args;info locals;p calls", "value = 4\nresult = 16\ncalls = 2\n"},
           {"start", "n;n;n;n;n",
            "21\t  float ratio = 1.5f;\n22\t  for (int i = 0; i < seed; i++) {\n"
            "23\t    table[i] += square(i + seed);\n24\t    total += table[i];\n22\t  for (int i = "
            "0; i < seed; i++) {\n"},
           {"b 23;r", "s;fin",
            "square (value=3) at t.c:9\n9\t  int result = value * value;\n"
            "main () at t.c:23\n23\t    table[i] += square(i + seed);\nValue returned is 16\n"},
           {"b twice;r", "p n", "n = 16\n"},
           {"b 28;r", "s", "727 home 4\n29\t  return table[seed] - 391;\n"},
           {"b fact if n == 2;r", "p n;up 2;p n",
            "n = 2\n#2  fact (n=4) at t.c:16\n16\t  return n * fact(n - 1);\nn = 4\n"},
           {"b 26;r", "p ratio;p table;p/x table[1]@2",
            "ratio = 1.5\ntable = {116, 223, 332, 400, 500}\ntable[1]@2 = {0xdf, 0x14c}\n"},
           {"start;set var origin.next = 0;set var origin.flag = 10", "p origin",
            "origin = {x = -3, y = -4, name = \"home\", flag = 2, next = 0x0000}\n"},
           {"start",
            "p origin.next->name[1];p *(&table[4] - 1) / 3 + 1;p (unsigned char)-2;whatis &table",
            "origin.next->name[1] = 111 'o'\n*(&table[4] - 1) / 3 + 1 = 134\n(unsigned char)-2 = "
            "254\ntype = int (*)[5]\n"},
           {"start;watch table[2]", "c",
            "\nWatchpoint 2: table[2], changed at t.c:23\nOld value = 300\nNew value = 332\n"
            "main () at t.c:24\n24\t    total += table[i];\n"},
           {"b square;r;d;watch value", "c",
            "\nWatchpoint 2 is deleted, since its function has returned.\n"
            "main () at t.c:23\n23\t    table[i] += square(i + seed);\n"},
           {"b square;ignore 1 2;r", "p value;dis;c;s",
            "value = 5\n727 home 4\n[The program exited with status 9]\nThe program is not being "
            "run.\n"},
           {"b 24;r;d;n", "u", "26\t  total += fact(seed + 1);\n"},
           {"b 23;r;d", "u;u", "24\t    total += table[i];\n26\t  total += fact(seed + 1);\n"},
           {"b 24;r", "display/x i;c;undisplay 1;clear 24;clear 24;c",
            "1: i = 0x0\n\nBreakpoint 1, main () at t.c:24\n24\t    total += table[i];\n"
            "1: i = 0x1\nDeleted breakpoint 1.\nThere is no breakpoint there.\n727 home 4\n"
            "[The program exited with status 9]\n"},
           {"b 10;r", "bt full 1", "#0  square (value=3) at t.c:10\n        result = 9\n"},
           {"start", "p sizeof table / sizeof(int);p 0 && 1/0;p seed ? 010 : 1/0;p '\\n' + ' '",
            "sizeof table / sizeof(int) = 5\n0 && 1/0 = 0\nseed ? 010 : 1/0 = 8\n'\\n' + ' ' = "
            "42\n"},
           {"start", "p none;p 1/0;p table[;b u.c:1;b 99;di;origin",
            "No symbol \"none\" in current context.\nDivision by zero.\nA syntax error in "
            "expression, near `'.\n"
            "No source file named u.c.\nThere is no code for t.c:99.\nAmbiguous command \"di\". "
            "Try \"help\".\n"
            "Undefined command \"origin\". Try \"help\".\n"},
       }) {
    EXPECT_EQ(debug(setup, commands), expected) << setup << ";" << commands;
  }
  EXPECT_CONTAINS(debug("start", "x/3dh table"), ": 100 200 300\n");
  EXPECT_CONTAINS(debug("start", "disas square"), "t.c:10\tcalls++;\n");
  EXPECT_CONTAINS(debug("start;set $x = 0x41;si", "i r"), "x      0x41    65\n");
}

TEST_F(Debugging, InnerNamesHideOuterOnesAndPointersLeadStraightToTheCallee) {
  build("-O0", R"(static int add(int k) { static int sum; return sum += k; }
    int main(void) {
      int x = 1, (*call)(int) = add;
      { int x = 2;
        call(x); }
      return call(x);
    })");
  EXPECT_EQ(debug("b 5;r", "p x"), "x = 2\n");
  EXPECT_EQ(debug("b add;r;c", "p sum;bt"),
            "sum = 2\n#0  add (k=1) at t.c:1\n#1  main () at t.c:6\n");
  EXPECT_EQ(debug("b add;r;c;up", "p x"), "x = 1\n");
}

TEST_F(Debugging, AFailingProgramStopsWhileItsCallsCanBeShown) {
  build("-O0", R"(#include <stdlib.h>
    unsigned char marks[3000];
    int deep(int n) { return deep(n + 1) + 1; }
    int main(void) {
      if (marks[2500]++ == 1) abort();
      return deep(0);
    })");
  EXPECT_CONTAINS(debug("", "r"), "The program has run out of stack.");
  EXPECT_EQ(outcome.value().status, 139);
  EXPECT_CONTAINS(debug("r", "bt"), " main () at t.c:6\n");
  EXPECT_EQ(debug("r", "p marks;c"),
            "marks = {0 <repeats 2500 times>, 1, 0 <repeats 499 times>}\n"
            "[The program exited with status 139]\n");
  EXPECT_CONTAINS(debug("start;set var marks[2500] = 1;c", "bt"), " main () at t.c:5\n");
  EXPECT_EQ(outcome.value().status, 134);
  debug("r;start", "");
  EXPECT_FALSE(outcome);
}

TEST_F(Debugging, EnumeratorsHaveTheirNames) {
  build("-O0", R"(enum way { LEFT = -1, STILL, RIGHT, FAR = 70000 };
    enum way first = LEFT, route[] = {RIGHT, FAR, 5};
    int main(void) {
      for (int i = 0; i < 2; i++)
        first = route[i];
      return first;
    })");
  EXPECT_EQ(
      debug("start", "p first;p route;p/d first;p FAR + 1;p (enum way)0"),
      "first = LEFT\nroute = {RIGHT, FAR, 5}\nfirst = -1\nFAR + 1 = 70001\n(enum way)0 = STILL\n");
  EXPECT_EQ(debug("b 5 if first == RIGHT;r", "p i;set var first = STILL;p first"),
            "i = 1\nfirst = STILL\n");
  EXPECT_CONTAINS(debug("start", "ptype first"), "    LEFT = -1,\n");
}

TEST_F(Debugging, EveryCallStopsOnceAtEveryLevel) {
  for (const char* level : {"-O0", "-O1", "-O2", "-O3", "-Os"}) {
    build(level);
    EXPECT_CONTAINS(debug("b square;ignore 1 99;r", "i b"), "hits: 4\n") << level;
    EXPECT_CONTAINS(debug("b fact;ignore 1 99;r", "i b"), "hits: 4\n") << level;
    EXPECT_EQ(debug("b t.c:26;r", "p table"), "table = {116, 223, 332, 400, 500}\n") << level;
  }
}

TEST_F(Debugging, SaysWhatTheOptimiserDid) {
  build("-O3");
  EXPECT_CONTAINS(debug("b square;r", "bt"), ", inlined into main\n");
  EXPECT_EQ(debug("b 26;r", "p spare;p total;p &table[1]"),
            "spare = <optimised out>\ntotal = <optimised out>\n"
            "The optimiser has split that value, so it has no one address.\n");
  EXPECT_CONTAINS(debug("start;watch table[1]", "c"), "Old value = 200\nNew value = 223\n");
}

TEST_F(Debugging, ANarrowedGlobalIsNotMisread) {
  build("-O3", R"(volatile unsigned char in;
    static long level;
    __attribute__((noinline)) void set(void) { level = in; }
    __attribute__((noinline)) int get(void) { return level / 3; }
    int main(void) { set(); return get(); })");
  EXPECT_CONTAINS(debug("b get;r", "p level"), "level = <optimised into a narrower form, at 0x");
}

TEST_F(Debugging, AnInterruptIsAFrameThatStepsPassOver) {
  const std::vector<uint8_t> nop_and_rti{0xEA, 0x40};
  build("-O0");
  image.segments.push_back({0x0600, nop_and_rti});
  image.segments.push_back({cpu::kNmiVector, {0x00, 0x06}});
  const sim::Settings often{.nmi = {.period = 37}};
  EXPECT_EQ(debug("start", "s 30", often), debug("start", "s 30"));
  EXPECT_CONTAINS(debug("b square;ignore 1 99;r", "i b", often), "hits: 4\n");
  EXPECT_TRUE(debug("b square;r;b *0x600;c", "bt", often)
                  .starts_with("#0  0x0600 in ?? ()\n    <interrupt>\n#1  square"));
}

TEST_F(Debugging, TheProfileAddsUpAndCountsInlinedCodeToItsFunction) {
  build("-O3");
  const sim::Profile profile = sim::run_profiled(*sim::computer_for(image, {}), *map, "a.xex");
  std::istringstream text(profile.callgrind);
  std::map<std::string, uint64_t> cycles;
  std::map<std::string, std::string> names;
  uint64_t total = 0;
  std::string function;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("calls=")) text.ignore(INT_MAX, '\n');  // the cost of the call
    if (line.starts_with("fn="))
      function = names.emplace(line.substr(3, line.find(')') - 2), line.substr(line.find(')') + 1))
                     .first->second;
    if (line.empty() || std::isdigit(line[0]) == 0) continue;
    total += std::stoull(line.substr(line.find(' ')));
    cycles[function + ":" + line.substr(0, line.find(' '))] +=
        std::stoull(line.substr(line.find(' ')));
  }
  EXPECT_EQ(total, sim::run_program(image).total_cycles);
  EXPECT_GT(cycles[" square:10"], 0);
  EXPECT_EQ(cycles[" main:10"], 0);
  EXPECT_CONTAINS(profile.table, "fact (t.c)");
  build("-O0");
  EXPECT_CONTAINS(sim::run_profiled(*sim::computer_for(image, {}), *map, "").callgrind,
                  "calls=3 13\n16 ");
}

TEST_F(Debugging, TheTraceEndsALineWithItsSource) {
  build("-O0");
  const std::string trace =
      captured([&](std::FILE* log) { sim::run_traced(*sim::computer_for(image, {}), *map, log); });
  EXPECT_CONTAINS(trace, "  ; t.c:15: return 1;\n");
}

TEST_F(Debugging, AStructIsDescribedOnceAndSeenThroughEveryPointer) {
  build("-O0", R"(struct ring { int weight; struct ring *next; } last = {7, &last};
      const struct ring *first = &last;
      int weigh(struct ring *link) { return link->weight; }
      int main(void) { return weigh(first->next); })");
  EXPECT_EQ(debug("b weigh;r", "p link->next->weight;p first->weight"),
            "link->next->weight = 7\nfirst->weight = 7\n");
  ASSERT_EQ(xcc({"-g", "-c", "t.c"}), kSuccess);
  const std::string object = read_file("t.o");
  EXPECT_EQ(object.find("weight"), object.rfind("weight"));
}

}  // namespace
}  // namespace xcc
