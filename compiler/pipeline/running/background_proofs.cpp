#include "compiler/pipeline/running/background_proofs.h"

namespace xcc {

BackgroundProofs::BackgroundProofs(verifier::Settings settings, unsigned threads) {
  settings.seeks_counterexample = false;
  while (lanes_.size() < threads) lanes_.emplace_back(settings);
}

BackgroundProofs::~BackgroundProofs() {
  has_failed_ = true;
  for (const auto& check : pending_) check.wait();
}

void BackgroundProofs::add(std::shared_ptr<const ir::Module> module, Check check) {
  // Each holds a copy of the program, so the compiler must not run far ahead.
  constexpr size_t kMostPendingPerLane = 8;
  wait_until(kMostPendingPerLane * lanes_.size());
  Lane& lane = lanes_[count_++ % lanes_.size()];
  auto run = [this, &lane, earlier = lane.last, module = std::move(module),
              check = std::move(check)]() mutable {
    // Taken out, so that a future does not keep all the checks before it alive.
    if (earlier.valid()) std::exchange(earlier, {}).wait();
    if (has_failed_) return;
    if (module && std::exchange(lane.studied, module) != module) lane.verifier.study(*module);
    if (check(lane.verifier).verdict != verifier::Verdict::proved) has_failed_ = true;
  };
  pending_.push_back(lane.last = std::async(std::launch::async, std::move(run)));
}

void BackgroundProofs::wait_until(size_t pending) {
  for (; pending_.size() > pending; pending_.pop_front()) pending_.front().get();
}

bool BackgroundProofs::were_all_proved() {
  wait_until(0);
  return !has_failed_;
}

void BackgroundProofs::add_statistics_to(verifier::Statistics& total) const {
  for (const Lane& lane : lanes_) total += lane.verifier.statistics();
}

void BackgroundProofs::add_kept_apart_to(verifier::Extents& all) const {
  for (const Lane& lane : lanes_) {
    for (const auto& [object, size] : lane.verifier.kept_apart())
      all[object] = std::max(all[object], size);
  }
}

}  // namespace xcc
