#include "fuzz/campaign/campaign.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <ctime>
#include <deque>
#include <list>
#include <random>
#include <set>
#include <utility>

#include "fuzz/campaign/folder.h"
#include "fuzz/campaign/store.h"
#include "fuzz/support/child.h"
#include "fuzz/support/words.h"
#include "fuzz/triage/reduce.h"
#include "semantics/support/error.h"

namespace xcc::fuzz {
namespace {

using End = Child::Result::End;

constexpr const char* kClearLine = "\r\33[K";

bool is_endless(SeedRange seeds) { return seeds.last == UINT32_MAX; }

// Its first second and its length. Periods lengthen as a run goes on, so that they stay few.
std::string period_of(std::time_t start, std::time_t now) {
  const auto elapsed = static_cast<uint64_t>(std::max<std::time_t>(now - start, 0));
  const uint64_t length = std::max<uint64_t>(std::bit_floor(elapsed) / 32, 1);
  return fmt::format("{} {}", start + elapsed / length * length, length);
}

struct Worker {
  Worker(std::optional<uint32_t> of, const std::function<std::string()>& job)
      : seed(of), child(job, 0) {}

  std::optional<uint32_t> seed;  // nothing if it reduces
  Child child;
};

class Coordinator {
 public:
  Coordinator(const Campaign& campaign, std::ostream& log)
      : campaign_(campaign),
        log_(log),
        store_(campaign.folder, Store::If::missing_create),
        folder_(campaign.folder) {
    for (const auto& entry : store_.best_examples()) meet(entry.second);
  }

  void run() {
    if (campaign_.seeds) take_up(*campaign_.seeds);
    if (!folder_.set_space_aside())
      trouble_ = fmt::format("the disk of '{}' is full", campaign_.folder);
    while (!campaign_.is_stopped() && !(campaign_.stops_at_first_bug && has_found_bug_)) {
      // The workers start first, so that they do not wait for the disk.
      while (trouble_.empty() && workers_.size() < campaign_.jobs && start_worker()) continue;
      save();
      if (workers_.empty() && trouble_.empty()) break;
      workers_.empty() ? wait_for_disk() : collect();
      show_progress();
    }
    workers_.clear();
    if (campaign_.is_on_terminal) log_ << kClearLine;
    if (!save() && !save()) throw InputError(trouble_);
    if (campaign_.is_stopped()) say("xcc-fuzz: stopped; the same command resumes");
  }

 private:
  void say(const std::string& line) {
    log_ << (campaign_.is_on_terminal ? kClearLine : "") << line << '\n' << std::flush;
  }

  // Says what the user might not expect.
  void take_up(SeedRange seeds) {
    next_seed_ = seeds.first;
    done_earlier_ = store_.count_seeds(seeds, campaign_.plan);
    if (done_earlier_ != 0) {
      say(fmt::format("xcc-fuzz: leaving out {}, done before", counted(done_earlier_, "seed")));
    } else if (const auto plans = store_.count_seeds_by_plan();
               plans.size() > plans.count(campaign_.plan)) {
      say("xcc-fuzz: the build of xcc or the options have changed, so no seed is left out");
    }
    if (is_endless(seeds))
      say(fmt::format("xcc-fuzz: running until Ctrl-C, with the results in '{}'",
                      campaign_.folder));
  }

  // Gives whether its cause is new.
  bool meet(const Finding& example) {
    const bool is_new = causes_.insert(cause_of(example)).second;
    if (is_new && campaign_.reduce && awaits_reduction(example)) unreduced_.push_back(example);
    return is_new;
  }

  void start(std::optional<uint32_t> seed, const std::function<Judgement()>& job) {
    workers_.emplace_back(seed, [&] {
      setenv("TMPDIR", folder_.scratch().c_str(), 1);
      return encode(job());
    });
  }

  bool start_worker() {
    if (!unreduced_.empty()) {
      say("xcc-fuzz: reducing " + path_of(unreduced_.front()));
      start({}, [&] {
        Judgement result;
        result.findings = {timed(result.tallies, "reducing",
                                 [&] { return campaign_.reduce(unreduced_.front()); })};
        return result;
      });
      unreduced_.pop_front();
      return true;
    }
    if (!campaign_.seeds) return false;
    const uint64_t seed = store_.first_missing_from(next_seed_, campaign_.plan);
    if (seed > campaign_.seeds->last) return false;
    start(seed, [&] { return campaign_.judge(seed); });
    next_seed_ = seed + 1;
    return true;
  }

  void collect() {
    constexpr int kMilliseconds = 250;
    std::vector<pollfd> waiting;
    for (const Worker& worker : workers_) waiting.push_back({worker.child.descriptor(), POLLIN});
    if (poll(waiting.data(), waiting.size(), kMilliseconds) <= 0) return;
    auto worker = workers_.begin();
    for (const pollfd& polled : waiting) {
      if (polled.revents != 0) receive(worker->seed, worker->child.wait());
      worker = polled.revents != 0 ? workers_.erase(worker) : std::next(worker);
    }
    const int64_t before = std::exchange(clock_, microseconds_used());
    count(topic::kMicroseconds, kWholeRun, clock_ - before);
  }

  void receive(std::optional<uint32_t> seed, const Child::Result& result) {
    if (result.end == End::finished) return record(seed, decode_judgement(result.text));
    if (!seed) return say("xcc-fuzz: warning: a reduction failed: " + result.text);
    if (result.end == End::troubled) {
      trouble_ = result.text;
    } else if (result.end == End::killed) {
      record(seed, {.skipped_because = "was killed"});
    } else {
      record(seed, {.findings = {{.kind = Finding::Kind::crash,
                                  .stage = "xcc-fuzz",
                                  .detail = result.text,
                                  .file_name = fmt::format("seed-{}.txt", *seed)}}});
    }
  }

  void count(const std::string& topic, const std::string& name, int64_t more = 1) {
    unsaved_.tallies[topic][name] = totals_[topic][name] += more;
  }

  void record(std::optional<uint32_t> seed, const Judgement& judgement) {
    for (const auto& [topic, counts] : judgement.tallies) {
      for (const auto& [name, more] : counts) count(topic, name, more);
    }
    for (const Finding& finding : judgement.findings) unsaved_.examples.push_back(finding);
    if (!seed) {
      const Finding& reduced = judgement.findings.at(0);
      return say(describe_reduction(path_of(reduced), reduced, reduced.reduced_program));
    }

    unsaved_.seeds.push_back(*seed);
    if (!judgement.cycles.empty()) unsaved_.cycles[judgement.digest] = judgement.cycles;
    ++finished_;
    troubles_in_a_row_ = 0;
    count(topic::kThroughput, period_of(start_, std::time(nullptr)));
    if (judgement.findings.empty() && !judgement.skipped_because.empty())
      return count(topic::kSkipped, judgement.skipped_because);
    count(topic::kOutcomes, judgement.findings.empty() ? kAgreed : kWithFindings);
    for (const Finding& finding : judgement.findings) {
      count(topic::kCauses, cause_of(finding));
      has_found_bug_ |= is_bug(finding);
      if (meet(finding)) say(path_of(finding) + ": " + cause_of(finding));
    }
  }

  std::string path_of(const Finding& example) const {
    return campaign_.folder + "/" + shortest_file(example);
  }

  // What cannot be saved stays in hand, and the next try has the reserve to use.
  bool save() {
    if (unsaved_.tallies.empty()) return true;
    try {
      store_.absorb(campaign_.plan, run_, unsaved_);
      unsaved_ = {};
      return true;
    } catch (const InputError& error) {
      trouble_ = error.what();
      folder_.give_space_back();
      return false;
    }
  }

  // Trouble that comes back although there is room is not the disk's, and waiting will not end it.
  void wait_for_disk() {
    constexpr unsigned kMostTroubles = 3;
    if (++troubles_in_a_row_ >= kMostTroubles) throw InputError(trouble_);
    folder_.give_space_back();
    for (unsigned waited = 0; !save() || !folder_.set_space_aside(); ++waited) {
      if (campaign_.is_stopped()) return;
      if (waited >= campaign_.seconds_to_wait_for_disk)
        throw InputError(trouble_ + "; once there is room, the same command resumes the campaign");
      if (waited == 0) say(fmt::format("xcc-fuzz: {}; waiting for room", trouble_));
      sleep(1);
    }
    trouble_.clear();
    if (campaign_.seeds) next_seed_ = campaign_.seeds->first;
  }

  void show_progress() {
    constexpr std::time_t kSecondsBetweenLogLines = 30;
    const std::time_t now = std::time(nullptr);
    if (!campaign_.seeds || now - shown_ < (campaign_.is_on_terminal ? 1 : kSecondsBetweenLogLines))
      return;
    shown_ = now;
    const SeedRange seeds = *campaign_.seeds;
    const std::string line =
        fmt::format("{}{} seeds, {:.1f} a second, {}", done_earlier_ + finished_,
                    is_endless(seeds) ? "" : fmt::format(" of {}", seeds.last - seeds.first + 1),
                    static_cast<double>(finished_) / static_cast<double>(now - start_),
                    counted(causes_.size(), "finding"));
    log_ << (campaign_.is_on_terminal ? kClearLine + line : line + "\n") << std::flush;
  }

  const Campaign& campaign_;
  std::ostream& log_;
  Store store_;
  RunningFolder folder_;
  const std::time_t start_ = std::time(nullptr);
  const std::string run_ = fmt::format("{}-{:08x}", start_, std::random_device()());

  uint64_t next_seed_ = 0;
  std::list<Worker> workers_;
  std::set<std::string> causes_;
  std::deque<Finding> unreduced_;
  bool has_found_bug_ = false;

  Tallies totals_;  // of this run
  Records unsaved_;
  std::string trouble_;  // while there is any, no work is started
  unsigned troubles_in_a_row_ = 0;

  uint64_t done_earlier_ = 0, finished_ = 0;
  std::time_t shown_ = start_;
  int64_t clock_ = microseconds_used();
};

}  // namespace

void run_campaign(const Campaign& campaign, std::ostream& log) { Coordinator(campaign, log).run(); }

}  // namespace xcc::fuzz
