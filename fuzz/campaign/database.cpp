#include "fuzz/campaign/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include "semantics/support/error.h"

namespace xcc::fuzz {

int64_t Database::Row::number(int column) const { return sqlite3_column_int64(statement, column); }

std::string_view Database::Row::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return bytes == nullptr ? "" : std::string_view(bytes, sqlite3_column_bytes(statement, column));
}

Database::Database(std::string path) : path_(std::move(path)) {
  constexpr int kMillisecondsToWaitForLocks = 60'000;
  sqlite3* connection = nullptr;
  const int status =
      sqlite3_open_v2(path_.c_str(), &connection,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection, sqlite3_close);
  if (status != SQLITE_OK) fail();
  sqlite3_busy_timeout(connection, kMillisecondsToWaitForLocks);
}

void Database::fail() const {
  throw InputError(fmt::format("cannot use '{}': {}", path_, sqlite3_errmsg(connection_.get())));
}

sqlite3_stmt* Database::prepared(std::string_view sql) {
  if (const auto kept = statements_.find(sql); kept != statements_.end()) return kept->second.get();
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.data(), sql.size(), &statement, nullptr) !=
      SQLITE_OK)
    fail();
  statements_[std::string(sql)].reset(statement, sqlite3_finalize);
  return statement;
}

void Database::for_each(std::string_view sql, Arguments arguments,
                        const std::function<void(const Row&)>& take) {
  const Row row{prepared(sql)};
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> resetter(row.statement,
                                                                       sqlite3_reset);
  for (int place = 1; const auto& argument : arguments) {
    if (const auto* text = std::get_if<std::string_view>(&argument)) {
      sqlite3_bind_text(row.statement, place++, text->data(), text->size(), SQLITE_STATIC);
    } else {
      sqlite3_bind_int64(row.statement, place++, std::get<int64_t>(argument));
    }
  }
  int status = 0;
  while ((status = sqlite3_step(row.statement)) == SQLITE_ROW) take(row);
  if (status != SQLITE_DONE) fail();
}

std::optional<int64_t> Database::number(std::string_view sql, Arguments arguments) {
  std::optional<int64_t> found;
  for_each(sql, arguments, [&](const Row& row) { found = row.number(0); });
  return found;
}

bool Database::run(std::string_view sql, Arguments arguments) {
  for_each(sql, arguments, [](const Row&) {});
  return sqlite3_changes(connection_.get()) != 0;
}

void Database::transact(std::string_view begin, const std::function<void()>& work) {
  run(begin);
  try {
    work();
    run("COMMIT");
  } catch (...) {
    // After some errors SQLite has rolled back already, and this one then says so.
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

}  // namespace xcc::fuzz
