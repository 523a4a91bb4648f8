// What the checks make of a case.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/oracles/case.h"

namespace xcc::fuzz {

struct Finding {
  enum class Kind : uint8_t {
    wrong_code,
    crash,  // the compiler died or threw, or refused a valid program
    hang,
    not_proved,
    slower,
  };
  Kind kind = Kind::wrong_code;
  Flags build;
  std::string stage;  // a pass, kFrontEnd, "selection" or "link"; empty until it is known
  std::string detail;
  Flags rival;  // a build that was faster, or that did fit
  bool needs_validation = false;
  // From triage.
  std::string explanation;
  std::string workaround;  // a flag, if there is one
  // In a campaign, a file that replays it.
  std::string file_name, program, reduced_program;
};

inline constexpr const char* kFrontEnd = "front-end";

std::string_view name_of(Finding::Kind kind);
// Throws InputError if there is none.
Finding::Kind kind_named(std::string_view name);

// Whether the front end said that the program is not valid.
bool is_refusal(const Finding& finding);

// What the findings of one bug share: the kind, the stage, and the gist of a crash's message.
std::string cause_of(const Finding& finding);

// Counts by topic and name, such as ["skipped"]["does not fit"]. They add up over a campaign.
using Tallies = std::map<std::string, std::map<std::string, int64_t>>;

namespace topic {
inline constexpr const char *kOutcomes = "outcomes", *kSkipped = "skipped", *kCauses = "causes",
                            *kGenerators = "generators", *kOracles = "oracles",
                            *kMicroseconds = "microseconds", *kThroughput = "throughput";
// By pass: the programs that it changed, and its steps that were proved or not.
inline constexpr const char *kFired = "fired", *kProved = "proved", *kUnproved = "not proved";
// After these comes a generator's name; a level's.
inline constexpr const char *kFiredIn = "fired in ", *kPercentOfUnoptimised = "percent of -O0 at ";
}  // namespace topic

// Names among the outcomes, and among the microseconds.
inline constexpr const char *kAgreed = "agreed", *kWithFindings = "with findings",
                            *kWholeRun = "all";

// By the flags of the build, joined.
using Cycles = std::map<std::string, int64_t>;

struct Judgement {
  std::string skipped_because;  // empty if the program was checked
  std::string skip_detail;
  std::vector<Finding> findings;
  uint64_t steps = 0;  // in the interpreter
  std::string digest;  // of the program
  Cycles cycles;
  Tallies tallies;
};

// Adds the processor time of its life to a phase.
class Stopwatch {
 public:
  Stopwatch(Tallies& tallies, const std::string& phase);
  Stopwatch(const Stopwatch&) = delete;
  ~Stopwatch();

 private:
  int64_t& total_;
  int64_t start_;
};

// For the way from one process to another.
std::string encode(const Judgement& judgement);
Judgement decode_judgement(std::string_view bytes);

}  // namespace xcc::fuzz
