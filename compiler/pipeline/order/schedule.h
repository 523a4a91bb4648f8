// The order of the passes, and its text form, which docs/inspection.md describes.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "compiler/pipeline/pass.h"

namespace xcc {

enum class Stage : uint8_t { words, bytes, machine };
inline constexpr Stage kStages[] = {Stage::words, Stage::bytes, Stage::machine};

struct Schedule {
  std::vector<Pass>& operator[](Stage stage) { return lists[static_cast<size_t>(stage)]; }
  const std::vector<Pass>& operator[](Stage stage) const {
    return lists[static_cast<size_t>(stage)];
  }

  std::array<std::vector<Pass>, std::size(kStages)> lists;
};

// That of `options.pipeline`, or else the usual one.
Schedule schedule_of(const Options& options);

// For `Options::pipeline`.
std::vector<std::string> lines_of(const Schedule& schedule);
// The same, with what each pass does.
std::string print(const Schedule& schedule);

// It can name the options' loaded passes. Throws InputError, with the line.
Schedule parse_schedule(std::string_view text, const std::string& file, const Options& options);

// Whether the options turn the pass on for a function. The library is optimised at every level.
bool is_wanted(const Pass& pass, const Options& options, bool is_library);

// Why the pass cannot run in the stage, if it cannot.
std::optional<std::string> find_misfit(const Pass& pass, Stage stage);

}  // namespace xcc
