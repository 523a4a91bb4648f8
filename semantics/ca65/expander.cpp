#include "semantics/ca65/expander.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/ca65/limits.h"
#include "semantics/ca65/packages.h"
#include "semantics/support/text.h"

namespace xcc::ca65 {

using Kind = Token::Kind;

static constexpr std::string_view kMacro[] = {".macro", ".mac"},
                                  kEndMacro[] = {".endmacro", ".endmac"}, kRepeat[] = {".repeat"},
                                  kEndRepeat[] = {".endrepeat", ".endrep"};

static bool is_any(const Token& token, std::span<const std::string_view> spellings) {
  return std::ranges::any_of(spellings, [&](std::string_view one) { return token.is(one); });
}

Expander::Expander(const File& source, const Settings& settings, const NumberOf& number_of)
    : settings_(settings), number_of_(number_of), rewriter_(number_of) {
  enter({load(source)});
  place_.file = &files_.front().first;
}

// Each label becomes a statement of its own.
Expander::Body Expander::load(const File& file) {
  const auto& [path, lines] = files_.emplace_back(file.path, read_lines(file.contents));
  std::vector<Statement> body;
  for (const Line& line : lines) {
    for (Tokens rest = line.tokens; !rest.empty();) {
      const Tokens part = label_length(rest) != 0 ? rest.first(label_length(rest)) : rest;
      body.push_back({{part.begin(), part.end()}, &path, &line});
      rest = rest.subspan(part.size());
    }
  }
  return std::make_shared<const std::vector<Statement>>(std::move(body));
}

File Expander::find_file(const std::string& name) {
  std::optional<File> file = settings_.find ? settings_.find(name, *place_.file) : std::nullopt;
  if (!file) throw Mistake{fmt::format("cannot find '{}'", name), true};
  rewriter_.spend(256 + file->contents.size() / 4);
  return std::move(*file);
}

void Expander::enter(Frame frame) {
  if (frames_.size() > kMaxNesting) throw Mistake{"macros or includes are nested too deeply", true};
  for (const auto& [name, tokens] : frame.bindings) rewriter_.spend(1 + tokens.size());
  frame.outer_conditions = conditions_.size();
  frames_.push_back(std::move(frame));
}

void Expander::end_trip() {
  Frame& frame = frames_.back();
  if (conditions_.size() > frame.outer_conditions) throw Mistake{"an '.if' has no '.endif'", true};
  rewriter_.spend(1);
  if (++frame.trip >= frame.trips) return frames_.pop_back();
  frame.position = 0;
  frame.bindings[frame.counter] = {number_token(frame.trip)};
}

// The next statement of the innermost frame.
std::optional<Expander::Statement> Expander::fetch() {
  Frame& frame = frames_.back();
  if (frame.position == frame.body->size()) return std::nullopt;
  const Statement& statement = (*frame.body)[frame.position++];
  const bool is_main = frames_.size() == 1;
  place_ = {statement.file, statement.line, is_main ? statement.line->number : place_.main_line};
  if (is_main) return statement;
  rewriter_.spend(1);
  return Statement{rewriter_.substitute(statement.tokens, frame.bindings), statement.file,
                   statement.line};
}

Expander::Body Expander::collect(std::span<const std::string_view> openers,
                                 std::span<const std::string_view> closers) {
  const Place start = place_;
  std::vector<Statement> body;
  int depth = 1;
  while (std::optional<Statement> statement = fetch()) {
    if (statement->tokens.empty()) continue;
    depth += is_any(statement->tokens[0], openers) - is_any(statement->tokens[0], closers);
    if (depth > 0) {
      body.push_back(std::move(*statement));
      continue;
    }
    place_ = start;
    return std::make_shared<const std::vector<Statement>>(std::move(body));
  }
  place_ = start;
  throw Mistake{fmt::format("this '{}' has no '{}'", openers[0], closers[0]), true};
}

std::optional<std::vector<Token>> Expander::next() {
  while (!frames_.empty()) {
    const std::optional<Statement> statement = fetch();
    if (!statement) {
      end_trip();
    } else if (!statement->tokens.empty() && !follow_condition(statement->tokens) &&
               !carry_out_verbatim(Cursor(statement->tokens))) {
      std::vector<Token> tokens = rewriter_.rewrite(statement->tokens);
      if (!tokens.empty() && !carry_out(Cursor(tokens))) return tokens;
    }
  }
  return std::nullopt;
}

// Whether the statement belongs to a condition, or is left out by one.
bool Expander::follow_condition(Tokens tokens) {
  const Token& first = tokens[0];
  const bool is_skipping = !conditions_.empty() && !conditions_.back().is_taking;
  if (first.kind == Kind::directive && first.text.starts_with(".if")) {
    // If the test is faulty, no arm is taken.
    conditions_.push_back({.has_taken = true});
    if (is_skipping) return true;
    const bool is_taking = holds(first, tokens.subspan(1));
    conditions_.back() = {is_taking, is_taking};
    return true;
  }
  if (!first.is(".else") && !first.is(".elseif") && !first.is(".endif")) return is_skipping;
  if (conditions_.size() == frames_.back().outer_conditions ||
      (conditions_.back().has_else && !first.is(".endif")))
    throw Mistake{fmt::format("this '{}' has no '.if'", first.text)};
  Condition& condition = conditions_.back();
  if (first.is(".endif")) {
    conditions_.pop_back();
  } else {
    condition.has_else = first.is(".else");
    condition.is_taking =
        !condition.has_taken && (condition.has_else || holds(first, tokens.subspan(1)));
    condition.has_taken |= condition.is_taking;
  }
  if (!first.is(".elseif")) Cursor(tokens.subspan(1)).end();
  return true;
}

// `.ifdef x` means `.if .def(x)`, and so on.
bool Expander::holds(const Token& directive, Tokens tokens) {
  std::vector<Token> test = rewriter_.rewrite(tokens);
  if (directive.is(".if") || directive.is(".elseif")) return number_of_(test) != 0;
  const bool is_negated = directive.text.starts_with(".ifn");
  const std::string question = directive.text.substr(is_negated ? 4 : 3);
  if (question == "blank") return test.empty() != is_negated;
  if (question != "def" && question != "const")
    throw Mistake{fmt::format("'{}' is not supported", directive.text)};
  test.insert(test.begin(), {{Kind::directive, "." + question}, {Kind::punctuation, "("}});
  test.push_back({Kind::punctuation, ")"});
  return (number_of_(test) != 0) != is_negated;
}

// The directives whose names `.define` does not replace.
bool Expander::carry_out_verbatim(Cursor in) {
  const Token& first = in.take();
  if (first.is(".define")) {
    rewriter_.define(in);
  } else if (first.is(".undefine") || first.is(".undef")) {
    rewriter_.undefine(in.name());
  } else if (is_any(first, kMacro)) {
    define_macro(in);
  } else {
    return false;
  }
  return true;
}

bool Expander::carry_out(Cursor in) {
  if (label_length(in.rest) != 0) return false;
  const Token& first = in.take();
  if (first.is(".include")) {
    const std::string& name = in.string();
    in.end();
    enter({load(find_file(name))});
  } else if (first.is(".macpack")) {
    const std::string name = lower_case(in.name());
    in.end();
    if (packages_.insert(name).second) enter({load(macro_package(name))});
  } else if (first.is(".repeat")) {
    repeat(in.rest);
  } else if (first.is(".local")) {
    for (const std::string& name : parse_parameters(in.rest))
      frames_.back().bindings[name] = {{Kind::name, fmt::format("{}#m{}", name, local_count_++)}};
  } else if (first.is(".exitmacro") || first.is(".exitmac")) {
    exit_macro();
  } else if (first.is(".end")) {
    frames_.clear();
  } else if (is_any(first, kEndMacro) || is_any(first, kEndRepeat)) {
    throw Mistake{fmt::format("this '{}' ends nothing", first.text)};
  } else if (first.kind == Kind::name && macros_.contains(first.text)) {
    const Macro& macro = macros_.at(first.text);
    enter({macro.body, bind_arguments(macro.parameters, split_at_commas(in.rest, false)), true});
  } else {
    return false;
  }
  return true;
}

// name parameters
void Expander::define_macro(Cursor in) {
  const Body body = collect(kMacro, kEndMacro);
  const std::string& name = in.name();
  if (!macros_.try_emplace(name, Macro{parse_parameters(in.rest), body}).second)
    throw Mistake{fmt::format("the macro '{}' is defined twice", name)};
}

// count [',' name]
void Expander::repeat(Tokens tokens) {
  Frame frame{collect(kRepeat, kEndRepeat)};
  const Tokens count = tokens.empty() ? tokens : split_at_commas(tokens)[0];
  frame.trips = number_of_(count);
  Cursor in(tokens.subspan(count.size()));
  if (in.accept(",")) frame.counter = in.name();
  in.end();
  if (frame.trips < 0) throw Mistake{"the count is negative"};
  frame.bindings[frame.counter] = {number_token(0)};
  if (frame.trips > 0) enter(std::move(frame));
}

void Expander::exit_macro() {
  if (std::ranges::none_of(frames_, &Frame::is_macro)) throw Mistake{"this is not in a macro"};
  while (!frames_.back().is_macro) frames_.pop_back();
  conditions_.resize(frames_.back().outer_conditions);
  frames_.pop_back();
}

}  // namespace xcc::ca65
