// Proves steps on other threads while the compiler goes on as if they held.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <future>
#include <memory>

#include "verifier/verifier.h"

namespace xcc {

class BackgroundProofs {
 public:
  using Check = std::function<verifier::Result(verifier::Verifier&)>;

  BackgroundProofs(verifier::Settings settings, unsigned threads);
  ~BackgroundProofs();
  BackgroundProofs(const BackgroundProofs&) = delete;
  BackgroundProofs& operator=(const BackgroundProofs&) = delete;

  // The check owns all that it reads. Its verifier has studied `module`, if that is given.
  void add(std::shared_ptr<const ir::Module> module, Check check);
  // Waits for all of them.
  bool were_all_proved();
  // Once they have ended.
  void add_statistics_to(verifier::Statistics& total) const;
  void add_kept_apart_to(verifier::Extents& all) const;

 private:
  // Checks go to the lanes in turn, so what each solver sees, and so its answers, repeats.
  struct Lane {
    explicit Lane(const verifier::Settings& settings) : verifier(settings) {}
    verifier::Verifier verifier;
    std::shared_ptr<const ir::Module> studied;
    std::shared_future<void> last;
  };

  void wait_until(size_t pending);

  std::atomic<bool> has_failed_ = false;
  std::deque<Lane> lanes_;
  std::deque<std::shared_future<void>> pending_;
  size_t count_ = 0;
};

}  // namespace xcc
