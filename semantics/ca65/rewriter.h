// What changes the tokens within one line: `.define`, and functions such as `.match` and `.ident`.
#pragma once

#include <functional>
#include <map>

#include "semantics/ca65/line.h"

namespace xcc::ca65 {

// The tokens that each name stands for.
using Bindings = std::map<std::string, std::vector<Token>>;

// The value of an expression that must be a number by now.
using NumberOf = std::function<int64_t(Tokens)>;

Token number_token(int64_t value);

// name {',' name}, or nothing
std::vector<std::string> parse_parameters(Tokens tokens);

// Parameters that have no argument stand for nothing.
Bindings bind_arguments(const std::vector<std::string>& parameters,
                        const std::vector<Tokens>& arguments);

// Everything here throws Mistake.
class Rewriter {
 public:
  explicit Rewriter(NumberOf number_of) : number_of_(std::move(number_of)) {}

  // Given what follows `.define`.
  void define(Cursor in);
  void undefine(const std::string& name) { defines_.erase(name); }

  std::vector<Token> substitute(Tokens tokens, const Bindings& bindings);
  std::vector<Token> rewrite(Tokens tokens, unsigned depth = 0);

  // Counts work against the limit of expansion.
  void spend(size_t amount);

 private:
  struct Define {
    std::vector<std::string> parameters;
    std::vector<Token> body;
  };

  void append(std::vector<Token>& result, Tokens tokens);
  std::vector<Token> call(const Token& function, std::vector<Tokens> arguments);

  NumberOf number_of_;
  std::map<std::string, Define> defines_;
  size_t spent_ = 0;
};

}  // namespace xcc::ca65
