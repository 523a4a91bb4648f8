#include "fuzz/generators/grammar.h"

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "fuzz/support/dice.h"
#include "fuzz/support/words.h"
#include "semantics/support/error.h"
#include "semantics/support/text.h"

namespace xcc::fuzz {
namespace {

struct Alternative {
  size_t weight = 0;
  std::string text;
};

struct Rule {
  std::vector<std::shared_ptr<Alternative>> alternatives;  // shared, since scopes copy the rules
  size_t nests_left = SIZE_MAX;
};

constexpr std::array<size_t, 4> kScales{1, 4, 4, 12};
constexpr size_t kAddedWeight = 8;

std::string_view take(std::string_view& text, size_t count) {
  const std::string_view front = text.substr(0, count);
  text.remove_prefix(front.size());
  return front;
}

std::string_view take_rule_name(std::string_view& text) {
  return take(text, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
}

std::string_view take_until(std::string_view& text, std::string_view ends) {
  const std::string_view front = take(text, text.find_first_of(ends));
  take(text, 1);
  return front;
}

// What stands between the brace at the front and its partner.
std::string_view take_braces(std::string_view& text) {
  size_t end = 1;
  for (int depth = 1; depth > 0; ++end) depth += (text.at(end) == '{') - (text.at(end) == '}');
  return take(text, end).substr(1, end - 2);
}

class Expander {
 public:
  Expander(std::string_view grammar, uint64_t seed) : dice_(seed) {
    Rule* rule = nullptr;
    for (const std::string& line : split_lines(grammar)) {
      if (line.empty() || line.starts_with('#')) continue;
      std::string_view rest = trimmed(line);
      if (line.starts_with("    ")) {
        rule->alternatives.back()->text.append("\n").append(rest);
      } else if (line.starts_with(' ')) {
        const size_t weight = take_number(rest) * dice_.pick(kScales);
        rule->alternatives.push_back(std::make_shared<Alternative>(weight, std::string(rest)));
      } else {
        rule = &rules_[std::string(take_until(rest, ":"))];
        if (!rest.empty()) rule->nests_left = std::stoul(words_of(rest).back());
      }
    }
  }

  std::string use(const std::string& name) {
    const auto outer_variables = variables_;
    --rules_[name].nests_left;
    std::string text = expand(choose(name)->text);
    ++rules_[name].nests_left;
    variables_ = outer_variables;
    return text;
  }

 private:
  bool is_usable(std::string_view text) const {
    while (take_until(text, "@"), !text.empty()) {
      const std::string_view name = take_rule_name(text);
      if (name.empty()) continue;
      const auto rule = rules_.find(name);
      if (rule == rules_.end() || rule->second.alternatives.empty() || rule->second.nests_left == 0)
        return false;
    }
    return true;
  }

  std::shared_ptr<Alternative> choose(const std::string& name) {
    std::shared_ptr<Alternative> chosen;
    size_t total = 0;
    for (const auto& alternative : rules_[name].alternatives) {
      if (!is_usable(alternative->text)) continue;
      total += alternative->weight;
      if (dice_.below(total) < alternative->weight) chosen = alternative;
    }
    if (!chosen) throw InternalError("the grammar has no alternative for '" + name + "'");
    return chosen;
  }

  std::string expand(std::string_view text) {
    std::string result;
    while (result += take_until(text, "@"), !text.empty()) {
      if (text[0] == '{') {
        result += perform(take_braces(text));
      } else if (const std::string_view name = take_rule_name(text); !name.empty()) {
        result += use(std::string(name));
      } else {
        result += variables_.at(take(text, 1)[0]);
      }
    }
    return result;
  }

  std::string take_word(std::string_view& text) { return expand(take_until(text, " \n")); }
  size_t take_number(std::string_view& text) { return std::stoul(take_word(text)); }

  size_t take_range(std::string_view& text) {
    const size_t least = take_number(text);
    return least + dice_.below(take_number(text) - least + 1);
  }

  void bind(std::string_view text) {
    const std::vector<std::string> names = words_of(take_until(text, "="));
    std::vector<std::string> values = words_of(expand(text));
    values.resize(names.size());
    for (size_t i = 0; i < names.size(); ++i) variables_[names[i][0]] = values[i];
  }

  void add(std::string_view text) {
    const std::string name = take_word(text);
    auto alternative = std::make_shared<Alternative>(kAddedWeight, expand(text));
    rules_[name].alternatives.push_back(std::move(alternative));
  }

  std::string perform(std::string_view text) {
    const std::string form = take_word(text);
    if (form == "use") return use(take_word(text));
    if (form == "one") return dice_.pick(words_of(expand(text)));
    if (form == "between") return std::to_string(take_range(text));
    if (form == "below") return std::to_string(dice_.below(take_number(text)));
    if (form == "fresh") return std::to_string(++last_fresh_);

    std::string result;
    if (form == "let") {
      bind(text);
    } else if (form == "add") {
      add(text);
    } else if (form == "without") {
      for (const std::string& name : words_of(text)) rules_[name].alternatives.clear();
    } else if (form == "scope") {
      auto outer_rules = rules_;
      result = expand(text);
      rules_ = std::move(outer_rules);
    } else if (form == "all") {
      for (const auto& each : rules_[take_word(text)].alternatives) result += each->text + "\n";
    } else if (form == "repeat") {
      for (size_t count = take_range(text); count > 0; --count) result += expand(text);
    } else {
      throw InternalError("the grammar has an unknown form, '" + form + "'");
    }
    return result;
  }

  Dice dice_;
  std::map<std::string, Rule, std::less<>> rules_;
  std::map<char, std::string> variables_;
  unsigned last_fresh_ = 0;
};

}  // namespace

std::string expand_grammar(std::string_view grammar, const std::string& start, uint64_t seed) {
  return indented(Expander(grammar, seed).use(start));
}

}  // namespace xcc::fuzz
