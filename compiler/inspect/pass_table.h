// The processor time and the effect of each pass.
#pragma once

#include <chrono>
#include <map>

#include "compiler/pipeline/options.h"

namespace xcc {

class PassTable {
 public:
  // The time until the next call goes to this stage, or to none if the name is empty.
  void enter(std::string_view stage);
  void count(const StepView& step);
  void forget_steps();

  // The slowest first.
  std::string print() const;

 private:
  struct Row {
    std::chrono::nanoseconds time{};
    int64_t steps = 0, instructions = 0;
  };

  std::map<std::string, Row> rows_;
  std::string stage_;
  std::chrono::nanoseconds entered_{};
};

}  // namespace xcc
