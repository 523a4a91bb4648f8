#include "semantics/ca65/rewriter.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "semantics/ca65/limits.h"
#include "semantics/support/text.h"

namespace xcc::ca65 {
namespace {

using Kind = Token::Kind;

// With the number of their arguments; 0 is any number.
const std::map<std::string_view, size_t> kFunctions{
    {".blank", 1}, {".concat", 0}, {".ident", 1},  {".left", 2},   {".match", 2},  {".mid", 3},
    {".right", 2}, {".strat", 2},  {".string", 1}, {".strlen", 1}, {".tcount", 1}, {".xmatch", 2}};

const std::string& only_string(Tokens tokens) {
  Cursor in(tokens);
  const std::string& text = in.string();
  in.end();
  return text;
}

bool is_register(const Token& token) {
  return token.spells("a") || token.spells("x") || token.spells("y");
}

// Any name matches any other, and so do numbers and strings.
bool is_alike(const Token& a, const Token& b) {
  if (is_register(a) || is_register(b)) return a.spells(lower_case(b.text)) && a.kind == b.kind;
  return a.kind == b.kind &&
         ((a.kind != Kind::punctuation && a.kind != Kind::directive) || a.text == b.text);
}

bool is_same(const Token& a, const Token& b) {
  return is_alike(a, b) &&
         (is_register(a) || (a.kind == Kind::number ? a.value == b.value : a == b));
}

std::vector<Token> slice(Tokens tokens, int64_t first, int64_t count) {
  tokens = tokens.subspan(std::clamp<int64_t>(first, 0, std::ssize(tokens)));
  tokens = tokens.first(std::clamp<int64_t>(count, 0, std::ssize(tokens)));
  return {tokens.begin(), tokens.end()};
}

// The tokens between the brackets that come next.
Tokens take_bracketed(Cursor& in) {
  const Tokens all = in.rest;
  in.expect("(");
  const size_t end = closing_bracket(all);
  in.rest = all.subspan(end);
  in.expect(")");
  return all.subspan(1, end - 1);
}

}  // namespace

Token number_token(int64_t value) { return {Kind::number, std::to_string(value), value}; }

std::vector<std::string> parse_parameters(Tokens tokens) {
  std::vector<std::string> names;
  for (const Tokens part : split_at_commas(tokens)) {
    Cursor in(part);
    names.push_back(in.name());
    in.end();
  }
  return names;
}

Bindings bind_arguments(const std::vector<std::string>& parameters,
                        const std::vector<Tokens>& arguments) {
  if (arguments.size() > parameters.size())
    throw Mistake{fmt::format("the macro takes at most {} arguments", parameters.size())};
  Bindings bindings{{".paramcount", {number_token(std::ssize(arguments))}}};
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Tokens argument = i < arguments.size() ? arguments[i] : Tokens{};
    bindings[parameters[i]].assign(argument.begin(), argument.end());
  }
  return bindings;
}

// name ['(' parameters ')'] token*
void Rewriter::define(Cursor in) {
  const std::string& name = in.name();
  Define definition;
  if (in.at("(")) definition.parameters = parse_parameters(take_bracketed(in));
  append(definition.body, in.rest);
  if (!defines_.try_emplace(name, std::move(definition)).second)
    throw Mistake{fmt::format("'{}' is defined twice", name)};
}

void Rewriter::spend(size_t amount) {
  spent_ += amount;
  if (spent_ > kMaxExpansion) throw Mistake{"macros and repeats expand to too much text", true};
}

void Rewriter::append(std::vector<Token>& result, Tokens tokens) {
  for (const Token& token : tokens) spend(1 + result.emplace_back(token).text.size() / 8);
}

std::vector<Token> Rewriter::substitute(Tokens tokens, const Bindings& bindings) {
  std::vector<Token> result;
  for (const Token& token : tokens) {
    const bool can_stand = token.kind == Kind::name || token.kind == Kind::directive;
    const auto bound = can_stand ? bindings.find(token.text) : bindings.end();
    append(result, bound != bindings.end() ? Tokens(bound->second) : Tokens(&token, 1));
  }
  return result;
}

std::vector<Token> Rewriter::rewrite(Tokens tokens, unsigned depth) {
  if (depth > kMaxNesting) throw Mistake{"macros are nested too deeply", true};
  if (depth > 0) spend(tokens.size());
  std::vector<Token> result;
  for (Cursor in(tokens); !in.rest.empty();) {
    const Token& token = in.take();
    const auto defined = token.kind == Kind::name ? defines_.find(token.text) : defines_.end();
    if (defined != defines_.end()) {
      const auto& [parameters, body] = defined->second;
      // As in ca65, the arguments have no brackets of their own, and run to the end of the line.
      const Tokens given = parameters.empty() ? Tokens{} : std::exchange(in.rest, {});
      const Bindings bindings = bind_arguments(parameters, split_at_commas(given, false));
      append(result, rewrite(substitute(body, bindings), depth + 1));
    } else if (token.kind == Kind::directive && kFunctions.contains(token.text)) {
      const std::vector<Token> inside = rewrite(take_bracketed(in), depth + 1);
      append(result, call(token, split_at_commas(inside)));
    } else {
      result.push_back(token);
    }
  }
  return result;
}

std::vector<Token> Rewriter::call(const Token& function, std::vector<Tokens> arguments) {
  const size_t wanted = kFunctions.at(function.text);
  if (arguments.empty()) arguments.emplace_back();
  if (wanted != 0 && arguments.size() != wanted)
    throw Mistake{fmt::format("'{}' takes {} arguments", function.text, wanted)};
  const Tokens first = arguments.front(), last = arguments.back();
  if (function.is(".blank")) return {number_token(first.empty())};
  if (function.is(".tcount")) return {number_token(std::ssize(first))};
  if (function.is(".match")) return {number_token(std::ranges::equal(first, last, is_alike))};
  if (function.is(".xmatch")) return {number_token(std::ranges::equal(first, last, is_same))};
  if (function.is(".left")) return slice(last, 0, number_of_(first));
  if (function.is(".mid")) return slice(last, number_of_(first), number_of_(arguments[1]));
  if (function.is(".right"))
    return slice(last, std::ssize(last) - std::max<int64_t>(number_of_(first), 0), INT64_MAX);
  if (function.is(".string")) {
    const bool is_name = first.size() == 1 && first[0].kind == Kind::name;
    return {{Kind::string, is_name ? first[0].text : std::to_string(number_of_(first))}};
  }
  std::string text = only_string(first);
  if (function.is(".strlen")) return {number_token(std::ssize(text))};
  if (function.is(".strat")) {
    const uint64_t index = number_of_(last);
    if (index >= text.size()) throw Mistake{"the string has no such character"};
    return {number_token(text[index] & 0xFF)};
  }
  for (const Tokens argument : std::span(arguments).subspan(1)) text += only_string(argument);
  if (function.is(".concat")) return {{Kind::string, text}};
  std::vector<Token> name = tokenise(text);
  if (name.size() != 1 || name[0].kind != Kind::name)
    throw Mistake{fmt::format("'{}' is not a name", text)};
  return name;
}

}  // namespace xcc::ca65
