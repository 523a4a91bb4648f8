// The store and the workers, with judges that stand in for the compiler.
#include "fuzz/campaign/campaign.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <random>
#include <set>
#include <sstream>

#include "fuzz/campaign/plan.h"
#include "fuzz/campaign/report_page.h"
#include "fuzz/campaign/store.h"
#include "fuzz/support/child.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {
namespace {

using Kind = Finding::Kind;

Judgement judge_by_number(uint32_t seed) {
  if (seed % 10 == 5) return {.skipped_because = "does not finish"};
  if (seed % 10 != 7) return {};
  return {.findings = {{.kind = Kind::wrong_code,
                        .build = {"-O2"},
                        .stage = seed < 60 ? "sink" : "peephole",
                        .file_name = "seed-" + std::to_string(seed) + ".c",
                        .program = "</pre><script>document.body.remove()</script>\xFF\n"}}};
}

class Campaigns : public testing::Test {
 protected:
  Campaign campaign(const std::string& name, SeedRange seeds) {
    return {.folder = path_of(name), .seeds = seeds, .jobs = 3, .judge = judge_by_number};
  }
  Status status(const std::string& name) { return Status(path_of(name), Status::Detail::timeline); }
  std::string path_of(const std::string& name) { return workspace_.path_of(name); }

  Workspace workspace_;
  std::ostringstream log_;
};

constexpr const char* kHundredSeeds = R"(100 seeds: 80 agree, 10 with findings, 10 skipped
  10 skipped: does not finish
  4 with wrong code in peephole (seed-67.c)
  6 with wrong code in sink (seed-7.c)
)";

TEST_F(Campaigns, CountEverySeedOnceAndKeepAFewExamplesOfEachCause) {
  for (const SeedRange seeds : {SeedRange{1, 9}, {60, 69}, {1, 100}, {1, 100}})
    run_campaign(campaign("a/b", seeds), log_);
  EXPECT_EQ(describe(status("a/b")), kHundredSeeds);
  EXPECT_EQ(Database(path_of("a/b/campaign.db")).number("SELECT count(*) FROM examples"), 6);
  EXPECT_EQ(read_file(path_of("a/b/seed-7.c")), judge_by_number(7).findings[0].program);
}

TEST_F(Campaigns, MergingIsIdempotent) {
  for (const char* shard : {"1/3", "2/3", "3/3"})
    run_campaign(campaign({shard[0]}, *shard_of({1, 100}, shard)), log_);
  merge_campaigns(path_of("all"), {path_of("1"), path_of("3"), path_of("2")});
  const std::string merged = write_json(status("all"));
  merge_campaigns(path_of("1"), {path_of("all"), path_of("1")});
  merge_campaigns(path_of("all"), {path_of("1"), path_of("2")});
  EXPECT_EQ(write_json(status("all")), merged);
  EXPECT_EQ(status("all").seeds_done, 100);
  EXPECT_EQ(status("all").count(topic::kOutcomes, kAgreed), 80);
  EXPECT_THROW(merge_campaigns(path_of("new"), {path_of("absent")}), InputError);
  EXPECT_FALSE(std::filesystem::exists(path_of("new")));
}

TEST_F(Campaigns, AMergeKeepsAReducedExampleAlthoughItHasEnoughOthers) {
  run_campaign(campaign("a", {1, 30}), log_);
  Campaign reducing = campaign("b", {47, 47});
  reducing.reduce = [](Finding example) { return example.reduced_program = "short\n", example; };
  run_campaign(reducing, log_);
  merge_campaigns(path_of("a"), {path_of("b")});
  EXPECT_TRUE(describe(status("a")).ends_with("4 with wrong code in sink (seed-47.reduced.c)\n"));
  EXPECT_EQ(read_file(path_of("a/seed-47.reduced.c")), "short\n");
}

TEST_F(Campaigns, AnotherPlanChecksSeedsAgain) {
  Campaign again = campaign("a", {1, 4});
  run_campaign(again, log_);
  again.plan = "another";
  again.seeds = {3, 6};
  run_campaign(again, log_);
  EXPECT_TRUE(describe(status("a")).starts_with("6 seeds, in 8 checks: 7 agree"));
}

TEST_F(Campaigns, TheStoreKeepsSeedsAsRangesThatDoNotTouch) {
  constexpr uint32_t kCount = 100, kFirst = UINT32_MAX - kCount + 1;
  std::mt19937 random(1);
  std::set<uint64_t> expected;
  for (const char* name : {"a", "b"}) {
    Records records;
    while (records.seeds.size() < kCount) records.seeds.push_back(kFirst + random() % kCount);
    Store(path_of(name), Store::If::missing_create).absorb("plan", name, records);
    expected.insert(records.seeds.begin(), records.seeds.end());
  }
  merge_campaigns(path_of("a"), {path_of("b")});
  Store store(path_of("a"));
  int64_t ranges = 0;
  for (uint64_t seed = UINT32_MAX, missing = seed + 1; seed >= kFirst; --seed) {
    if (!expected.contains(seed)) missing = seed;
    ranges += missing == seed + 1;
    EXPECT_EQ(store.first_missing_from(seed, "plan"), missing);
  }
  EXPECT_EQ(Database(path_of("a/campaign.db")).number("SELECT count(*) FROM done"), ranges);
  EXPECT_EQ(store.count_distinct_seeds(), expected.size());
  EXPECT_EQ(store.count_seeds({kFirst + 10, kFirst + 20}, "plan"),
            std::distance(expected.lower_bound(kFirst + 10), expected.upper_bound(kFirst + 20)));
}

TEST_F(Campaigns, ACrashEndsOnlyItsCase) {
  Campaign crashing = campaign("a", {1, 4});
  crashing.judge = [](uint32_t seed) {
    return seed == 2 ? std::abort(), Judgement{} : Judgement{};
  };
  run_campaign(crashing, log_);
  EXPECT_EQ(status("a").count(topic::kOutcomes, kAgreed), 3);
  EXPECT_EQ(status("a").causes_of(Kind::crash), 1);
}

TEST(Children, GiveResultsOfAnyLength) {
  EXPECT_EQ(Child([] { return std::string(100'000, 'x'); }, 60).wait().text.size(), 100'000);
}

TEST(Signals, TwoAtOnceOnlyAskForAStop) {
  const auto job = [] {
    const auto is_stopped = watch_for_stop();
    if (is_stopped()) return "early";
    for (int i = 0; i < 2; ++i) std::raise(SIGINT);
    return is_stopped() ? "stopped" : "running";
  };
  EXPECT_EQ(Child(job, 0).wait().text, "stopped");
}

TEST(Children, AHangIsEndedAndLeavesItsBreadcrumb) {
  Breadcrumb place;
  const auto spin = [&] {
    while (place.read().size() < 9) place.write("sink");
    return std::string();
  };
  EXPECT_EQ(Child(spin, 1).wait().end, Child::Result::End::timed_out);
  EXPECT_EQ(place.read(), "sink");
}

TEST_F(Campaigns, ResumeAfterBeingKilled) {
  Campaign doomed = campaign("a", {1, 100});
  doomed.jobs = 1;
  doomed.judge = [](uint32_t seed) {
    if (seed == 50) kill(getppid(), SIGKILL);
    return judge_by_number(seed);
  };
  EXPECT_EQ(Child([&] { return run_campaign(doomed, log_), ""; }, 0).wait().end,
            Child::Result::End::killed);
  EXPECT_GE(status("a").seeds_done, 48);
  doomed.judge = judge_by_number;
  run_campaign(doomed, log_);
  EXPECT_EQ(describe(status("a")), kHundredSeeds);
}

TEST_F(Campaigns, StopWhenNothingMoreCanBeWrittenAndThenResume) {
  Campaign growing = campaign("a", {1, 100});
  growing.judge = [](uint32_t seed) {
    return Judgement{
        .tallies = {{"ballast", {{std::to_string(seed) + std::string(9000, '.'), 1}}}}};
  };
  const auto run_with_little_room = [&] {
    constexpr rlimit kRoom{600'000, 600'000};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &kRoom);
    return run_campaign(growing, log_), "";
  };
  EXPECT_EQ(Child(run_with_little_room, 0).wait().end, Child::Result::End::troubled);
  EXPECT_GT(status("a").seeds_done, 10);
  EXPECT_EQ(status("a").total("ballast"), status("a").seeds_done);
  run_campaign(growing, log_);
  EXPECT_EQ(status("a").total("ballast"), 100);
}

TEST_F(Campaigns, RunUntilStoppedAndReduceEachBugOnce) {
  Campaign endless = campaign("a", {});
  endless.reduce = [](Finding example) { return example.reduced_program = "short\n", example; };
  endless.is_stopped = [&] {
    return std::ranges::count(status("a").causes, "short\n", [](const Cause& cause) {
             return cause.example.reduced_program;
           }) == 2;
  };
  run_campaign(endless, log_);
  // A line as it starts and as it stops, and three for each bug.
  EXPECT_EQ(std::ranges::count(log_.str(), '\n'), 8) << log_.str();
  EXPECT_EQ(read_file(path_of("a/" + shortest_file(status("a").causes[0].example))), "short\n");
}

TEST_F(Campaigns, AStoreOfAnotherVersionOrOfNoneIsRefused) {
  run_campaign(campaign("a", {1, 1}), log_);
  Database(path_of("a/campaign.db")).run("PRAGMA user_version = 2");
  EXPECT_THROW(status("a"), InputError);
  write_file(path_of("a/campaign.db"), std::string(5000, 'x'));
  EXPECT_THROW(status("a"), InputError);
}

TEST_F(Campaigns, ThePageShowsProgramsAsTextInABrowser) {
  if (!find_tool("chromium")) GTEST_SKIP() << "chromium is not installed";
  run_campaign(campaign("a", {1, 100}), log_);
  write_file(path_of("page.html"), write_report_page(status("a")));
  const auto [succeeded, page] = workspace_.run(
      {"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--user-data-dir=profile",
       "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom",
       "file://" + path_of("page.html")});
  ASSERT_TRUE(succeeded) << page;
  for (const char* part : {"2 distinct findings", "<h3>wrong code in sink</h3>", "<svg",
                           "&lt;/pre&gt;&lt;script&gt;", "promote-locals"})
    EXPECT_NE(page.find(part), std::string::npos) << part;
  for (const char* part : {"<script", " src=", " href="})
    EXPECT_EQ(page.find(part), std::string::npos) << part;
}

TEST(Plans, ThoseThatCheckOtherwiseAreDescribedOtherwise) {
  const std::vector<Plan> plans{
      {},
      {.generators = {"c"}},
      {.validate_every = 1},
      {.avr_every = 1},
      {.limits = {.steps = 1}},
      {.validate_every = 1,
       .limits = {.steps = Plan().limits.steps, .lowest_validated = Level::O3}}};
  std::set<std::string> descriptions;
  for (const Plan& plan : plans) descriptions.insert(describe(plan));
  EXPECT_EQ(descriptions.size(), plans.size());
}

TEST(Seeds, RangesAndShardsAreChecked) {
  EXPECT_EQ(parse_seed_range("3..4294967295").last, UINT32_MAX);
  EXPECT_EQ(parse_seed_range("7").first, 7);
  EXPECT_EQ(parse_seed_range("7").last, 7);
  for (const char* bad : {"", "..", "1..", "5..4", "-1..2", "1...2", "1-5", "1..4294967296"})
    EXPECT_THROW(parse_seed_range(bad), UsageError) << bad;
  for (const char* bad : {"", "1", "0/2", "3/2", "1/", "a/b"})
    EXPECT_THROW(shard_of({}, bad), UsageError) << bad;
  EXPECT_EQ(shard_of({0, UINT32_MAX}, "2/2")->first, 0x8000'0000);
  EXPECT_FALSE(shard_of({5, 5}, "1/2"));
}

}  // namespace
}  // namespace xcc::fuzz
