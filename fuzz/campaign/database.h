// The little of SQLite that the store needs.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace xcc::fuzz {

// All of this throws InputError, with the path.
class Database {
 public:
  struct Field {
    int64_t number = 0;
    std::string text;
  };
  using Row = std::vector<Field>;
  using Argument = std::variant<int64_t, std::string_view>;

  explicit Database(std::string path);

  // One statement, with an argument for each `?`.
  std::vector<Row> run(const std::string& sql, std::initializer_list<Argument> arguments = {});

  // All of the work takes effect, or none of it.
  void transact(const std::string& begin, const std::function<void()>& work);

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::shared_ptr<sqlite3> connection_;
  std::map<std::string, std::shared_ptr<sqlite3_stmt>> statements_;
};

}  // namespace xcc::fuzz
