// Does a job in a process of its own, so that its crash or hang cannot end ours.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <string>

namespace xcc::fuzz {

// The process that makes one must have only one thread. A child ends when its parent does, and
// leaves Ctrl-C to it.
class Child {
 public:
  struct Result {
    enum class End : uint8_t {
      finished,
      troubled,  // the job threw InputError
      crashed,
      timed_out,
      killed,  // from outside
    };
    End end = End::finished;
    std::string text;  // what the job gave, or how it ended
  };

  // The seconds are the processor's, so that a busy machine makes nothing a hang. 0 is no limit.
  Child(const std::function<std::string()>& job, unsigned seconds);
  Child(const Child&) = delete;
  ~Child();

  // For a job to call: its time starts anew.
  static void allow(unsigned seconds);

  // Can be polled: it is ready once the job is over.
  int descriptor() const { return output_; }
  Result wait();

 private:
  pid_t id_ = 0;
  int output_ = -1;
};

// A line that a child writes as it goes, and that its parent can still read after a crash.
class Breadcrumb {
 public:
  Breadcrumb();
  Breadcrumb(const Breadcrumb&) = delete;
  ~Breadcrumb();

  void write(std::string_view text);
  std::string read() const { return shared_; }

 private:
  char* shared_;
};

}  // namespace xcc::fuzz
