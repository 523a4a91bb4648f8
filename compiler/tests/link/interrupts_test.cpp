// Programs with handlers, built by the command and run with interrupts.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compiler/tests/driver_fixture.h"
#include "semantics/image/ports.h"

namespace xcc {
namespace {

constexpr int kStackOfTheBoard = 224;

// Notes when the program prints, and how much of the stack it pushes on.
struct Watcher : sim::Observer {
  void before_instruction(const sim::Machine& machine) { top = 0x100 + machine.cpu.registers.s; }
  void after_cycle(sim::Access access) {
    ++cycles;
    if (!access.is_write) return;
    if (access.address == kOutputPort) output_cycles.push_back(cycles);
    if (access.address > top || access.address < top - 2) return;  // it is no push
    lowest = std::min(lowest, access.address);
    highest = std::max(highest, access.address);
  }
  int stack_bytes() const { return highest - lowest + 1; }

  uint64_t cycles = 0;
  std::vector<uint64_t> output_cycles;
  uint16_t top = 0, lowest = UINT16_MAX, highest = 0;
};

class Interrupts : public Driver {
 protected:
  std::string fixture(const std::string& name) const { return home / "fixtures/interrupts" / name; }

  // For the bare board, with nothing rolled back.
  Image proved(Arguments arguments) {
    arguments.insert(arguments.end(),
                     {"--target=rom", "--validate", "-o", "a.bin", "--map=map.json"});
    EXPECT_EQ(xcc(arguments), 0) << messages;
    EXPECT_CONTAINS(messages, ", 0 rolled back");
    return sim::read_program(read_file("a.bin"), "a.bin");
  }

  static nlohmann::json map() { return nlohmann::json::parse(read_file("map.json")); }

  static std::string source(const std::string& text, const std::string& name = "t.c") {
    write_file(name,
               "#include <interrupts.h>\n#define HANDLER __attribute__((interrupt)) void\n" + text);
    return name;
  }

  // With interrupts at random, the program gives this status within its bound on the stack.
  static void expect_status(const Image& image, sim::Settings settings, int status = 0) {
    settings.max_cycles = 50'000'000;
    Watcher watcher;
    const sim::Outcome outcome = sim::computer_for(image, settings)->run(watcher);
    EXPECT_EQ(outcome.end, sim::Outcome::End::exited) << outcome.reason;
    EXPECT_EQ(outcome.status, status);
    const nlohmann::json bound = map()["stack_bytes"];
    EXPECT_LE(watcher.stack_bytes(), bound.is_null() ? kStackOfTheBoard : bound.get<int>());
  }
};

TEST_F(Interrupts, TheFirmwareIsRightWithAnInterruptAtEveryCycle) {
  // The drives for the errors 100, 60, -80 and 230, and then the temperature for a reading of 200.
  const std::string drives = ">A7 7F 00 FF \n";
  const sim::Settings quiet{.max_cycles = 100'000,
                            .irq = {.period = 700},
                            .ports = {{0x5000, {100, 120, 30, 250, 0}},
                                      {0x5001, {8}},
                                      {0x6000, {200}},
                                      {0x6001, {0, 60, 110, 20}}}};
  for (const char* level : {"-O3", "-Os"}) {
    const Image image = proved({level, "-Werror", fixture("firmware.c")});
    Watcher plain;
    ASSERT_EQ(sim::computer_for(image, quiet)->run(plain).output, drives + "00 ");
    const uint64_t first = plain.output_cycles.front(),
                   last = plain.output_cycles[drives.size() - 2];
    ASSERT_GT(last - first, 3000U);
    for (uint64_t cycle = first; cycle <= last; ++cycle) {
      sim::Settings serial = quiet, timer = quiet;
      serial.irq.at = timer.nmi.at = cycle;
      ASSERT_EQ(sim::run_program(image, serial).output, drives + "00 ") << level << " at " << cycle;
      const sim::Outcome ticked = sim::run_program(image, timer);
      ASSERT_EQ(ticked.output, drives + "5E ") << level << " at " << cycle;
      ASSERT_EQ(ticked.status, 1) << level << " at " << cycle;
    }
  }
}

TEST_F(Interrupts, AHandlerSharesNoScratchWithWhatItInterrupts) {
  for (const char* level : {"-O0", "-O3", "-Os"}) {
    SCOPED_TRACE(level);
    expect_status(proved({level, fixture("reentry.c")}),
                  {.irq = {.mean_gap = 40'000}, .nmi = {.period = 50'021}});
    EXPECT_EQ(map()["recursive"], nlohmann::json::array({"descend"}));
  }
}

TEST_F(Interrupts, AHandlerHasItsOwnScratchInTheLibrary) {
  const std::string program = source(R"c(
    #include <math.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    volatile unsigned char runs, failures;
    static int compare(const void *a, const void *b) { return *(char *)a - *(char *)b; }
    static int is_wrong(long n, const char *wanted) {
      char text[32];
      sprintf(text, "%ld:%d", n, (int)sqrtf(n * 0.5f));
      if (strcmp(text, wanted) != 0 || strtol(text, 0, 10) != n) return 1;
      qsort(text, 5, 1, compare);
      return text[0] != '0';
    }
    HANDLER irq(void) { failures |= is_wrong(20000, "20000:100"); ++runs; }
    int main(void) {
      enable_interrupts();
      while (runs < 30) if (is_wrong(12800, "12800:80")) return 2;
      return failures;
    })c");
  ASSERT_EQ(xcc({"-O1", "--target=rom", "--map=map.json", program}), 0) << messages;
  expect_status(sim::read_program(read_file("a.bin"), "a.bin"), {.irq = {.mean_gap = 200'000}});
}

TEST_F(Interrupts, ObjectsThatAreNotVolatileStayInOrderThroughEveryPass) {
  for (const char* level : {"-O0", "-O1", "-O2", "-O3", "-Os"}) {
    SCOPED_TRACE(level);
    const Image image = proved({level, fixture("plain_ring.c")});
    for (uint64_t seed = 0; seed < 20; ++seed)
      expect_status(image, {.irq = {.mean_gap = 1500, .seed = seed}});
  }
}

TEST_F(Interrupts, AHandlerClearsDecimalModeAndGivesItBack) {
  const Image image = proved({source(R"(
    volatile unsigned char nine = 9, sum, decimal_sum;
    HANDLER irq(void) { sum = nine + 3; }
    int main(void) {
      __asm {
        sed
        cli
      wait:
        lda sum
        beq wait
        clc
        lda #9
        adc #3
        sta decimal_sum
        cld
      }
      return sum != 12 || decimal_sum != 0x12;
    })")});
  expect_status(image, {.irq = {.period = 500}});
}

TEST_F(Interrupts, AHandlerCallsAnAssemblyFileThatCallsC) {
  write_file("bridge.s", ".export _bridge\n.import _square\n_bridge: jmp _square\n");
  const Image image = proved({"bridge.s", source(R"(
    unsigned bridge(unsigned);
    unsigned square(unsigned n) { return n * n + n / 3; }
    volatile unsigned char runs, failures;
    HANDLER irq(void) { failures |= bridge(201) != 40468; ++runs; }
    int main(void) {
      enable_interrupts();
      while (runs < 200) if (bridge(99) != 9834) return 1;
      return failures;
    })")});
  expect_status(image, {.irq = {.mean_gap = 2000}});
}

TEST_F(Interrupts, AVectorsNameInAnAssemblyFileIsNotIgnored) {
  write_file("own.s", ".export _nmi\n_nmi: rti\n");
  EXPECT_EQ(xcc({"--target=nes", "own.s", "main.c"}), 1);
  EXPECT_CONTAINS(messages, "a vector leads to 'nmi'");
}

TEST_F(Interrupts, TheTrapLeavesRoomForTheHandlersAndCallsTheHook) {
  const std::string program = source(R"(
    #include <stdio.h>
    volatile unsigned long long wide = 123456789012345;
    volatile unsigned long long quotient;
    volatile unsigned char depth;
    HANDLER irq(void) { quotient = wide / (depth + 1); }
    void __stack_overflow(void) { puts(depth > 40 ? "deep" : "shallow"); }
    void descend(void) {
      ++depth;
      for (volatile unsigned i = 0; i < 2000; ++i) {}
      descend();
      --depth;
    }
    int main(void) {
      quotient = wide / (depth + 1);
      enable_interrupts();
      descend();
    })");
  for (const char* level : {"-O1", "-O3"}) {
    const Image image = proved({level, program});
    const sim::Settings settings{.irq = {.period = 40'000}};
    expect_status(image, settings, 139);
    EXPECT_EQ(sim::run_program(image, settings).output, "deep\n");
  }
}

TEST_F(Interrupts, TheStackBoundHoldsOverTheFixtures) {
  constexpr uint64_t kMostCycles = 2'000'000'000;
  unsigned bounded = 0;
  for (const char* folder : {"fixtures/programs", "fixtures/bench"}) {
    for (const fs::path& path : fs::directory_iterator(home / folder)) {
      if (path.extension() != ".c") continue;
      SCOPED_TRACE(path);
      ASSERT_EQ(xcc({"-q", "-O2", path, "--map=map.json"}), 0) << messages;
      const nlohmann::json found = map();
      EXPECT_EQ(found["stack_bytes"].is_null(), !found["recursive"].empty());
      if (found["stack_bytes"].is_null()) continue;
      Watcher watcher;
      const Image image = sim::read_program(read_file("a.xex"), "a.xex");
      const sim::Outcome outcome = sim::computer_for(image, {kMostCycles})->run(watcher);
      EXPECT_EQ(outcome.end, sim::Outcome::End::exited) << outcome.reason;
      EXPECT_LE(watcher.stack_bytes(), found["stack_bytes"].get<int>());
      ++bounded;
    }
  }
  EXPECT_GT(bounded, 20U);
}

TEST_F(Interrupts, TheExamplesOfOtherMachinesAreProved) {
  for (const std::string target : {"atari", "c64", "nes"}) {
    EXPECT_EQ(
        xcc({"--target=" + target, "--validate-report=r.json", "-Werror", fixture(target + ".c")}),
        0)
        << messages;
    const auto report = nlohmann::json::parse(read_file("r.json"));
    EXPECT_TRUE(report["rolled_back"].empty());
    EXPECT_GT(report["stack_bytes"].get<int>(), 5);
  }
  EXPECT_EQ(run("a.nes").status, 60);
}

struct Message {
  const char* flag;
  const char* program;
  const char* text;  // or none if there must be no message
  int status = 0;
};

constexpr Message kMessages[] = {
    {"--target=rom", "char c; HANDLER irq(void) { c = 1; } int main(void) { return c; }",
     "t.c:3: warning: 'c' is shared by the main program and the handler 'irq', but is not "
     "volatile"},
    {"--target=rom", "char c = 1, d; HANDLER irq(void) { d += c; } int main(void) { return c; }"},
    {"--target=rom",
     "char a, b; void bump(char *p) { ++*p; } HANDLER irq(void) { bump(&a); }"
     "int main(void) { bump(&b); return b; }"},
    {"--target=rom",
     "volatile int n; HANDLER irq(void) { ++n; } int main(void) { enable_interrupts(); return n; }",
     "between the 2 bytes of this access [-Wshared-tearing]"},
    {"--target=rom",
     "volatile int n; HANDLER irq(void) { ++n; }"
     "int main(void) { n = 5; enable_interrupts(); disable_interrupts(); return n; }"},
    {"--target=rom",
     "volatile int n; HANDLER nmi(void) { ++n; } int main(void) { disable_interrupts(); return n; "
     "}",
     "[-Wshared-tearing]"},
    {"--target=rom", "HANDLER on_irq(void) {} int main(void) { return 0; }", "[-Wunused-handler]"},
    {"--target=rom", "void irq(void) {} int main(void) { return 0; }", "a vector leads to 'irq'",
     1},
    {"--target=c64", "#include <c64.h>\nHANDLER h(void) {} int main(void) { CINV = h; }",
     "the vector at $0314 needs 'h' to be declared with __attribute__((vbi))", 1},
    {"-O3", "void __stack_overflow(void) {} int main(void) { __stack_overflow(); }",
     "only the trap", 1},
    {"-Werror=unused-handler", "HANDLER h(void) {} int main(void) { return 0; }",
     "error: no vector", 1},
    {"-Wno-unused-handler", "HANDLER h(void) {} int main(void) { return 0; }"},
};

TEST_F(Interrupts, MistakesGetMessages) {
  for (const auto& [flag, program, text, status] : kMessages) {
    SCOPED_TRACE(program);
    EXPECT_EQ(xcc({"-q", flag, source(program)}), status);
    if (text == nullptr) {
      EXPECT_EQ(messages, "");
    } else {
      EXPECT_CONTAINS(messages, text);
    }
  }
}

TEST_F(Interrupts, HandlersThatCannotAllFitOnTheStackAreAnError) {
  std::string program = "volatile char v; int main(void) { return 0; }\n";
  for (int i = 0; i < 60; ++i) program += fmt::format("HANDLER h{0}(void) {{ v = {0}; }}\n", i);
  EXPECT_EQ(xcc({"-w", source(program)}), 1);
  EXPECT_CONTAINS(messages, "its calls need 242 bytes of the hardware stack, which has 224");
}

// Only the main program writes it, so its reads stay plain. They must also stay where they are.
TEST_F(Interrupts, NoReadIsAddedToAnExposedObjectThatAHandlerShares) {
  const std::string file = source(R"(
    unsigned char level[2], out[40], seen;
    unsigned char *volatile where = level;
    volatile unsigned char n = 40;
    HANDLER irq(void) { seen = where[1]; }
    int main(void) {
      level[1] = n;
      for (unsigned char i = 0, end = n; i < end; i++) if (i & 2) out[i] = level[1] + i;
      unsigned char first = level[0];
      if (n & 1) out[3] = first; else out[n - 2] = first + 1;
      return out[n - 1] + out[n - 2];
    })");
  expect_status(proved({file}), {}, 80);
}

}  // namespace
}  // namespace xcc
