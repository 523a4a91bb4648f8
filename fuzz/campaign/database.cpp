#include "fuzz/campaign/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include "semantics/support/error.h"

namespace xcc::fuzz {

Database::Database(std::string path) : path_(std::move(path)) {
  constexpr int kMillisecondsToWaitForLocks = 60'000;
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(path_.c_str(), &connection,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  connection_.reset(connection, sqlite3_close);
  if (status != SQLITE_OK) fail();
  sqlite3_busy_timeout(connection, kMillisecondsToWaitForLocks);
}

void Database::fail() const {
  throw InputError(fmt::format("cannot use '{}': {}", path_, sqlite3_errmsg(connection_.get())));
}

static Database::Row read_row(sqlite3_stmt* statement) {
  Database::Row row(sqlite3_column_count(statement));
  for (int column = 0; Database::Field & field : row) {
    field.number = sqlite3_column_int64(statement, column);
    if (const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column)))
      field.text.assign(bytes, sqlite3_column_bytes(statement, column));
    ++column;
  }
  return row;
}

std::vector<Database::Row> Database::run(const std::string& sql,
                                         std::initializer_list<Argument> arguments) {
  std::shared_ptr<sqlite3_stmt>& kept = statements_[sql];
  sqlite3_stmt* statement = kept.get();
  if (statement == nullptr) {
    if (sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK)
      fail();
    kept.reset(statement, sqlite3_finalize);
  }
  for (int place = 1; const Argument& argument : arguments) {
    if (const auto* text = std::get_if<std::string_view>(&argument)) {
      sqlite3_bind_text(statement, place++, text->data(), text->size(), SQLITE_TRANSIENT);
    } else {
      sqlite3_bind_int64(statement, place++, std::get<int64_t>(argument));
    }
  }
  std::vector<Row> rows;
  while (sqlite3_step(statement) == SQLITE_ROW) rows.push_back(read_row(statement));
  if (sqlite3_reset(statement) != SQLITE_OK) fail();
  return rows;
}

void Database::transact(const std::string& begin, const std::function<void()>& work) {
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
