// Does a job in a process of its own, so that its crash or hang cannot end ours.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

namespace xcc::fuzz {

// The process that makes one must have only one thread.
class Child {
 public:
  struct Result {
    enum class End : uint8_t { finished, crashed, timed_out };
    End end = End::finished;
    std::string text;  // what the job gave, or how it died
  };

  Child(const std::function<std::string()>& job, unsigned seconds);
  Child(const Child&) = delete;
  ~Child();

  Result wait();

 private:
  pid_t id_ = 0;
  int output_ = -1;
};

}  // namespace xcc::fuzz
