#include "compiler/inspect/pass_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "semantics/support/text.h"

namespace xcc {

static int64_t count_instructions_in(const std::string& code) {
  return std::ranges::count_if(split_lines(code), [](const std::string& line) {
    return line.starts_with(' ') && !line.starts_with("  table(");
  });
}

static std::chrono::nanoseconds time_of_this_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void PassTable::enter(std::string_view stage) {
  const std::chrono::nanoseconds now = time_of_this_thread();
  if (!stage_.empty()) rows_[stage_].time += now - entered_;
  stage_ = stage;
  entered_ = now;
}

void PassTable::count(const StepView& step) {
  Row& row = rows_[std::string(step.pass)];
  ++row.steps;
  row.instructions += count_instructions_in(step.after()) - count_instructions_in(step.before());
}

void PassTable::forget_steps() {
  for (auto& [name, row] : rows_) row = {row.time};
}

std::string PassTable::print() const {
  std::vector<std::pair<std::string, Row>> rows(rows_.begin(), rows_.end());
  std::ranges::sort(rows, std::greater{}, [](const auto& row) { return row.second.time; });
  Row total;
  for (const auto& [name, row] : rows)
    total = {total.time + row.time, total.steps + row.steps, total.instructions + row.instructions};
  rows.emplace_back("total", total);

  std::string text = fmt::format("{:<24} {:>9} {:>6} {:>6} {:>13}\n", "pass", "ms", "share",
                                 "steps", "instructions");
  for (const auto& [name, row] : rows) {
    const std::chrono::duration<double, std::milli> time = row.time;
    const double share = total.time.count() == 0 ? 0 : time / total.time;
    text += fmt::format("{:<24} {:>9.2f} {:>5.1f}%", name, time.count(), 100 * share);
    text += row.steps == 0 ? "\n" : fmt::format(" {:>6} {:>+13}\n", row.steps, row.instructions);
  }
  return text;
}

}  // namespace xcc
