// The peephole part of xcc-peep: ca65 text in and out. docs/peep.md has the contract.
#pragma once

#include "compiler/peep/reading/listing.h"
#include "compiler/pipeline/report/report.h"

namespace xcc::peep {

struct Settings {
  Dialect dialect;
  bool validates = false;
  bool may_spend = true;  // bytes that are saved may go to make loops faster
};

// What a pattern has saved. Cycles count each changed instruction once.
struct Tally {
  int64_t hits = 0, bytes = 0, cycles = 0;
};
using Tallies = std::map<std::string, Tally, std::less<>>;

struct Optimised {
  std::string text;
  Tallies patterns;
  Report report;        // if its verdict is "refuted", the text is not to be used
  std::string refusal;  // why the file was left alone, if it was
};

Optimised optimise(const ca65::File& file, const Settings& settings);

// A table, with a line for the total.
std::string describe(const Tallies& patterns);

}  // namespace xcc::peep
