// Macro definitions and their expansion.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <unordered_map>

#include "compiler/frontend/lexer/token.h"

namespace xcc::c {

using Tokens = std::vector<Token>;

struct Macro {
  Token name;
  bool is_function_like = false;
  bool is_variadic = false;
  std::map<std::string_view, size_t> parameters;  // with the position of each
  Tokens body;
  bool is_expanding = false;

  std::optional<size_t> parameter_index(const Token& token) const;
  bool is_option(const Token& token) const { return is_variadic && token.is("__VA_OPT__"); }
};

// What is in the brackets after the `__VA_OPT__` that starts the tokens, if they are there.
std::optional<std::span<const Token>> option_in(std::span<const Token> tokens);

// Reads what follows #define. The line closes with an end token.
Macro read_macro(Tokens line, Diagnostics& diagnostics);

class MacroExpander {
 public:
  // `source` gives the running text, with its directives already obeyed.
  MacroExpander(Sources& sources, Diagnostics& diagnostics, std::function<Token()> source)
      : sources_(sources), diagnostics_(diagnostics), source_(std::move(source)) {}

  void define(Macro macro);
  void undefine(std::string_view name) { macros_.erase(name); }
  // For `#pragma push_macro` and `pop_macro`.
  void save(const std::string& name);
  void restore(const std::string& name);
  bool is_defined(std::string_view name) const;
  // A #define for each macro, in the order of their names.
  std::string definitions() const;

  // The next token of the running text, fully expanded.
  Token next();
  // Expands tokens on their own. In a condition, the operand of `defined` is left alone.
  Tokens expand(std::span<const Token> tokens, bool is_condition = false);

 private:
  // A token that waits to be rescanned, or the point where a macro's expansion ends.
  struct Pending {
    Token token;
    Macro* ends = nullptr;
  };
  struct Argument {
    Tokens written;
    std::optional<Tokens> expanded;
    bool is_omitted = false;  // not even a comma stands for it
  };
  using Arguments = std::vector<Argument>;
  // What one use of a macro has given so far.
  struct Replacement {
    const Macro& macro;
    Arguments& arguments;
    const Expansion* expansion;
    Tokens tokens;
    bool is_pasting = false;  // a ## has just been passed
    bool has_left = false;    // its left operand has a token
  };

  Macro* find(const Token& token) const;
  Token read();
  void push(std::span<const Token> tokens);
  void spend(size_t tokens, Location where);
  bool begin_expansion(Macro& macro, const Token& use);
  std::optional<Arguments> read_arguments(const Macro& macro, const Token& use);
  void substitute(std::span<const Token> body, Replacement& out);
  void substitute_argument(std::span<const Token> body, size_t at, Replacement& out);
  void substitute_option(std::span<const Token> body, size_t& at, Replacement& out);
  void append(Replacement& out, std::span<const Token> piece, bool follows_space);
  const Tokens& expanded(Argument& argument);
  Token stringify(const Tokens& argument, Token hash);
  Token paste(Token left, const Token& right);
  void replace_built_in(Token& token);

  Sources& sources_;
  Diagnostics& diagnostics_;
  std::function<Token()> source_;
  std::deque<Macro> definitions_;
  std::unordered_map<std::string_view, Macro*> macros_;
  std::map<std::string, std::vector<Macro*>> saved_;  // none where it was not defined
  std::vector<Pending> pending_;                      // the next one is last
  size_t spent_ = 0;
  unsigned depth_ = 0;
  unsigned counter_ = 0;
};

}  // namespace xcc::c
