// The little of SQLite that the store needs.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace xcc::fuzz {

// All of this throws InputError, with the path.
class Database {
 public:
  // Valid until the next one is read.
  struct Row {
    int64_t number(int column) const;
    std::string_view text(int column) const;

    sqlite3_stmt* statement;
  };
  // One for each `?` of a statement.
  using Arguments = std::initializer_list<std::variant<int64_t, std::string_view>>;

  explicit Database(std::string path);

  void for_each(std::string_view sql, Arguments arguments,
                const std::function<void(const Row&)>& take);
  // Of a query that gives one, or none.
  std::optional<int64_t> number(std::string_view sql, Arguments arguments = {});
  // Gives whether an INSERT, UPDATE or DELETE changed a row.
  bool run(std::string_view sql, Arguments arguments = {});

  // The work sees no change by others.
  void read(const std::function<void()>& work) { transact("BEGIN", work); }
  // All of the work takes effect, or none of it.
  void write(const std::function<void()>& work) { transact("BEGIN IMMEDIATE", work); }

 private:
  sqlite3_stmt* prepared(std::string_view sql);
  void transact(std::string_view begin, const std::function<void()>& work);
  [[noreturn]] void fail() const;

  std::string path_;
  std::shared_ptr<sqlite3> connection_;
  std::map<std::string, std::shared_ptr<sqlite3_stmt>, std::less<>> statements_;
};

}  // namespace xcc::fuzz
