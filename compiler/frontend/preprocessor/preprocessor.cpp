// Directives, and the stack of open files.
#include "compiler/frontend/preprocessor/preprocessor.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "compiler/frontend/lexer/lexer.h"
#include "compiler/frontend/lexer/strings.h"
#include "compiler/frontend/preprocessor/condition.h"
#include "compiler/frontend/preprocessor/embed.h"
#include "compiler/frontend/preprocessor/headers.h"
#include "compiler/frontend/source/limits.h"
#include "compiler/support/embedded.h"
#include "semantics/support/files.h"
#include "semantics/support/identity.h"

namespace xcc::c {
namespace {

using Kind = Token::Kind;

struct Conditional {
  Location start;
  bool is_active = false;
  bool is_settled = false;  // no later branch can be taken
  bool has_else = false;
  std::string_view guard;  // the macro, if the file begins with this #ifndef and it has one branch
};

struct OpenFile {
  SourceFile& source;
  Lexer lexer;
  std::string identity;
  size_t tokens_before = 0;
  std::vector<Conditional> conditionals;
};

struct Directive {
  Token name;
  Tokens operands;

  Location start() const { return (operands.empty() ? name : operands[0]).location; }
  Location end() const { return (operands.empty() ? name : operands.back()).location.just_after(); }
  Tokens closed(Tokens tokens) const {
    tokens.push_back({.location = end()});
    return tokens;
  }
};

// The directives that the options stand for. A value can end in a backslash, so a comment follows
// it.
std::string command_line_text(const FrontendOptions& options) {
  std::string text;
  if (options.standard_version != 0) {
    text = fmt::format("#define __STDC_VERSION__ {}L\n", options.standard_version);
  }
  for (const MacroOption& macro : options.macros) {
    const size_t equals = macro.text.find('=');
    const std::string name = macro.text.substr(0, equals);
    const std::string value = equals == std::string::npos ? "1" : macro.text.substr(equals + 1);
    text += macro.is_definition ? fmt::format("#define {} {} /**/\n", name, value)
                                : fmt::format("#undef {}\n", name);
  }
  for (const std::string& path : options.first_headers)
    text += fmt::format("#include \"{}\"\n", path);
  return text;
}

// What a file of xc's own library rests on, if xcc lacks that.
std::string_view feature_of_xc_library(std::string_view name) {
  for (const std::string_view file : {"Thread.xc", "ThreadLocal.xc", "Mutex.xc", "Atomic.xc"}) {
    if (name == file) return "threads";
  }
  return name == "Foundation.xc" || name == "Object.xc" ? "classes" : "";
}

class Preprocessor {
 public:
  Preprocessor(const FrontendOptions& options, Sources& sources, Diagnostics& diagnostics)
      : options_(options),
        sources_(sources),
        diagnostics_(diagnostics),
        macros_(sources, diagnostics, [this] { return next_text_token(); }) {}

  Tokens run(const std::string& path, std::string_view text) {
    is_xc_ = is_xc_source(path);
    open(path, text, {}, identity_of(path));
    open("<command line>", command_line_text(options_));
    open("<built-in>", embedded_files().at("runtime/predefined.h"));
    Tokens tokens;
    while (tokens.empty() || !tokens.back().is(Kind::end)) {
      const Token token = macros_.next();
      if (token.is("_Pragma")) {
        if (const std::optional<Token> kept = pragma_operator(token)) tokens.push_back(*kept);
      } else {
        tokens.push_back(token);
      }
    }
    return tokens;
  }

  const MacroExpander& macros() const { return macros_; }

 private:
  OpenFile& file() { return files_.back(); }
  bool is_skipping() {
    return !file().conditionals.empty() && !file().conditionals.back().is_active;
  }

  void open(const std::string& path, std::string_view text, Location from = {},
            std::string identity = {}) {
    const bool is_file = from.file != nullptr || files_.empty();
    if (is_file && options_.on_read) options_.on_read(path, text);
    SourceFile& source = sources_.files.emplace_back(path, text, from);
    source.is_xc = is_xc_ && !path.ends_with(".h") && !path.ends_with(".c");
    opened_.insert(identity);
    bytes_read_ += text.size();
    if (bytes_read_ > kMaxSourceBytes) {
      diagnostics_.fatal({&source}, "the source is too large: the limit is {} bytes",
                         kMaxSourceBytes);
    }
    files_.push_back({source, Lexer(source, diagnostics_), std::move(identity), tokens_read_});
  }

  void count_tokens(size_t count, Location where) {
    tokens_read_ += count;
    if (tokens_read_ > kMaxTokens) {
      diagnostics_.fatal(where, "the source is too large: the limit is {} tokens", kMaxTokens);
    }
  }

  Token lex() {
    const Token token = file().lexer.next();
    count_tokens(1, token.location);
    return token;
  }

  Token next_text_token() {
    for (;;) {
      if (!waiting_.empty()) {
        const Token token = waiting_.back();
        waiting_.pop_back();
        return token;
      }
      const Token token = lex();
      if (token.is(Kind::end)) {
        if (!file().conditionals.empty()) {
          diagnostics_.fatal(file().conditionals.back().start, "this conditional has no #endif");
        }
        if (files_.size() == 1) return token;
        files_.pop_back();
      } else if (token.starts_line && token.is("#")) {
        read_directive();
      } else if (!is_skipping()) {
        return token;
      }
    }
  }

  void read_directive() {
    if (file().lexer.peek().starts_line) return;
    Directive directive{lex()};
    while (!file().lexer.peek().starts_line) directive.operands.push_back(lex());
    try {
      if (!obey_conditional(directive) && !is_skipping()) obey(directive);
    } catch (const Abandoned&) {
      return;  // The whole line has been read, so the next one starts afresh.
    }
  }

  void obey(Directive& directive) {
    const Token& name = directive.name;
    if (name.is("define")) {
      macros_.define(read_macro(directive.closed(directive.operands), diagnostics_));
    } else if (name.is("undef")) {
      macros_.undefine(macro_name(directive));
    } else if (name.is("include") || (is_xc_ && name.is("import"))) {
      include(directive);
    } else if (is_xc_ && name.is("use")) {
      use(directive);
    } else if (name.is("embed")) {
      embed(directive);
    } else if (name.is("line")) {
      renumber(directive, macros_.expand(directive.operands));
    } else if (name.is(Kind::number)) {
      directive.operands.insert(directive.operands.begin(), name);
      renumber(directive, directive.operands);
    } else if (name.is("pragma")) {
      if (const auto kept = pragma(spell(directive.operands), name.location)) waiting_ = {*kept};
    } else if (name.is("error")) {
      diagnostics_.error(name.location, "#error {}", spell(directive.operands));
    } else if (name.is("warning")) {
      diagnostics_.warning(Warning::cpp, name.location, "#warning {}", spell(directive.operands));
    } else if (!name.is("ident")) {
      diagnostics_.error(name.location, "unknown directive '#{}'", name.text);
    }
  }

  void expect_operands(const Directive& directive, size_t count) {
    if (directive.operands.size() <= count) return;
    diagnostics_.warning(Warning::extra_tokens, directive.operands[count].location,
                         "extra tokens at the end of #{}", directive.name.text);
  }

  std::string_view macro_name(const Directive& directive) {
    if (directive.operands.empty() || !directive.operands[0].is_word()) {
      diagnostics_.fail(directive.name.location, "#{} needs a macro name", directive.name.text);
    }
    expect_operands(directive, 1);
    return directive.operands[0].text;
  }

  // False if this is some other directive.
  bool obey_conditional(const Directive& directive) {
    const Token& name = directive.name;
    std::vector<Conditional>& stack = file().conditionals;
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
      stack.push_back({.start = name.location, .is_settled = is_skipping()});
      const bool is_first = tokens_read_ == file().tokens_before + 3;  // `#`, `ifndef` and a name
      if (is_first && name.is("ifndef")) stack.back().guard = macro_name(directive);
    } else if (!name.is("elif") && !name.is("elifdef") && !name.is("elifndef") &&
               !name.is("else") && !name.is("endif")) {
      return false;
    } else if (stack.empty()) {
      diagnostics_.fail(name.location, "#{} without #if", name.text);
    } else if (!name.is("endif")) {
      stack.back().guard = {};
    }
    if (name.is("endif")) {
      if (!stack.back().guard.empty() && file().lexer.peek().is(Kind::end))
        guards_[file().identity] = stack.back().guard;
      stack.pop_back();
      if (!is_skipping()) expect_operands(directive, 0);
      return true;
    }
    Conditional& group = stack.back();
    if (group.has_else) diagnostics_.fail(name.location, "#{} after #else", name.text);
    group.has_else = name.is("else");
    group.is_active = !group.is_settled && holds(directive);
    group.is_settled |= group.is_active;
    return true;
  }

  bool holds(const Directive& directive) {
    const Token& name = directive.name;
    if (name.is("else")) {
      expect_operands(directive, 0);
      return true;
    }
    if (name.text.ends_with("def")) {
      return macros_.is_defined(macro_name(directive)) != name.text.ends_with("ndef");
    }
    const Tokens expression =
        answer_queries(macros_.expand(answer_queries(directive.operands), true));
    if (expression.empty()) diagnostics_.fail(name.location, "#{} needs an expression", name.text);
    return evaluate_condition(directive.closed(expression), macros_, diagnostics_) != 0;
  }

  // Replaces each `__has_include(...)` by its answer.
  Tokens answer_queries(const Tokens& tokens) {
    Tokens result;
    for (auto at = tokens.begin(); at != tokens.end(); ++at) {
      Token& token = result.emplace_back(*at);
      if (!token.is("__has_include") || at + 1 == tokens.end() || !at[1].is("(")) continue;
      const auto close = std::ranges::find(at, tokens.end(), ")", &Token::text);
      if (close == tokens.end()) diagnostics_.fail(token.location, "expected ')'");
      Tokens operands(at + 2, close);
      token.kind = Kind::number;
      token.text = look_up(header_name(token, operands), token.location) ? "1" : "0";
      at = close;
    }
    return result;
  }

  // Takes the name, with its quotes or angle brackets, from the front of the operands.
  std::string header_name(const Token& user, Tokens& operands) {
    if (operands.empty() || !operands[0].is("<")) operands = macros_.expand(operands);
    const bool is_angled = !operands.empty() && operands[0].is("<");
    const auto last = is_angled ? std::ranges::find(operands, ">", &Token::text) : operands.begin();
    std::string name = last == operands.end() ? "" : spell({operands.begin(), last + 1});
    if (name.size() < 3 || !(is_angled || (name[0] == '"' && name.back() == '"'))) {
      diagnostics_.fail(user.location, "#{} needs \"FILE\" or <FILE>", user.text);
    }
    operands.erase(operands.begin(), last + 1);
    return name;
  }

  std::optional<std::string> look_up(const std::string& written, Location where) {
    if (++includes_ > kMaxIncludes) {
      diagnostics_.fatal(where, "too many #includes: the limit is {}", kMaxIncludes);
    }
    const std::string* beside = written[0] == '"' ? &file().source.path() : nullptr;
    return find_header(written.substr(1, written.size() - 2), beside, options_.include_paths);
  }

  // Finds the file that the directive names, and leaves it the operands after that.
  std::string named_file(Directive& directive) {
    const Location where = directive.start();
    const std::string written = header_name(directive.name, directive.operands);
    std::string name = written.substr(1, written.size() - 2);
    std::optional<std::string> header = look_up(written, where);
    if (!header && is_xc_ && extension_of(name).empty()) {
      name += ".xc";
      header = look_up(written.front() + name + written.back(), where);
    }
    if (header) return std::move(*header);
    if (name == "complex.h" || name == "stdatomic.h" || name == "threads.h") {
      diagnostics_.fatal(where, "<{}> is not supported", name);
    }
    if (const std::string_view lacked = feature_of_xc_library(name); !lacked.empty()) {
      diagnostics_.fatal(where, "'{}' needs xc's {}, which are not supported", name, lacked);
    }
    diagnostics_.fatal(where, "cannot find the {} '{}'",
                       directive.name.is("embed") ? "file" : "header", name);
  }

  void embed(Directive& directive) {
    const std::string path = named_file(directive), bytes = read_header(path);
    if (options_.on_read) options_.on_read(path, bytes);
    waiting_ = embedded_tokens(bytes, directive.closed(directive.operands), directive.name.location,
                               macros_, diagnostics_);
    count_tokens(waiting_.size(), directive.name.location);
    std::ranges::reverse(waiting_);
  }

  void include(Directive& directive) {
    const Location where = directive.start();
    if (files_.size() > kMaxIncludeDepth) {
      diagnostics_.fatal(where, "#include is nested too deeply: the limit is {}", kMaxIncludeDepth);
    }
    const std::string path = named_file(directive), identity = identity_of(path);
    expect_operands(directive, 0);
    const std::set<std::string>& skipped = directive.name.is("include") ? once_ : opened_;
    const auto guard = guards_.find(identity);
    const bool is_guarded = guard != guards_.end() && macros_.is_defined(guard->second);
    if (!is_guarded && !skipped.contains(identity)) open(path, read_header(path), where, identity);
  }

  // `#use Name` is `#import "Name"`. For Stdio, the one class that there is, `use Stdio;` follows.
  void use(Directive& directive) {
    Tokens& operands = directive.operands;
    if (!operands.empty() && operands[0].is_word()) {
      operands[0].text = sources_.keep(quote(spell(operands)));
      operands.resize(1);
    }
    const std::string name = spell(operands);
    include(directive);
    if (name.substr(1, name.find_first_of(".\">", 1) - 1) != "Stdio") return;
    const Location where = directive.name.location;
    waiting_ = {{.kind = Kind::punctuator, .text = ";", .location = where},
                {.kind = Kind::identifier, .text = "Stdio", .location = where},
                {.kind = Kind::identifier, .starts_line = true, .text = "use", .location = where}};
  }

  void renumber(const Directive& directive, const Tokens& operands) {
    const std::string_view digits = operands.empty() ? "" : operands[0].text;
    uint32_t line = 0;
    const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), line);
    if (problem != std::errc{} || end != digits.end() ||
        (operands.size() > 1 && !operands[1].is(Kind::string))) {
      diagnostics_.fail(directive.name.location, "#line needs a number and an optional \"FILE\"");
    }
    const std::string_view name =
        operands.size() > 1 ? sources_.keep(read_string({&operands[1], 1}, diagnostics_).bytes())
                            : position_of(directive.name.location).file;
    file().source.renumber(directive.end().offset, name, line);
  }

  // Gives the token that it leaves for the parser, if any.
  std::optional<Token> pragma(std::string_view text, Location where) {
    if (text.empty()) return std::nullopt;
    const std::string_view name = first_token(text).text;
    // Structs are always packed, and the others only tune another compiler or an editor.
    constexpr std::string_view kHarmless[] = {"pack", "STDC",   "GCC",      "clang",
                                              "mark", "region", "endregion"};
    if (name == "unroll" && text.find_first_not_of(" \"", name.size()) == std::string_view::npos) {
      return Token{
          .kind = Kind::keyword, .starts_line = true, .text = kUnrollPragma, .location = where};
    }
    if (name == "unroll") {
      diagnostics_
          .warning(Warning::unknown_pragmas, where, "ignoring '#pragma unroll' with a count")
          .note("without a count, it unrolls the whole loop");
    } else if (name == "once") {
      once_.insert(file().identity);
    } else if (name == "push_macro" || name == "pop_macro") {
      const std::string_view rest = text.substr(std::min(text.find('"'), text.size() - 1) + 1);
      const std::string macro(rest.substr(0, rest.find_first_of("\\\"")));
      name == "push_macro" ? macros_.save(macro) : macros_.restore(macro);
    } else if (std::ranges::count(kHarmless, name) == 0) {
      diagnostics_.warning(Warning::unknown_pragmas, where, "ignoring '#pragma {}'", name);
    }
    return std::nullopt;
  }

  // pragma-operator: "_Pragma" "(" string ")"
  std::optional<Token> pragma_operator(const Token& start) {
    const Token open = macros_.next(), text = macros_.next(), close = macros_.next();
    if (!open.is("(") || !text.is(Kind::string) || !close.is(")")) {
      diagnostics_.fatal(start.location, "_Pragma needs a string in brackets");
    }
    return pragma(text.text.substr(text.text.find('"') + 1), start.location);
  }

  const FrontendOptions& options_;
  Sources& sources_;
  Diagnostics& diagnostics_;
  MacroExpander macros_;
  std::deque<OpenFile> files_;
  bool is_xc_ = false;
  std::set<std::string> once_, opened_;  // identities
  // By identity, the macro that makes a whole header empty. While it is defined, that is not read.
  std::map<std::string, std::string_view> guards_;
  Tokens waiting_;  // what a directive has left to read; the next one is last
  size_t bytes_read_ = 0, tokens_read_ = 0, includes_ = 0;
};

}  // namespace

Tokens preprocess(const std::string& path, std::string_view text, const FrontendOptions& options,
                  Sources& sources, Diagnostics& diagnostics) {
  return Preprocessor(options, sources, diagnostics).run(path, text);
}

std::string macros_after(const std::string& path, std::string_view text,
                         const FrontendOptions& options, Sources& sources,
                         Diagnostics& diagnostics) {
  Preprocessor preprocessor(options, sources, diagnostics);
  preprocessor.run(path, text);
  return preprocessor.macros().definitions();
}

}  // namespace xcc::c
