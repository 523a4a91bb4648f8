// An expansion is pushed back in front of the input, above a mark. Until the mark is passed, the
// macro's own name is painted where it is read, and so never expands again.
#include "compiler/frontend/preprocessor/macros.h"

#include <utility>

#include "compiler/frontend/lexer/lexer.h"
#include "compiler/frontend/lexer/strings.h"
#include "compiler/frontend/source/limits.h"

namespace xcc::c {

using Kind = Token::Kind;

static bool is_built_in(std::string_view name) {
  return name == "__LINE__" || name == "__FILE__" || name == "__COUNTER__";
}

void MacroExpander::define(Macro macro) {
  Macro*& slot = macros_[macro.name.text];
  if (slot && (slot->is_function_like != macro.is_function_like ||
               slot->parameters != macro.parameters || spell(slot->body) != spell(macro.body))) {
    diagnostics_
        .warning(Warning::macro_redefined, macro.name.location, "'{}' is redefined",
                 macro.name.text)
        .note(slot->name.location, "the previous definition is here");
  }
  slot = &definitions_.emplace_back(std::move(macro));
}

void MacroExpander::save(const std::string& name) {
  saved_[name].push_back(macros_.contains(name) ? macros_.at(name) : nullptr);
}

void MacroExpander::restore(const std::string& name) {
  std::vector<Macro*>& stack = saved_[name];
  if (stack.empty()) return;
  undefine(name);
  if (Macro* macro = stack.back()) macros_[macro->name.text] = macro;
  stack.pop_back();
}

bool MacroExpander::is_defined(std::string_view name) const {
  return macros_.contains(name) || is_built_in(name);
}

static std::string parameter_list(const Macro& macro) {
  if (!macro.is_function_like) return "";
  std::vector<std::string_view> names(macro.parameters.size());
  for (const auto& [name, position] : macro.parameters) names[position] = name;
  if (macro.is_variadic && names.back() == "__VA_ARGS__") names.back() = "";
  std::string list;
  for (const std::string_view name : names)
    list += fmt::format("{}{}", list.empty() ? "" : ",", name);
  return fmt::format("({}{})", list, macro.is_variadic ? "..." : "");
}

std::string MacroExpander::definitions() const {
  std::string text;
  for (const auto& [name, macro] :
       std::map<std::string_view, Macro*>(macros_.begin(), macros_.end()))
    text += fmt::format("#define {}{} {}\n", name, parameter_list(*macro), spell(macro->body));
  return text;
}

Macro* MacroExpander::find(const Token& token) const {
  if (!token.is_word() || token.is_painted) return nullptr;
  const auto found = macros_.find(token.text);
  return found == macros_.end() ? nullptr : found->second;
}

Token MacroExpander::read() {
  for (; !pending_.empty() && pending_.back().ends; pending_.pop_back()) {
    pending_.back().ends->is_expanding = false;
  }
  if (pending_.empty()) return source_();
  Token token = pending_.back().token;
  pending_.pop_back();
  if (const Macro* macro = find(token)) token.is_painted = macro->is_expanding;
  return token;
}

void MacroExpander::push(std::span<const Token> tokens) {
  for (size_t i = tokens.size(); i-- > 0;) pending_.push_back({tokens[i]});
}

void MacroExpander::spend(size_t tokens, Location where) {
  spent_ += tokens;
  if (spent_ > kMaxTokens) {
    diagnostics_.fatal(where, "macro expansion is too large: the limit is {} tokens", kMaxTokens);
  }
}

Token MacroExpander::next() {
  // What a macro gives stands where its name stood, even if that is nothing.
  bool starts_line = false, follows_space = false;
  for (;;) {
    Token token = read();
    starts_line = token.starts_line |= starts_line;
    follows_space = token.follows_space |= follows_space;
    Macro* macro = find(token);
    if (macro && begin_expansion(*macro, token)) continue;
    if (is_built_in(token.text)) replace_built_in(token);
    return token;
  }
}

Tokens MacroExpander::expand(std::span<const Token> tokens, bool is_condition) {
  if (tokens.empty()) return {};
  const Nested level(depth_, diagnostics_, tokens[0].location);
  spend(tokens.size(), tokens[0].location);
  pending_.push_back({Token{}});
  push(tokens);
  Tokens result;
  for (Token token = next(); !token.is(Kind::end);) {
    const bool keeps_next =
        is_condition &&
        (token.is("defined") || (token.is("(") && !result.empty() && result.back().is("defined")));
    result.push_back(token);
    token = keeps_next ? read() : next();
  }
  return result;
}

bool MacroExpander::begin_expansion(Macro& macro, const Token& use) {
  std::optional<Arguments> arguments =
      macro.is_function_like ? read_arguments(macro, use) : Arguments{};
  if (!arguments) return false;
  Replacement replacement{macro, *arguments,
                          &sources_.expansions.emplace_back(Expansion{use.text, use.location})};
  substitute(macro.body, replacement);
  if (!replacement.tokens.empty()) replacement.tokens[0].follows_space = false;
  macro.is_expanding = true;
  pending_.push_back({.ends = &macro});
  push(replacement.tokens);
  return true;
}

std::optional<MacroExpander::Arguments> MacroExpander::read_arguments(const Macro& macro,
                                                                      const Token& use) {
  if (const Token open = read(); !open.is("(")) {
    pending_.push_back({open});
    return std::nullopt;
  }
  const size_t wanted = macro.parameters.size();
  Arguments arguments(1);
  for (size_t depth = 0;;) {
    const Token token = read();
    if (token.is(Kind::end)) {
      diagnostics_.fatal(use.location, "the arguments of macro '{}' are never closed", use.text);
    }
    if (token.is("(")) ++depth;
    if (token.is(")") && depth-- == 0) break;
    if (token.is(",") && depth == 0 && !(macro.is_variadic && arguments.size() == wanted)) {
      arguments.emplace_back();
    } else {
      arguments.back().written.push_back(token);
    }
  }
  const size_t given =
      wanted == 0 && arguments[0].written.empty() ? arguments.size() - 1 : arguments.size();
  if (given != wanted && !(macro.is_variadic && given + 1 == wanted)) {
    diagnostics_
        .error(use.location, "macro '{}' takes {} argument{}, but is given {}", use.text, wanted,
               wanted == 1 ? "" : "s", given)
        .note(macro.name.location, "it is defined here");
  }
  if (wanted == 1) arguments[0].is_omitted = arguments[0].written.empty();
  arguments.resize(wanted, {.is_omitted = true});
  return arguments;
}

const Tokens& MacroExpander::expanded(Argument& argument) {
  if (!argument.expanded) argument.expanded = expand(argument.written);
  return *argument.expanded;
}

void MacroExpander::append(Replacement& out, std::span<const Token> piece, bool follows_space) {
  spend(piece.size() + 1, out.expansion->use);
  const bool joins = std::exchange(out.is_pasting, false) && out.has_left;
  out.has_left = joins || !piece.empty();
  if (piece.empty()) return;
  if (joins) {
    out.tokens.back() = paste(out.tokens.back(), piece[0]);
  } else {
    out.tokens.push_back(piece[0]);
    out.tokens.back().follows_space = follows_space;
    out.tokens.back().starts_line = false;
  }
  out.tokens.insert(out.tokens.end(), piece.begin() + 1, piece.end());
}

// Takes `__VA_OPT__(...)` at `at`, and leaves `at` on its closing bracket.
void MacroExpander::substitute_option(std::span<const Token> body, size_t& at, Replacement& out) {
  const std::span<const Token> option = *option_in(body.subspan(at));
  const bool follows_space = body[at].follows_space, joins = out.is_pasting && out.has_left;
  const size_t first = out.tokens.size();
  at += option.size() + 2;
  if (option.empty() || expanded(out.arguments.back()).empty()) return append(out, {}, false);
  substitute(option, out);
  if (!joins && first < out.tokens.size()) out.tokens[first].follows_space = follows_space;
}

void MacroExpander::substitute_argument(std::span<const Token> body, size_t at, Replacement& out) {
  Argument& argument = out.arguments[*out.macro.parameter_index(body[at])];
  const bool is_pasted = at > 0 && body[at - 1].is("##");
  const bool is_raw = is_pasted || (at + 1 < body.size() && body[at + 1].is("##"));
  const Tokens& piece = is_raw ? argument.written : expanded(argument);
  // GNU C: `, ## __VA_ARGS__` pastes nothing, and drops the comma if they are left out.
  if (is_pasted && out.macro.is_variadic && &argument == &out.arguments.back() &&
      body[at - 2].is(",")) {
    if (argument.is_omitted) out.tokens.pop_back();
    out.is_pasting = false;
    return append(out, piece, !piece.empty() && piece[0].follows_space);
  }
  append(out, piece, body[at].follows_space);
}

void MacroExpander::substitute(std::span<const Token> body, Replacement& out) {
  const Macro& macro = out.macro;
  for (size_t i = 0; i < body.size(); ++i) {
    Token token = body[i];
    token.location.expansion = out.expansion;
    if (token.is("##")) {
      out.is_pasting = true;
    } else if (macro.is_option(token)) {
      substitute_option(body, i, out);
    } else if (macro.parameter_index(token)) {
      substitute_argument(body, i, out);
    } else if (macro.is_function_like && token.is("#")) {
      Replacement option{macro, out.arguments, out.expansion};
      const auto index = macro.parameter_index(body[++i]);
      if (!index) substitute_option(body, i, option);
      token = stringify(index ? out.arguments[*index].written : option.tokens, token);
      append(out, {&token, 1}, token.follows_space);
    } else {
      append(out, {&token, 1}, token.follows_space);
    }
  }
}

Token MacroExpander::stringify(const Tokens& argument, Token hash) {
  std::string text;
  for (const Token& token : argument) {
    if (token.follows_space && !text.empty()) text += ' ';
    if (token.is(Kind::string) || token.is(Kind::character)) {
      const std::string quoted = quote(token.text);
      text.append(quoted, 1, quoted.size() - 2);
    } else {
      text += token.text;
    }
  }
  spend(text.size() / 8, hash.location);
  hash.kind = Kind::string;
  hash.text = sources_.keep(fmt::format("\"{}\"", text));
  if (first_token(hash.text).text != hash.text || !first_token(hash.text).is(Kind::string)) {
    diagnostics_.fatal(hash.location, "'#' does not give a valid string here");
  }
  return hash;
}

Token MacroExpander::paste(Token left, const Token& right) {
  const std::string_view text = sources_.keep(fmt::format("{}{}", left.text, right.text));
  spend(text.size() / 8, left.location);
  const Token joined = first_token(text, left.is_in_xc());
  if (joined.text != text) {
    diagnostics_.error(left.location, "pasting '{}' and '{}' does not give a valid token",
                       left.text, right.text);
  }
  left.kind = joined.kind;
  left.text = joined.text;
  left.is_painted = false;
  return left;
}

void MacroExpander::replace_built_in(Token& token) {
  const Position position = position_of(token.location);
  if (token.is("__FILE__")) {
    token.kind = Kind::string;
    token.text = sources_.keep(quote(position.file));
  } else {
    token.kind = Kind::number;
    token.text = sources_.keep(std::to_string(token.is("__LINE__") ? position.line : counter_++));
  }
}

}  // namespace xcc::c
