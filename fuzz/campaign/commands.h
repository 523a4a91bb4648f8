// The subcommands of xcc-fuzz that work on a campaign. They give the exit status.
#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/plan.h"
#include "fuzz/triage/commands.h"

namespace xcc::fuzz {

struct RunCommand {
  Campaign campaign;
  Plan plan;
  std::optional<SeedRange> seeds;  // without them, it runs until stopped
  std::string shard;
  std::string baseline;  // the folder of another campaign
  // What is not given depends on what is installed, and on whether the campaign has an end.
  std::optional<unsigned> avr_every;
  std::optional<bool> reduces;
};

int run_seeds(RunCommand command);

// Reduces each bug in the command's folder that has no reduced example yet.
int reduce_campaign(const ReduceCommand& command);

struct FolderCommand {
  std::string folder;
  bool is_json = false;             // for `status`
  std::string output;               // for `report`
  std::vector<std::string> others;  // for `merge`
};

int show_status(const FolderCommand& command);
int write_report(const FolderCommand& command);
int merge(const FolderCommand& command);

struct GenerateCommand {
  Plan plan;
  std::string seed;
};

// Prints the file that replays a seed.
int generate(const GenerateCommand& command);

}  // namespace xcc::fuzz
