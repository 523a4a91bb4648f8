#include "compiler/pipeline/order/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "compiler/backend/schedule.h"
#include "compiler/machine/schedule.h"
#include "compiler/passes/schedule.h"
#include "compiler/pipeline/order/catalogue.h"
#include "semantics/support/error.h"
#include "semantics/support/text.h"

namespace xcc {
namespace {

constexpr std::string_view kFormat = "pipeline", kVersion = "1";
constexpr size_t kMostPasses = 10'000;

std::string heading_of(Stage stage) {
  constexpr const char* kHeadings[] = {"[words]", "[bytes]", "[machine]"};
  return kHeadings[static_cast<size_t>(stage)];
}

std::vector<std::string> words_before_comment(const std::string& line) {
  std::istringstream stream(lower_case(line.substr(0, line.find('#'))));
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

class Parser {
 public:
  Parser(const std::string& file, const Options& options)
      : file_(file), known_(all_passes(options)) {}

  Schedule parse(std::span<const std::string> lines) && {
    for (const std::string& line : lines) {
      ++line_;
      if (const auto words = words_before_comment(line); !words.empty()) read(words);
    }
    if (!has_version_) read_version({""});
    return std::move(schedule_);
  }

 private:
  [[noreturn]] void refuse(const std::string& problem) const {
    throw InputError(fmt::format("{}:{}: error: {}", file_, std::max(line_, 1U), problem));
  }

  void read(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      if (std::ranges::any_of(word, [](unsigned char letter) { return std::isgraph(letter) == 0; }))
        refuse("outside comments, only plain ASCII letters and spaces are allowed");
    }
    if (!has_version_) return read_version(words);
    const bool is_heading = words[0].starts_with('[');
    if (words.size() > (is_heading ? 1 : 2))
      refuse("a line has a heading, or one pass and perhaps its level");
    if (is_heading) return read_heading(words[0]);
    const auto known = std::ranges::find(known_, words[0], &Pass::name);
    if (known == known_.end())
      refuse(fmt::format("there is no pass named '{}'; --list-passes shows them", words[0]));
    if (!stage_) refuse("a heading, such as [words], must come before the first pass");
    if (const auto misfit = find_misfit(*known, *stage_)) refuse(*misfit);
    if (++passes_ > kMostPasses) refuse(fmt::format("there are over {} passes", kMostPasses));
    Pass& pass = schedule_[*stage_].emplace_back(*known);
    if (words.size() > 1) pass.level = level_for(pass, words[1]);
  }

  void read_version(const std::vector<std::string>& words) {
    if (words.size() != 2 || words[0] != kFormat)
      refuse(fmt::format("a pipeline starts with '{} {}'", kFormat, kVersion));
    if (words[1] != kVersion)
      refuse(fmt::format("this xcc reads version {} of pipelines, not {}", kVersion, words[1]));
    has_version_ = true;
  }

  void read_heading(const std::string& word) {
    const Stage* stage = std::ranges::find(kStages, word, heading_of);
    if (stage == std::end(kStages) || *stage <= stage_)
      refuse("the headings are [words], [bytes] and [machine], in that order");
    stage_ = *stage;
  }

  Level level_for(const Pass& pass, const std::string& word) const {
    const Level* level = std::ranges::find(
        kLevels, word, [](Level one) { return lower_case(std::string(name_of(one))); });
    if (level == std::end(kLevels)) refuse(fmt::format("'{}' is no level, as -O2 is", word));
    if ((*level == Level::O0) != (pass.level == Level::O0)) {
      refuse(fmt::format("-O0 marks the passes that must run, and '{}' is {}one of them", pass.name,
                         pass.level == Level::O0 ? "" : "not "));
    }
    return *level;
  }

  const std::string& file_;
  const std::vector<Pass> known_;
  Schedule schedule_;
  std::optional<Stage> stage_;
  unsigned line_ = 0;
  size_t passes_ = 0;
  bool has_version_ = false;
};

}  // namespace

Schedule schedule_of(const Options& options) {
  if (options.pipeline) return Parser("the pipeline", options).parse(*options.pipeline);
  const auto list = [](std::span<const Pass> all) { return std::vector(all.begin(), all.end()); };
  return {{list(word_passes()), list(byte_passes()), list(machine_passes())}};
}

std::vector<std::string> lines_of(const Schedule& schedule) { return split_lines(print(schedule)); }

std::string print(const Schedule& schedule) {
  std::string text = fmt::format("{} {}\n", kFormat, kVersion);
  for (const Stage stage : kStages) {
    text += fmt::format("\n{}\n", heading_of(stage));
    for (const Pass& pass : schedule[stage]) {
      text += fmt::format("{:<24} {}  # {}\n", pass.name, name_of(pass.level),
                          pass.summary.substr(0, pass.summary.find_first_of("\r\n")));
    }
  }
  return text;
}

Schedule parse_schedule(std::string_view text, const std::string& file, const Options& options) {
  return Parser(file, options).parse(split_lines(text));
}

bool is_wanted(const Pass& pass, const Options& options, bool is_library) {
  if (pass.level == Level::O0) return true;
  if (pass.grows_code && !options.may_grow()) return false;
  const Level level = is_library ? std::max(options.level, Level::O2) : options.level;
  return pass.level <= level && !options.disabled_passes.contains(std::string(pass.name));
}

std::optional<std::string> find_misfit(const Pass& pass, Stage stage) {
  if (std::holds_alternative<LinkerPass>(pass.run))
    return fmt::format("'{}' is part of the linker, and has no place in a pipeline", pass.name);
  const Stage home = std::holds_alternative<MachinePass>(pass.run) ? Stage::machine : Stage::words;
  if (stage == home || (stage == Stage::bytes && std::holds_alternative<FunctionPass>(pass.run)))
    return std::nullopt;
  return fmt::format("'{}' belongs in the pipeline's {}, not in {}", pass.name, heading_of(home),
                     heading_of(stage));
}

}  // namespace xcc
