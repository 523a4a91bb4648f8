#include "fuzz/campaign/store.h"

#include <fmt/core.h>

#include <filesystem>

#include "fuzz/support/words.h"
#include "fuzz/triage/commands.h"
#include "fuzz/triage/triage.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc::fuzz {

namespace fs = std::filesystem;

static constexpr int64_t kSchemaVersion = 1, kExamplesOfEachCause = 3, kMostCycleCounts = 100'000;

static constexpr const char* kSchema[] = {
    "CREATE TABLE done (plan TEXT, first INTEGER, last INTEGER, PRIMARY KEY (plan, first))"
    " WITHOUT ROWID",
    "CREATE TABLE tallies (run TEXT, topic TEXT, name TEXT, count INTEGER,"
    " PRIMARY KEY (run, topic, name)) WITHOUT ROWID",
    "CREATE TABLE examples (cause TEXT, file TEXT, kind TEXT, flags TEXT, stage TEXT, detail TEXT,"
    " explanation TEXT, workaround TEXT, program TEXT, reduced TEXT, PRIMARY KEY (cause, file))",
    "CREATE TABLE cycles (program TEXT, flags TEXT, cycles INTEGER, PRIMARY KEY (program, flags))",
};

static std::string path_in(const std::string& folder, Store::If rule) {
  const fs::path path = fs::path(folder) / "campaign.db";
  std::error_code error;
  if (rule == Store::If::missing_create) {
    fs::create_directories(folder, error);
    if (error) throw InputError(fmt::format("cannot make '{}': {}", folder, error.message()));
  } else if (!fs::exists(path, error)) {
    throw InputError(fmt::format("there is no campaign in '{}'", folder));
  }
  return path;
}

Store::Store(std::string folder, If rule)
    : folder_(std::move(folder)), database_(path_in(folder_, rule)) {
  // A write-ahead log would not work on a cluster's shared disk, nor be readable on a full one.
  database_.run("PRAGMA journal_mode = PERSIST");
  const auto is_empty = [&] { return database_.run("SELECT 1 FROM sqlite_master").empty(); };
  if (is_empty()) {
    database_.transact("BEGIN IMMEDIATE", [&] {
      if (!is_empty()) return;
      for (const char* table : kSchema) database_.run(table);
      database_.run(fmt::format("PRAGMA user_version = {}", kSchemaVersion));
    });
  }
  if (const int64_t found = database_.run("PRAGMA user_version")[0][0].number;
      found != kSchemaVersion) {
    throw InputError(fmt::format("the campaign in '{}' has format {}, and this xcc-fuzz reads {}",
                                 folder_, found, kSchemaVersion));
  }
}

std::map<std::string, SeedSet> Store::load_done() {
  std::map<std::string, SeedSet> done;
  for (const auto& row : database_.run("SELECT plan, first, last FROM done"))
    done[row[0].text].add(SeedRange(row[1].number, row[2].number));
  return done;
}

Records Store::load() {
  Records records;
  database_.transact("BEGIN", [&] {
    records.done = load_done();
    for (const auto& row : database_.run("SELECT run, topic, name, count FROM tallies"))
      records.tallies[row[0].text][row[1].text][row[2].text] = row[3].number;
    for (const auto& row : database_.run(
             "SELECT kind, flags, stage, detail, explanation, workaround, file, program, reduced"
             " FROM examples ORDER BY rowid")) {
      records.examples.push_back({.kind = kind_named(row[0].text),
                                  .build = words_of(row[1].text),
                                  .stage = row[2].text,
                                  .detail = row[3].text,
                                  .explanation = row[4].text,
                                  .workaround = row[5].text,
                                  .file_name = row[6].text,
                                  .program = row[7].text,
                                  .reduced_program = row[8].text});
    }
  });
  return records;
}

std::map<std::string, Cycles> Store::load_cycles() {
  std::map<std::string, Cycles> cycles;
  for (const auto& row : database_.run("SELECT program, flags, cycles FROM cycles"))
    cycles[row[0].text][row[1].text] = row[2].number;
  return cycles;
}

void Store::absorb_example(const Finding& example) {
  const std::string cause = cause_of(example);
  // A name from another's store must not lead out of the folder.
  const fs::path path = fs::path(folder_) / fs::path(example.file_name).filename();
  const auto added = database_.run(
      "INSERT OR IGNORE INTO examples SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ''"
      " WHERE (SELECT count(*) FROM examples WHERE cause = ?1) < ?10 RETURNING 1",
      {cause, example.file_name, name_of(example.kind), joined(example.build), example.stage,
       example.detail, example.explanation, example.workaround, example.program,
       kExamplesOfEachCause});
  if (!added.empty()) {
    write_file(path, example.program);
    write_file(fs::path(path).replace_extension(".txt"), describe(example));
  }
  const auto reduced = database_.run(
      "UPDATE examples SET reduced = ?1 WHERE cause = ?2 AND file = ?3 AND ?1 != ''"
      " AND (reduced = '' OR length(?1) < length(reduced)) RETURNING 1",
      {example.reduced_program, cause, example.file_name});
  if (!reduced.empty()) write_file(reduced_name(path), example.reduced_program);
}

void Store::absorb(const Records& records) {
  database_.transact("BEGIN IMMEDIATE", [&] {
    std::map<std::string, SeedSet> done = load_done();
    for (const auto& [plan, seeds] : records.done) {
      done[plan].add(seeds);
      database_.run("DELETE FROM done WHERE plan = ?", {plan});
      for (const auto& [first, last] : done[plan].ranges())
        database_.run("INSERT INTO done VALUES (?, ?, ?)", {plan, first, last});
    }
    for (const auto& [run, tallies] : records.tallies) {
      for (const auto& [topic, counts] : tallies) {
        for (const auto& [name, count] : counts) {
          database_.run(
              "INSERT INTO tallies VALUES (?, ?, ?, ?)"
              " ON CONFLICT DO UPDATE SET count = max(count, excluded.count)",
              {run, topic, name, count});
        }
      }
    }
    for (const Finding& example : records.examples) absorb_example(example);
    for (const auto& [program, cycles] : records.cycles) {
      for (const auto& [flags, count] : cycles) {
        database_.run(
            "INSERT OR IGNORE INTO cycles SELECT ?, ?, ?"
            " WHERE (SELECT ifnull(max(rowid), 0) FROM cycles) < ?",
            {program, flags, count, kMostCycleCounts});
      }
    }
  });
}

void merge_campaigns(const std::string& folder, const std::vector<std::string>& others) {
  // A mistake in any of them is found before anything changes.
  for (const std::string& other : others) Store(other, Store::If::missing_fail).load();
  Store store(folder, Store::If::missing_create);
  for (const std::string& other : others) {
    Store source(other, Store::If::missing_fail);
    Records records = source.load();
    records.cycles = source.load_cycles();
    store.absorb(records);
  }
}

}  // namespace xcc::fuzz
