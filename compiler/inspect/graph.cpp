// It reads printed code, which has one shape for IR and machine code: labels start a line, and
// instructions are indented.
#include "compiler/inspect/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "semantics/support/text.h"

namespace xcc {
namespace {

using Words = std::vector<std::string>;

// A symbol keeps its @, so that it is never taken for a label.
Words words_in(const std::string& line) {
  constexpr const char* kSeparators = " ,():";
  Words words;
  for (size_t end = 0, start = 0;
       (start = line.find_first_not_of(kSeparators, end)) != std::string::npos;) {
    end = line.find_first_of(kSeparators, start);
    words.push_back(line.substr(start, end - start));
  }
  return words;
}

bool never_goes_on(const std::string& operation) {
  constexpr std::array kEnds{"jump", "branch", "switch", "return",    "unreachable",
                             "jmp",  "rts",    "rti",    "jump_table"};
  return std::ranges::count(kEnds, operation) != 0;
}

// For a string of DOT, in which each line is set to the left.
std::string escaped(const std::string& text) {
  static const std::map<char, std::string> kEscapes{
      {'"', "\\\""}, {'\\', "\\\\"}, {'&', "&amp;"}, {'\n', "\\l"}};
  std::string result;
  for (const char letter : text)
    result += kEscapes.contains(letter) ? kEscapes.at(letter) : std::string(1, letter);
  return result;
}

class Graph {
 public:
  explicit Graph(const std::string& function) {
    const Words lines = split_lines(function);
    for (const std::string& line : lines) {
      if (is_label(line)) labels_.emplace(words_in(line)[0], 0);
    }
    blocks_.push_back(
        {lines[0].substr(0, lines[0].find_last_of(')', lines[0].find(" locals(")) + 1) + "\n"});
    for (const std::string& line : std::span(lines).subspan(1, lines.size() - 2)) add(line);
  }

  // A dashed edge is a fall into the next block.
  std::string draw(const std::string& prefix) const {
    std::string text;
    for (size_t i = 0; i < blocks_.size(); ++i) {
      const Block& block = blocks_[i];
      text += fmt::format("    {}{} [label=\"{}\"];\n", prefix, i, escaped(block.text));
      for (const std::string& label : block.targets)
        text += fmt::format("    {0}{1} -> {0}{2};\n", prefix, i, labels_.at(label));
      if (block.goes_on && i + 1 < blocks_.size())
        text += fmt::format("    {0}{1} -> {0}{2} [style=dashed];\n", prefix, i, i + 1);
    }
    return text;
  }

 private:
  struct Block {
    std::string text;
    std::set<std::string> targets;
    bool goes_on = true;
  };

  static bool is_label(const std::string& line) {
    return !line.starts_with(' ') && !line.starts_with("func ") && line != "}";
  }

  void add(const std::string& line) {
    Words words = words_in(line);
    if (words[0] == "table") return tables_.push_back(words);
    if (is_label(line) || !blocks_.back().goes_on || !blocks_.back().targets.empty())
      blocks_.emplace_back();
    Block& block = blocks_.back();
    block.text += line + "\n";
    if (is_label(line)) {
      labels_[words[0]] = blocks_.size() - 1;
      return;
    }
    block.goes_on = !never_goes_on(words[0]);
    if (words[0] == "jump_table") words = tables_.at(std::stoul(words.at(1)));
    for (const std::string& word : words) {
      if (labels_.contains(word)) block.targets.insert(word);
    }
  }

  std::vector<Block> blocks_;
  std::map<std::string, size_t> labels_;  // to their blocks
  std::vector<Words> tables_;
};

}  // namespace

std::vector<PrintedFunction> functions_in(std::string_view text) {
  constexpr std::string_view kStart = "func @";
  std::vector<PrintedFunction> functions;
  bool is_inside = false;
  for (const std::string& line : split_lines(text)) {
    if (line.starts_with(kStart)) {
      std::string name = line.substr(kStart.size(), line.find('(') - kStart.size());
      std::erase(name, '"');
      functions.push_back({.name = name, .title = name});
      is_inside = true;
    }
    if (is_inside) functions.back().text += line + "\n";
    is_inside &= line != "}";
  }
  return functions;
}

std::string draw_graphs(std::span<const PrintedFunction> functions) {
  std::string text =
      "digraph code {\n  fontname=\"sans-serif\";\n"
      "  node [shape=box, fontname=\"monospace\", fontsize=10];\n";
  for (size_t i = 0; i < functions.size(); ++i) {
    text += fmt::format("  subgraph cluster_{} {{\n    label=\"{}\";\n{}  }}\n", i,
                        escaped(functions[i].title),
                        Graph(functions[i].text).draw(fmt::format("f{}_", i)));
  }
  return text + "}\n";
}

}  // namespace xcc
