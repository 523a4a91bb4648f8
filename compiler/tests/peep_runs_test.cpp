// xcc-peep against the simulator: its cc65 profile, and random routines before and after.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "compiler/peep/compare.h"
#include "compiler/peep/optimise.h"
#include "compiler/tests/peep_machine.h"
#include "semantics/support/text.h"

namespace xcc::peep {
namespace {

constexpr std::string_view kCc65Heading =
    ".fopt compiler, \"cc65 v 2.18\"\n.autoimport on\n.importzp sp, sreg, regsave, tmp1, ptr1\n";

std::vector<std::string> routine_names() {
  std::vector<std::string> names;
  for (const Routines& row : runtime_routines())
    std::ranges::copy(words_in(row.names), std::back_inserter(names));
  return names;
}

std::string as_lines(std::string text) {
  std::ranges::replace(text, '|', '\n');
  return text + "\n";
}

std::vector<uint8_t> values_of(const std::vector<mir::Location>& places, Bench& bench,
                               const Bench::Run& run) {
  std::vector<uint8_t> values;
  values.reserve(places.size());
  for (const mir::Location& place : places) values.push_back(value_of(place, bench, run));
  return values;
}

std::vector<mir::Location> all_but(const std::vector<mir::Location>& some) {
  std::vector<mir::Location> rest = locations_in(kEverything);
  std::erase_if(rest,
                [&](const mir::Location& each) { return std::ranges::count(some, each) != 0; });
  return rest;
}

class PeepProfile : public testing::Test {
 protected:
  void SetUp() override {
    if (!find_tool("ld65")) GTEST_SKIP() << "cc65 is not installed";
  }
  static constexpr int kTrials = 300;
};

TEST_F(PeepProfile, EachRoutineReadsAndChangesNoMoreThanItSays) {
  Bench bench{Library(routine_names())};
  for (const Routines& row : runtime_routines()) {
    const auto changed = locations_in(row.changes), kept = all_but(changed),
               unread = all_but(locations_in(row.reads));
    for (const std::string& name : words_in(row.names)) {
      int compared = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        Bench::Registers registers = bench.scramble();
        const Bench::Run first = bench.run(bench.library.address[name], registers);
        if (first.strays) continue;
        ASSERT_TRUE(first.has_returned) << name;
        ASSERT_EQ(values_of(kept, bench, first), values_of(kept, bench, {registers})) << name;
        const std::vector<uint8_t> results = values_of(changed, bench, first);
        for (const mir::Location& place : unread) change(place, bench, registers);
        const Bench::Run second = bench.run(bench.library.address[name], registers);
        ASSERT_EQ(values_of(changed, bench, second), results) << name;
        ASSERT_EQ(lasting_writes(bench, second), lasting_writes(bench, first)) << name;
        ++compared;
      }
      EXPECT_GT(compared, kTrials / 4) << name;
    }
  }
}

TEST_F(PeepProfile, EachModelDoesWhatItsRoutineDoes) {
  Bench bench{Library(routine_names())};
  const auto all = locations_in(kEverything);
  int models = 0;
  for (const std::string& name : routine_names()) {
    if (model_of(name).empty()) continue;
    ++models;
    const auto code =
        bench.assemble(std::string(kCc65Heading) + as_lines(model_of(name) + " | rts"));
    for (int trial = 0; trial < kTrials; ++trial) {
      const Bench::Registers registers = bench.scramble();
      const Bench::Run real = bench.run(bench.library.address[name], registers),
                       model = bench.run(code, registers);
      ASSERT_EQ(values_of(all, bench, model), values_of(all, bench, real)) << name;
      ASSERT_EQ(model.written, real.written) << name;
    }
  }
  EXPECT_GT(models, 0);
}

// Expands the grammar in fixtures/peep/random.txt.
class Generator {
 public:
  Generator() {
    for (const std::string& line : split_lines(read_file("fixtures/peep/random.txt"))) {
      const size_t colon = line.find(": ");
      if (!line.empty() && line[0] != '#')
        choices_[line.substr(0, colon)].push_back(line.substr(colon + 2));
    }
  }

  std::string expand(const std::string& name) {
    const std::vector<std::string>& choices = choices_.at(name);
    const std::string label = std::to_string(++labels_),
                      choice = choices[random_() % choices.size()];
    std::string text;
    for (size_t i = 0; i < choice.size(); ++i) {
      const size_t end = choice[i] == '{' ? choice.find('}', i) : i;
      text += end != i           ? expand(choice.substr(i + 1, end - i - 1))
              : choice[i] == '%' ? label
                                 : choice.substr(i, 1);
      i = end;
    }
    return text;
  }

 private:
  std::map<std::string, std::vector<std::string>> choices_;
  std::mt19937 random_{65};
  unsigned labels_ = 0;
};

class PeepRandom : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (is_cc65 && !find_tool("ld65")) GTEST_SKIP() << "cc65 is not installed";
    if (is_cc65) bench = Bench(Library(routine_names()));
  }

  std::string next_routine() {
    dialect.plain =
        bench.random() % 2 == 0 ? std::set<std::string>{"one", "two"} : std::set<std::string>{};
    return (is_cc65 ? std::string(kCc65Heading) : "") +
           as_lines(generator.expand(is_cc65 ? "function" : "routine"));
  }

  // Gives false if no run could be compared. One that strays has broken the profile's rules.
  bool expect_same_runs(const std::string& before, const std::string& after, int runs) {
    std::vector<mir::Location> results = locations_in(is_cc65 ? kResult : "a x y c z n v");
    const std::vector<uint8_t> old_code = bench.assemble(before), new_code = bench.assemble(after);
    has_grown = new_code.size() > old_code.size();
    bool has_compared = false;
    for (; runs > 0; --runs) {
      const Bench::Registers registers = bench.scramble();
      const Bench::Run old = bench.run(old_code, registers);
      if (old.strays || !old.has_returned) continue;
      const Bench::Run now = bench.run(new_code, registers);
      const auto effects = [&](const Bench::Run& run) {
        return std::tuple(run.has_returned, run.registers.s, run.registers.d,
                          values_of(results, bench, run),
                          is_cc65 ? lasting_writes(bench, run) : run.written, run.device_cycles);
      };
      EXPECT_EQ(effects(now), effects(old)) << before << "\nbecame\n" << after;
      has_compared = true;
    }
    return has_compared;
  }

  const bool is_cc65 = GetParam();
  Bench bench;
  Generator generator;
  Dialect dialect;
  bool has_grown = false;  // in the last comparison
};

TEST_P(PeepRandom, RoutinesBehaveTheSameBeforeAndAfter) {
  constexpr int kRoutines = 5000, kProveEvery = 25;
  int changed = 0;
  for (int compared = 0; compared < kRoutines && !HasFailure();) {
    const std::string before = next_routine();
    const Optimised result = optimise({"in.s", before}, {dialect, compared % kProveEvery == 0});
    EXPECT_TRUE(result.report.verdict == Verdict::proved && result.report.rolled_back.empty())
        << describe(result.report, "") << before;
    if (!expect_same_runs(before, result.text, 4)) continue;
    EXPECT_FALSE(has_grown) << before;
    ++compared;
    changed += result.text != before;
  }
  EXPECT_GT(changed, kRoutines / 2);
}

TEST_P(PeepRandom, ARewriteThatIsProvedBehavesTheSame) {
  constexpr int kRoutines = 150;
  std::map<Verdict, int> verdicts;
  for (int count = 0; count < kRoutines && !HasFailure(); ++count) {
    const std::string before = next_routine();
    std::vector<std::string> lines = split_lines(optimise({"in.s", before}, {dialect}).text);
    const size_t place = bench.random() % (lines.size() - 1);
    if (count % 2 == 0) std::swap(lines[place], lines[place + 1]);
    if (count % 2 != 0)
      lines[place] =
          count % 4 == 1 ? "" : as_lines(lines[place] + "|" + generator.expand("register"));
    std::string after;
    for (const std::string& line : lines) after += line + "\n";
    try {
      bench.assemble(after);
      const Verdict verdict = compare({"in.s", before}, {"out.s", after}, dialect).verdict;
      ++verdicts[verdict];
      if (verdict == Verdict::proved) expect_same_runs(before, after, 20);
    } catch (const InputError&) {
      continue;  // the change has left no valid file
    }
  }
  EXPECT_GT(verdicts[Verdict::proved], kRoutines / 20);
  EXPECT_GT(verdicts[Verdict::refuted] + verdicts[Verdict::not_proved], kRoutines / 5);
}

INSTANTIATE_TEST_SUITE_P(, PeepRandom, testing::Bool(),
                         [](const auto& is_cc65) { return is_cc65.param ? "Cc65" : "ByHand"; });

}  // namespace
}  // namespace xcc::peep
