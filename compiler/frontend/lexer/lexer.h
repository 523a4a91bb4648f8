// Splits text into preprocessing tokens.
#pragma once

#include "compiler/frontend/lexer/token.h"

namespace xcc::c {

class Lexer {
 public:
  Lexer(const SourceFile& file, Diagnostics& diagnostics);

  const Token& peek() const { return ahead_; }
  Token next();

 private:
  void skip_space(Token& following);
  Token scan();

  const SourceFile& file_;
  Diagnostics& diagnostics_;
  size_t offset_ = 0;
  Token ahead_;
};

// The token that this text, which is not empty, starts with. It has no location.
Token first_token(std::string_view text, bool is_xc = false);

// Marks the keywords among preprocessed tokens, and gives each its one standard spelling.
void mark_keywords(std::vector<Token>& tokens);

}  // namespace xcc::c
