#include "fuzz/campaign/store.h"

#include <fmt/core.h>

#include <filesystem>

#include "compiler/support/flags.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc::fuzz {

namespace fs = std::filesystem;
using Row = Database::Row;

static constexpr int64_t kSchemaVersion = 1, kExamplesOfEachCause = 3, kMostCycleCounts = 100'000;

static constexpr const char* kSchema[] = {
    // No two ranges of a plan touch.
    "CREATE TABLE done (plan TEXT, first INTEGER, last INTEGER, PRIMARY KEY (plan, first))"
    " WITHOUT ROWID",
    // With this key a topic can be read alone, and a run writes to only a few pages.
    "CREATE TABLE tallies (run TEXT, topic TEXT, name TEXT, count INTEGER,"
    " PRIMARY KEY (topic, run, name)) WITHOUT ROWID",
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
  const auto is_empty = [&] { return !database_.number("SELECT 1 FROM sqlite_master"); };
  if (is_empty()) {
    database_.write([&] {
      if (!is_empty()) return;
      for (const char* table : kSchema) database_.run(table);
      database_.run(fmt::format("PRAGMA user_version = {}", kSchemaVersion));
    });
  }
  const int64_t found = database_.number("PRAGMA user_version").value_or(0);
  if (found != kSchemaVersion) {
    throw InputError(fmt::format("the campaign in '{}' has format {}, and this xcc-fuzz reads {}",
                                 folder_, found, kSchemaVersion));
  }
}

uint64_t Store::first_missing_from(uint64_t seed, std::string_view plan) {
  return database_
      .number(
          "SELECT max(last + 1, ?2) FROM done WHERE plan = ?1 AND first <= ?2"
          " ORDER BY first DESC LIMIT 1",
          {plan, static_cast<int64_t>(seed)})
      .value_or(seed);
}

uint64_t Store::count_seeds(SeedRange within, std::string_view plan) {
  return database_
      .number(
          "SELECT sum(min(last, ?3) - max(first, ?2) + 1) FROM done"
          " WHERE plan = ?1 AND last >= ?2 AND first <= ?3",
          {plan, within.first, within.last})
      .value_or(0);
}

std::map<std::string, uint64_t> Store::count_seeds_by_plan() {
  std::map<std::string, uint64_t> counts;
  database_.for_each("SELECT plan, sum(last - first + 1) FROM done GROUP BY plan", {},
                     [&](const Row& row) { counts.emplace(row.text(0), row.number(1)); });
  return counts;
}

uint64_t Store::count_distinct_seeds() {
  int64_t count = 0, end = 0;
  database_.for_each("SELECT first, last + 1 FROM done ORDER BY first", {}, [&](const Row& row) {
    const int64_t begin = std::max(end, row.number(0));
    end = std::max(begin, row.number(1));
    count += end - begin;
  });
  return count;
}

// Unlike SELECT DISTINCT, this does not go through every row.
std::vector<std::string> Store::topics() {
  std::vector<std::string> topics;
  database_.for_each(
      "WITH RECURSIVE found(name) AS (SELECT min(topic) FROM tallies UNION ALL"
      " SELECT (SELECT min(topic) FROM tallies WHERE topic > found.name) FROM found"
      " WHERE name NOTNULL) SELECT name FROM found WHERE name NOTNULL",
      {}, [&](const Row& row) { topics.emplace_back(row.text(0)); });
  return topics;
}

Counts Store::totals(const std::string& topic) {
  Counts counts;
  database_.for_each("SELECT name, count FROM tallies WHERE topic = ?", {topic},
                     [&](const Row& row) { counts[std::string(row.text(0))] += row.number(1); });
  return counts;
}

void Store::for_each_example(const std::function<void(Finding)>& take) {
  database_.for_each(
      "SELECT kind, flags, stage, detail, explanation, workaround, file, program, reduced"
      " FROM examples ORDER BY rowid",
      {}, [&](const Row& row) {
        const auto text = [&](int column) { return std::string(row.text(column)); };
        take({.kind = kind_named(text(0)),
              .build = read_flags(text(1)),
              .stage = text(2),
              .detail = text(3),
              .explanation = text(4),
              .workaround = text(5),
              .file_name = text(6),
              .program = text(7),
              .reduced_program = text(8)});
      });
}

std::map<std::string, Finding> Store::best_examples() {
  const auto rank = [](const Finding& example) {
    return std::pair(example.reduced_program.empty(), shortest_program(example).size());
  };
  std::map<std::string, Finding> best;
  for_each_example([&](Finding example) {
    const auto [kept, is_first] = best.try_emplace(cause_of(example));
    if (is_first || rank(example) < rank(kept->second)) kept->second = std::move(example);
  });
  return best;
}

CyclesByProgram Store::cycles() {
  CyclesByProgram cycles;
  database_.for_each("SELECT program, flags, cycles FROM cycles", {}, [&](const Row& row) {
    cycles[std::string(row.text(0))].emplace(row.text(1), row.number(2));
  });
  return cycles;
}

// It takes the place of the ranges that it touches.
void Store::add_seeds(std::string_view plan, int64_t first, int64_t last) {
  database_.for_each(
      "SELECT first, last FROM (SELECT first, last FROM done WHERE plan = ?1 AND first <= ?2"
      " ORDER BY first DESC LIMIT 1) WHERE last + 1 >= ?2",
      {plan, first}, [&](const Row& row) { first = row.number(0); });
  last = static_cast<int64_t>(first_missing_from(last + 1, plan)) - 1;
  database_.run("DELETE FROM done WHERE plan = ? AND first BETWEEN ? AND ?", {plan, first, last});
  database_.run("INSERT INTO done VALUES (?, ?, ?)", {plan, first, last});
}

void Store::add_count(std::string_view run, std::string_view topic, std::string_view name,
                      int64_t count) {
  database_.run(
      "INSERT INTO tallies VALUES (?, ?, ?, ?)"
      " ON CONFLICT DO UPDATE SET count = excluded.count WHERE count < excluded.count",
      {run, topic, name, count});
}

// There is always room for a cause's first reduced example.
void Store::add_example(const Finding& example) {
  const std::string cause = cause_of(example);
  // A name from another's store must not lead out of the folder.
  const fs::path path = fs::path(folder_) / fs::path(example.file_name).filename();
  const bool is_added = database_.run(
      "INSERT OR IGNORE INTO examples SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, '' WHERE"
      " (SELECT count(*) < ?10 OR (?11 != '' AND max(reduced) = '') FROM examples WHERE cause = "
      "?1)",
      {cause, example.file_name, name_of(example.kind), write_flags(example.build), example.stage,
       example.detail, example.explanation, example.workaround, example.program,
       kExamplesOfEachCause, example.reduced_program});
  if (is_added) {
    write_file(path, example.program);
    write_file(fs::path(path).replace_extension(".txt"), describe(example));
  }
  const bool is_shorter = database_.run(
      "UPDATE examples SET reduced = ?1 WHERE cause = ?2 AND file = ?3 AND ?1 != ''"
      " AND (reduced = '' OR length(?1) < length(reduced))",
      {example.reduced_program, cause, example.file_name});
  if (is_shorter) write_file(reduced_name(path), example.reduced_program);
}

void Store::add_cycles(const CyclesByProgram& cycles) {
  int64_t rows = database_.number("SELECT max(rowid) FROM cycles").value_or(0);
  for (const auto& [program, builds] : cycles) {
    if (rows >= kMostCycleCounts) return;
    for (const auto& [flags, count] : builds)
      rows +=
          database_.run("INSERT OR IGNORE INTO cycles VALUES (?, ?, ?)", {program, flags, count});
  }
}

void Store::absorb(const std::string& plan, const std::string& run, const Records& records) {
  database_.write([&] {
    for (const uint32_t seed : records.seeds) add_seeds(plan, seed, seed);
    for (const auto& [topic, counts] : records.tallies) {
      for (const auto& [name, count] : counts) add_count(run, topic, name, count);
    }
    for (const Finding& example : records.examples) add_example(example);
    add_cycles(records.cycles);
  });
}

void Store::absorb(Store& other) {
  const auto copy = [&] {
    other.database_.for_each("SELECT plan, first, last FROM done", {}, [&](const Row& row) {
      add_seeds(row.text(0), row.number(1), row.number(2));
    });
    other.database_.for_each(
        "SELECT run, topic, name, count FROM tallies", {},
        [&](const Row& row) { add_count(row.text(0), row.text(1), row.text(2), row.number(3)); });
    other.for_each_example([&](const Finding& example) { add_example(example); });
    add_cycles(other.cycles());
  };
  database_.write([&] { other.read(copy); });
}

void merge_campaigns(const std::string& folder, const std::vector<std::string>& others) {
  // A wrong name or format is found before anything changes.
  for (const std::string& other : others) Store{other};
  Store store(folder, Store::If::missing_create);
  for (const std::string& other : others) {
    Store source(other);
    if (!fs::equivalent(folder, other)) store.absorb(source);
  }
}

}  // namespace xcc::fuzz
