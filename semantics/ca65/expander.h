// Carries out includes, conditions, repeats and macros, and hands on the statements that remain.
#pragma once

#include <deque>
#include <memory>
#include <set>

#include "semantics/ca65/module.h"
#include "semantics/ca65/rewriter.h"

namespace xcc::ca65 {

// Where a statement was written, and the line of the main file that led to it.
struct Place {
  const std::string* file = nullptr;
  const Line* line = nullptr;
  uint32_t main_line = 0;
};

// Everything here throws Mistake, which is about `place()`.
class Expander {
 public:
  Expander(const File& source, const Settings& settings, const NumberOf& number_of);

  // A label alone, or a statement with no label. Nothing at the end.
  std::optional<std::vector<Token>> next();
  const Place& place() const { return place_; }

  // The file that `.include` or `.incbin` names here.
  File find_file(const std::string& name);

 private:
  struct Statement {
    std::vector<Token> tokens;
    const std::string* file;
    const Line* line;
  };
  using Body = std::shared_ptr<const std::vector<Statement>>;

  struct Macro {
    std::vector<std::string> parameters;
    Body body;
  };

  // A file, a macro or a repeat that is being read.
  struct Frame {
    Body body;
    Bindings bindings;
    bool is_macro = false;
    int64_t trips = 1, trip = 0;
    std::string counter;
    size_t position = 0;
    size_t outer_conditions = 0;
  };

  struct Condition {
    bool is_taking = false, has_taken = false, has_else = false;
  };

  Body load(const File& file);
  void enter(Frame frame);
  void end_trip();
  std::optional<Statement> fetch();
  Body collect(std::span<const std::string_view> openers,
               std::span<const std::string_view> closers);

  bool follow_condition(Tokens tokens);
  bool holds(const Token& directive, Tokens tokens);
  bool carry_out_verbatim(Cursor in);
  bool carry_out(Cursor in);
  void define_macro(Cursor in);
  void repeat(Tokens tokens);
  void exit_macro();

  const Settings& settings_;
  NumberOf number_of_;
  Rewriter rewriter_;
  std::deque<std::pair<std::string, std::vector<Line>>> files_;
  std::vector<Frame> frames_;
  std::vector<Condition> conditions_;
  std::map<std::string, Macro> macros_;
  std::set<std::string> packages_;
  size_t local_count_ = 0;
  Place place_;
};

}  // namespace xcc::ca65
