#include "fuzz/campaign/campaign.h"

#include <fmt/core.h>

#include <atomic>
#include <charconv>
#include <filesystem>
#include <future>
#include <mutex>

#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc::fuzz {
namespace {

class Workers {
 public:
  Workers(const Campaign& campaign, std::ostream& log)
      : campaign_(campaign), log_(log), next_seed_(campaign.seeds.first) {}

  // A failure of the tools themselves, such as a full disk, stops every worker.
  void work() {
    try {
      for (uint64_t seed = next_seed_++; seed <= campaign_.seeds.last; seed = next_seed_++) {
        const std::optional<std::string> source = campaign_.generate(seed);
        const Judgement judgement =
            source ? campaign_.judge(*source) : Judgement{"cannot be generated"};
        if (campaign_.is_stopped()) return;
        record(seed, source.value_or(""), judgement);
      }
    } catch (...) {
      next_seed_ = uint64_t{campaign_.seeds.last} + 1;
      throw;
    }
  }

  Summary summary;

 private:
  void record(uint64_t seed, const std::string& source, const Judgement& judgement) {
    const std::scoped_lock lock(mutex_);
    if (!judgement.findings.empty()) {
      ++summary.with_findings;
      save(seed, source, judgement.findings);
    } else if (!judgement.skipped_because.empty()) {
      ++summary.skipped[judgement.skipped_because];
    } else {
      ++summary.agreed;
    }
  }

  void save(uint64_t seed, const std::string& source, const std::vector<Finding>& findings) {
    const std::string stem = fmt::format("{}/seed-{}", campaign_.folder, seed);
    std::string details;
    for (const auto& [kind, where, detail] : findings) {
      const std::string text = fmt::format("{} ({}): {}\n", name_of(kind), where, detail);
      log_ << stem << ".c: " << text.substr(0, text.find('\n')) << '\n' << std::flush;
      details += text;
    }
    write_file(stem + ".c", source);
    write_file(stem + ".txt", details);
  }

  const Campaign& campaign_;
  std::ostream& log_;
  std::atomic<uint64_t> next_seed_;
  std::mutex mutex_;  // guards the summary and the log
};

}  // namespace

SeedRange parse_seed_range(std::string_view text) {
  const auto seed = [&](std::string_view digits) {
    uint32_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc{} || end != digits.end()) {
      throw UsageError(fmt::format(
          "'{}' is not a range of seeds: write A..B, with numbers from 0 to {}", text, UINT32_MAX));
    }
    return value;
  };
  const size_t dots = text.find("..");
  const SeedRange range{seed(text.substr(0, dots)),
                        seed(dots == text.npos ? text : text.substr(dots + 2))};
  if (range.first > range.last)
    throw UsageError(fmt::format("the range of seeds '{}' runs backwards", text));
  return range;
}

Summary run_campaign(const Campaign& campaign, std::ostream& log) {
  std::error_code error;
  std::filesystem::create_directories(campaign.folder, error);
  if (error)
    throw InputError(fmt::format("cannot make '{}': {}", campaign.folder, error.message()));

  Workers workers(campaign, log);
  std::vector<std::future<void>> threads(campaign.jobs);
  for (auto& thread : threads) thread = std::async(std::launch::async, &Workers::work, &workers);
  for (auto& thread : threads) thread.get();
  return workers.summary;
}

std::string describe(const Summary& summary) {
  uint64_t skipped = 0;
  std::string reasons;
  for (const auto& [reason, count] : summary.skipped) {
    skipped += count;
    reasons += fmt::format("  {} skipped: {}\n", count, reason);
  }
  return fmt::format("{} seeds: {} agree, {} with findings, {} skipped\n{}",
                     summary.agreed + summary.with_findings + skipped, summary.agreed,
                     summary.with_findings, skipped, reasons);
}

}  // namespace xcc::fuzz
