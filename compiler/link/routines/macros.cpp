#include "compiler/link/routines/macros.h"

#include <fmt/args.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>
#include <vector>

#include "compiler/support/embedded.h"

namespace xcc {
namespace {

std::vector<std::string> words_of(const std::string& line) {
  std::istringstream words(line);
  return {std::istream_iterator<std::string>(words), {}};
}

class Expander {
 public:
  explicit Expander(std::string_view definitions) {
    std::istringstream lines{std::string(definitions)};
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("macro ")) continue;
      const std::vector<std::string> words = words_of(line);
      Macro& macro = macros_[words.at(1)];
      macro.parameters.assign(words.begin() + 2, words.end());
      while (std::getline(lines, line) && line != "end") macro.body += line + '\n';
    }
  }

  std::string expand(std::string_view text) {
    std::string expanded;
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) {
      const size_t start = std::min(line.find_first_not_of(' '), line.size());
      const auto macro = macros_.find(line.substr(start, line.find(' ', start) - start));
      expanded += macro == macros_.end() ? line + '\n' : use(macro->second, line);
    }
    return expanded;
  }

 private:
  struct Macro {
    std::vector<std::string> parameters;
    std::string body;
  };

  std::string use(const Macro& macro, const std::string& line) {
    const std::vector<std::string> words = words_of(line);
    const unsigned id = uses_++;
    fmt::dynamic_format_arg_store<fmt::format_context> arguments;
    arguments.push_back(fmt::arg("id", id));
    for (size_t i = 0; i < macro.parameters.size(); ++i)
      arguments.push_back(fmt::arg(macro.parameters[i].c_str(), words.at(i + 1)));
    return fmt::format("{0}_{1}: ;{2}\n{3}{0}_{1}_end:\n", words[0], id, line,
                       expand(fmt::vformat(macro.body, arguments)));
  }

  std::map<std::string, Macro> macros_;
  unsigned uses_ = 0;
};

}  // namespace

std::string expand_runtime_macros(std::string_view text) {
  return Expander(embedded_files().at("runtime/asm/macros.txt")).expand(text);
}

}  // namespace xcc
