// The syntax of #define.
#include "compiler/frontend/preprocessor/macros.h"

namespace xcc::c {
namespace {

class DefinitionReader : TokenReader {
 public:
  using TokenReader::TokenReader;

  // definition: identifier ["(" parameters] token*
  Macro definition() {
    if (!peek().is_word() || peek().is("defined")) expected("a macro name");
    macro_.name = next();
    macro_.is_function_like = !peek().follows_space && accept("(");
    if (macro_.is_function_like) parameters();
    while (!at_end()) macro_.body.push_back(body_token());
    for (size_t i = 0; i < macro_.body.size(); ++i) {
      if (macro_.body[i].is("__VA_OPT__")) check_option(std::span(macro_.body).subspan(i));
    }
    return std::move(macro_);
  }

 private:
  // parameters: [identifier ("," identifier)*] [[","] "..."] ")"
  void parameters() {
    if (accept(")")) return;
    do {
      if (!peek().is_word() && !peek().is("...")) expected("a parameter name");
      if (macro_.parameter_index(peek())) {
        diagnostics_.fail(here(), "duplicate macro parameter '{}'", peek().text);
      }
      macro_.parameters.emplace(peek().is_word() ? next().text : "__VA_ARGS__",
                                macro_.parameters.size());
      macro_.is_variadic = accept("...");
    } while (!macro_.is_variadic && accept(","));
    expect(")");
  }

  Token body_token() {
    const Token& token = next();
    if (token.is("##") && (macro_.body.empty() || at_end())) {
      diagnostics_.fail(token.location, "'##' cannot stand at either end of a macro");
    }
    if (token.is("#") && macro_.is_function_like && !macro_.parameter_index(peek()) &&
        !macro_.is_option(peek())) {
      diagnostics_.fail(token.location, "'#' is not followed by a macro parameter");
    }
    return token;
  }

  void check_option(std::span<const Token> tokens) {
    const auto refuse = [&](std::string_view problem) {
      diagnostics_.fail(tokens[0].location, "'__VA_OPT__' {}", problem);
    };
    const auto option = option_in(tokens);
    if (!macro_.is_variadic) refuse("needs a macro with '...'");
    if (!option) refuse("needs its text in brackets");
    for (const Token& token : *option) {
      if (macro_.is_option(token)) refuse("cannot hold another");
    }
    if (!option->empty() && (option->front().is("##") || option->back().is("##"))) {
      refuse("cannot have '##' at either end");
    }
  }

  Macro macro_;
};

}  // namespace

std::optional<size_t> Macro::parameter_index(const Token& token) const {
  const auto found = parameters.find(token.text);
  if (found == parameters.end()) return std::nullopt;
  return found->second;
}

std::optional<std::span<const Token>> option_in(std::span<const Token> tokens) {
  size_t depth = 0;
  for (size_t i = 1; i < tokens.size() && tokens[1].is("("); ++i) {
    if (tokens[i].is("(")) ++depth;
    if (tokens[i].is(")") && --depth == 0) return tokens.subspan(2, i - 2);
  }
  return std::nullopt;
}

Macro read_macro(Tokens line, Diagnostics& diagnostics) {
  return DefinitionReader(std::move(line), diagnostics).definition();
}

}  // namespace xcc::c
