// The reader does not expand macros or decide conditions. Text that they govern is hidden, and so
// is an included file: all that we take from it is which spellings it defines and mentions.
#include "compiler/peep/reading/listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "compiler/peep/cc65/profile.h"
#include "compiler/peep/reading/syntax.h"
#include "semantics/ca65/limits.h"
#include "semantics/ca65/names.h"
#include "semantics/support/files.h"
#include "semantics/support/search.h"
#include "semantics/support/text.h"

namespace xcc::peep {
namespace {

using ca65::Mistake;
using ca65::Token;
using ca65::Tokens;
using Kind = Statement::Kind;

std::string spelling_of(const Token& token) {
  return token.kind == Token::Kind::unnamed ? std::string(kUnnamed) : token.text;
}

bool is_name(const Token& token) {
  return token.kind == Token::Kind::name || token.kind == Token::Kind::unnamed;
}

// What the names in a line's operand are used for.
Use::Kind kind_of_use(const Statement& statement) {
  const Tokens body = statement.body();
  if (exports_names(statement))
    return std::ranges::any_of(body, [](const Token& t) { return t.is("=") || t.is(":="); })
               ? Use::Kind::address
               : Use::Kind::exported;
  if (statement.mode == Mode::relative || statement.op == Op::jmp || statement.op == Op::jsr) {
    if (body.size() != 2) return Use::Kind::address;
    return statement.op == Op::jsr ? Use::Kind::call : Use::Kind::jump;
  }
  return statement.mode == Mode::absolute ? Use::Kind::access : Use::Kind::address;
}

// What follows the first word, unless that may be a name in use.
Tokens operands_of(const Statement& statement) {
  const Tokens body = statement.body();
  if (body.empty() || body[0].is(".dbg")) return {};
  return body.subspan(body[0].kind == Token::Kind::name || body[0].kind == Token::Kind::directive);
}

class Reader {
 public:
  Reader(const ca65::File& file, const Dialect& dialect) : dialect_(dialect) {
    listing_.path = file.path;
    listing_.statements = classify(ca65::read_lines(file.contents));
    listing_.scopes = {""};
    std::iota(characters_.begin(), characters_.end(), 0);
    select_segment("CODE");
  }

  Listing run() && {
    for (const Statement& statement : listing_.statements)
      skim(statement, listing_.path, statement.is_hidden);
    for (size_t i = 0; i < listing_.statements.size(); ++i) declare(i);
    for (size_t i = 0; i < listing_.statements.size(); ++i) resolve(i);
    for (const auto& [spelling, use] : by_spelling_) {
      for (const size_t definition : spelled_[spelling])
        listing_.uses.emplace_back(use).to = definition;
    }
    choose_profile(listing_, dialect_);
    return std::move(listing_);
  }

 private:
  // One expression of a statement.
  struct Mentions {
    std::vector<ca65::Reference> names;
    Tokens tokens;
  };

  // The first reading, for what can affect lines before it.
  void skim(const Statement& statement, const std::string& path, bool is_hidden) {
    const Tokens tokens = statement.line.tokens, body = statement.body();
    if (const std::string why = refusal_of(tokens); !why.empty() && listing_.refusal.empty())
      listing_.refusal = fmt::format("{}:{}: {}", path, statement.line.number, why);
    const bool is_unread = is_hidden || statement.kind == Kind::opaque;
    for (const Token& token : tokens) {
      if (token.kind != Token::Kind::name) continue;
      listing_.has_cheap_labels |= token.text[0] == '@';
      listing_.sets_decimal |= token.spells("sed");
      listing_.hidden_text_pulls |=
          is_unread && is_among(lower_case(token.text), "pla plx ply plp tsx");
    }
    if (!is_unread) return;
    if (is_hidden && !statement.label.empty()) note_hidden(statement.label);
    if (body.empty()) return;
    // A macro can define whatever it is given.
    for (const Token& token :
         statement.mode == Mode::implied && body[0].kind == Token::Kind::name ? body : Tokens{}) {
      if (token.kind == Token::Kind::name) note_hidden(token.text);
    }
    if (body.size() > 1 && body[1].is(".set")) shifting_.insert(body[0].text);
    if (body.size() > 1 && is_among(body[0].text, ".define .macro .mac"))
      shifting_.insert(body[1].text);
    if (body.size() > 1 && body[0].is(".include")) include(body[1].text, path);
    has_character_map_ |= body[0].is(".charmap");
    if (is_hidden) mention_by_spelling(statement);
  }

  void note_hidden(const std::string& name) {
    (name == kUnnamed ? shifting_ : hidden_names_).insert(name);
  }

  void include(const std::string& name, const std::string& from) {
    const std::optional<std::string> file = find_included(name, from, dialect_.include_folders);
    if (!file || included_paths_.size() == ca65::kMaxNesting) {
      listing_.has_unseen_text = true;
      shifting_.emplace(kUnnamed);
    } else if (included_paths_.insert(*file).second) {
      for (const Statement& statement : classify(ca65::read_lines(read_file(*file)))) {
        skim(statement, *file, true);
        listing_.included.push_back(statement.line);
      }
    }
  }

  // How far from its names an expression may point, going by the numbers in it.
  Use reach_of(Tokens expression, Use::Kind kind, int64_t constants = 0) const {
    Use use{.kind = kind, .forward = constants};
    for (const Token& token : expression)
      use.forward += token.kind == Token::Kind::number ? token.value : 0;
    if (std::ranges::any_of(expression, [](const Token& token) { return token.is("-"); }))
      use.back = use.forward;
    return use;
  }

  void mention(const std::string& spelling, const Use& use) {
    Use& all = by_spelling_.try_emplace(lower_case(spelling), use).first->second;
    all = {.kind = std::max(all.kind, use.kind),
           .back = std::max(all.back, use.back),
           .forward = std::max(all.forward, use.forward)};
  }

  void mention_by_spelling(const Statement& statement) {
    for (const Tokens part : ca65::split_at_commas(operands_of(statement))) {
      const Use use = reach_of(part, kind_of_use(statement));
      for (size_t i = 0; i < part.size(); ++i) {
        if (is_name(part[i])) mention(spelling_of(part[i]), use);
        // The name of a `.define` comes before its text.
        if (is_program_counter(part, i) || (part[i].is("*") && statement.body()[0].is(".define")))
          listing_.hidden_reach = std::max({listing_.hidden_reach, use.forward, int64_t{1}});
      }
    }
  }

  // The second reading defines names, in order, as ca65 does.
  void declare(size_t index) {
    Statement& statement = listing_.statements[index];
    if (!statement.is_hidden) {
      if (std::ranges::any_of(statement.body(), [&](const Token& t) { return shifts(t); }) &&
          statement.makes_bytes()) {
        statement.kind = Kind::opaque;
      }
      if (!statement.label.empty()) define(index, statement.label);
      try {
        collect_mentions(index);
        carry_out(index);
      } catch (const Mistake&) {
        statement.kind = Kind::opaque;
        mention_by_spelling(statement);
      }
    }
    statement.segment = segment_;
    statement.scope = open_scopes_.back();
    statement.cheap_range = cheap_range_;
    statement.unnamed_labels = unnamed_labels_;
    listing_.strands[segment_].push_back(index);
  }

  // Whether it may mean one thing here and another on the next line.
  bool shifts(const Token& token) const {
    return is_name(token) ? shifting_.contains(spelling_of(token))
                          : token.kind == Token::Kind::character && has_character_map_;
  }

  void define(size_t index, const std::string& name,
              const std::optional<ca65::Expression>& value = {}) {
    Statement& statement = listing_.statements[index];
    const bool is_unnamed = name == kUnnamed, is_cheap = name[0] == '@';
    statement.name = is_unnamed ? fmt::format("{}:{}", last_name_, unnamed_labels_++)
                     : is_cheap ? last_name_ + name
                                : listing_.scopes[open_scopes_.back()] + name;
    if (!is_unnamed && !is_cheap) {
      last_name_ = statement.name;
      ++cheap_range_;
    }
    spelled_[lower_case(name)].push_back(index);
    const SymbolId base = listing_.bases.add({statement.name, index});
    if (!value && is_zero_page_[segment_]) names_.declare_zero_page(base);
    try {
      const ca65::Expression itself{{.value = {0, base}}};
      definitions_[&names_.define(is_unnamed ? "" : name, value.value_or(itself))] = index;
    } catch (const Mistake&) {
      hidden_names_.insert(name);
      mention(name, {});
    }
  }

  ca65::Expression expression(ca65::Cursor& in, size_t index) {
    const bool has_star = std::ranges::any_of(in.rest, [](const Token& t) { return t.is("*"); });
    const SymbolId here = has_star ? listing_.bases.add({"*", index}) : SymbolId{};
    return ca65::parse_expression(in, {names_, {0, here}, characters_});
  }

  // The target decides what a character is, and hidden text may decide what a name is.
  bool is_uncertain(Tokens tokens) const {
    return std::ranges::any_of(tokens, [&](const Token& token) {
      return token.kind == Token::Kind::character || shifts(token) ||
             (token.kind == Token::Kind::name && hidden_names_.contains(token.text));
    });
  }

  void carry_out(size_t index) {
    Statement& statement = listing_.statements[index];
    if (statement.kind == Kind::declaration) return carry_out_directive(index);
    if (statement.kind == Kind::assignment) {
      ca65::Cursor in(statement.body().subspan(2));
      define(index, statement.body()[0].text,
             is_uncertain(in.rest) ? std::nullopt : std::optional(expression(in, index)));
    } else if (statement.kind == Kind::instruction && statement.mode != Mode::implied) {
      const ca65::Operand operand = statement.operand();
      ca65::Cursor in(operand.expression);
      const ca65::Expression& address = operands_[index] = expression(in, index);
      in.end();
      if (operand.size == ca65::Operand::Size::free && !is_uncertain(operand.expression))
        statement.in_zero_page = is_zero_page(address);
    }
  }

  bool is_zero_page(const ca65::Expression& address) try {
    return names_.is_zero_page(address);
  } catch (const Mistake&) {
    return false;
  }

  void carry_out_directive(size_t index) {
    ca65::Cursor in(listing_.statements[index].body());
    const std::string& word = in.take().text;
    if (word == ".segment") {
      select_segment(in.string());
      is_zero_page_[segment_] = is_zero_page_[segment_] || says_zero_page(in.rest);
    } else if (is_among(word, ".code .rodata .data .bss .zeropage")) {
      std::string name = word.substr(1);
      std::ranges::transform(name, name.begin(), [](char c) { return c - 'a' + 'A'; });
      select_segment(name);
    } else if (word == ".pushseg") {
      pushed_segments_.push_back(segment_);
    } else if (word == ".popseg" && !pushed_segments_.empty()) {
      segment_ = pushed_segments_.back();
      pushed_segments_.pop_back();
    } else if (word == ".proc" || word == ".scope") {
      open_scope(index, in.at(Token::Kind::name) ? in.name() : "", word == ".proc");
    } else if (is_among(word, ".endproc .endscope") && open_scopes_.size() > 1) {
      names_.close_scope({});
      open_scopes_.pop_back();
    } else if (is_among(word, ".import .importzp .forceimport")) {
      for (const Tokens part : ca65::split_at_commas(in.rest)) {
        const SymbolId base = import(names_.refer_to({ca65::Cursor(part).name()}));
        if (word == ".importzp" || says_zero_page(part)) names_.declare_zero_page(base);
      }
    }
  }

  static bool says_zero_page(Tokens tokens) {
    return tokens.size() > 1 && is_among(lower_case(tokens.back().text), "zp zeropage direct");
  }

  void open_scope(size_t index, const std::string& name, bool is_procedure) {
    if (open_scopes_.size() == ca65::kMaxNesting) {
      listing_.refusal =
          fmt::format("{}:{}: scopes are nested too deeply", listing_.path, index + 1);
      return;
    }
    if (is_procedure && !name.empty()) {
      define(index, name);
    } else {
      spelled_[lower_case(name)].push_back(index);
    }
    names_.open_scope(name);
    const std::string part = name.empty() ? std::to_string(listing_.scopes.size()) : name;
    listing_.scopes.push_back(listing_.scopes[open_scopes_.back()] + part + "::");
    open_scopes_.push_back(listing_.scopes.size() - 1);
  }

  void select_segment(const std::string& name) {
    const auto [entry, is_new] = segments_.try_emplace(name, listing_.segments.size());
    segment_ = entry->second;
    if (!is_new) return;
    listing_.segments.push_back(name);
    listing_.strands.emplace_back();
    is_zero_page_.push_back(name == "ZEROPAGE");
  }

  SymbolId import(const ca65::Reference& name) {
    const auto [entry, is_new] = imports_.try_emplace(name.path[0]);
    if (is_new) entry->second = listing_.bases.add({name.path[0], kNowhere});
    names_.import(name, entry->second);
    return entry->second;
  }

  void collect_mentions(size_t index) {
    const Statement& statement = listing_.statements[index];
    if (statement.kind == Kind::declaration && !exports_names(statement)) return;
    const bool is_indexed = statement.kind == Kind::instruction && statement.mode != Mode::implied;
    const Tokens operands = is_indexed ? statement.operand().expression : operands_of(statement);
    for (const Tokens part : ca65::split_at_commas(operands)) {
      Mentions mentions{.tokens = part};
      for (ca65::Cursor in(part); !in.rest.empty();) {
        if (in.at(Token::Kind::name) || in.at("::")) {
          mentions.names.push_back(ca65::parse_reference(in, names_));
        } else if (const Token& token = in.take(); token.kind == Token::Kind::unnamed) {
          mentions.names.push_back(names_.refer_to_unnamed(token.value));
        }
      }
      mentions_[index].push_back(std::move(mentions));
    }
  }

  // The third reading, when all names are known.
  void resolve(size_t index) {
    for (const Mentions& mentions : mentions_[index]) record_uses(index, mentions);
    Statement& statement = listing_.statements[index];
    if (statement.kind != Kind::instruction || statement.mode == Mode::implied) return;
    if (is_uncertain(statement.operand().expression)) return;
    try {
      while (!(statement.value = names_.evaluate(operands_[index]))) {
        const ca65::Reference missing = names_.missing;
        if (listing_.has_unseen_text) statement.kind = Kind::opaque;
        if (listing_.has_unseen_text || missing.path.size() > 1 ||
            missing.path[0].find('#') != std::string::npos)
          return;
        import({0, missing.path});
      }
    } catch (const Mistake&) {
      statement.value.reset();  // only the linker can work it out
    }
  }

  void record_uses(size_t index, const Mentions& mentions) {
    Statement& statement = listing_.statements[index];
    std::vector<size_t> found;
    int64_t constants = 0;
    bool is_certain = !is_uncertain(mentions.tokens);
    for (const ca65::Reference& name : mentions.names) {
      const ca65::Names::Definition* definition = names_.find(name);
      const auto place = definitions_.find(definition);
      is_certain &= definition != nullptr;
      if (place != definitions_.end()) found.push_back(place->second);
      if (definition && definition->value)
        constants += std::abs(std::clamp<int64_t>(definition->value->offset, -0xFFFF, 0xFFFF));
    }
    Use use = reach_of(mentions.tokens, kind_of_use(statement), constants);
    for (size_t i = 0; i < mentions.tokens.size(); ++i) {
      if (is_program_counter(mentions.tokens, i)) {
        found.push_back(index);
        use.kind = Use::Kind::address;
      }
      if (!is_certain && is_name(mentions.tokens[i])) mention(spelling_of(mentions.tokens[i]), use);
    }
    use.from = index;
    for (const size_t place : found) {
      use.until = place == found.back() ? (found.size() > 1 ? found[0] : kNowhere) : found.back();
      listing_.uses.emplace_back(use).to = place;
    }
    const bool goes = use.kind == Use::Kind::jump || use.kind == Use::Kind::call;
    if (goes && is_certain && found.size() == 1 &&
        listing_.statements[found[0]].kind != Kind::assignment)
      statement.target = found[0];
  }

  const Dialect& dialect_;
  Listing listing_;
  ca65::Names names_;
  std::array<uint8_t, 256> characters_{};
  std::set<std::string> hidden_names_, shifting_, included_paths_;
  bool has_character_map_ = false;

  std::map<std::string, size_t> segments_;
  std::vector<bool> is_zero_page_;
  std::vector<size_t> pushed_segments_, open_scopes_{0};
  size_t segment_ = 0, cheap_range_ = 0, unnamed_labels_ = 0;
  std::string last_name_;

  std::map<std::string, SymbolId> imports_;
  std::unordered_map<const ca65::Names::Definition*, size_t> definitions_;
  std::unordered_map<std::string, std::vector<size_t>> spelled_;  // in lower case
  std::map<std::string, Use> by_spelling_;
  std::unordered_map<size_t, std::vector<Mentions>> mentions_;
  std::unordered_map<size_t, ca65::Expression> operands_;
};

}  // namespace

Tokens Statement::body() const {
  return Tokens(line.tokens).subspan(ca65::label_length(line.tokens));
}

int64_t Statement::least_bytes() const {
  if (kind == Kind::instruction) return mir::size_of({.op = op, .mode = mode}, true);
  if (kind != Kind::data || starts_with(".align")) return 0;
  const std::vector<Tokens> parts = ca65::split_at_commas(body().subspan(1));
  if (!starts_with(".res"))
    return std::ssize(parts) * (starts_with(".word") || starts_with(".addr") ? 2 : 1);
  return !parts.empty() && parts[0].size() == 1 ? parts[0][0].value : 0;
}

int64_t Statement::most_bytes() const {
  constexpr int64_t kBranchOverJump = 5;
  return is_long_branch ? kBranchOverJump : mir::size_of({.op = op, .mode = mode}, in_zero_page);
}

size_t Listing::after(size_t statement) const {
  const std::vector<size_t>& strand = strands[statements[statement].segment];
  const auto next = std::ranges::upper_bound(strand, statement);
  return next == strand.end() ? kNowhere : *next;
}

size_t Listing::first_bytes(size_t statement) const {
  while (statement != kNowhere && !statements[statement].makes_bytes())
    statement = after(statement);
  return statement;
}

Listing read_listing(const ca65::File& file, const Dialect& dialect) {
  return Reader(file, dialect).run();
}

std::string spell(Tokens tokens) {
  const auto is_operator = [](const Token& token) {
    return token.kind == Token::Kind::punctuation && !is_among(token.text, "( ) # ,");
  };
  const auto is_word = [](const Token& token) { return token.kind != Token::Kind::punctuation; };
  std::string text;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token &token = tokens[i], &before = tokens[i == 0 ? 0 : i - 1];
    if (i > 0 && (before.kind == Token::Kind::unnamed || (is_word(before) && is_word(token)) ||
                  (is_operator(before) && is_operator(token))))
      text += ' ';
    text += token.kind == Token::Kind::string ? '"' + token.text + '"' : token.text;
  }
  return text;
}

}  // namespace xcc::peep
