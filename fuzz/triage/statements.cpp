#include "fuzz/triage/statements.h"

#include <algorithm>
#include <cstddef>

#include "semantics/support/text.h"

namespace xcc::fuzz {
namespace {

using Lines = std::vector<std::string>;

std::string text_of(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).append("\n");
  return text;
}

// How many more blocks are open after the line than before it.
std::ptrdiff_t blocks_opened(std::string_view line) {
  line = trimmed(line);
  return std::ranges::count(line, '{') - std::ranges::count(line, '}') + line.starts_with("#if") -
         line.starts_with("#endif");
}

class Deleter {
 public:
  Deleter(const std::string& text, const std::function<bool(const std::string&)>& still_fails)
      : lines_(split_lines(text)), still_fails_(still_fails) {
    std::erase_if(lines_, [](const std::string& line) { return trimmed(line).empty(); });
  }

  std::string run() {
    for (size_t before = SIZE_MAX; lines_.size() < before;) {
      before = lines_.size();
      sweep(true);
      sweep(false);
    }
    return text_of(lines_);
  }

 private:
  // Going backwards, it meets uses before their declarations.
  void sweep(bool is_for_blocks) {
    for (size_t first = lines_.size(); first-- > 0;) {
      const size_t last = last_line_of_statement(first);
      if ((last != first) != is_for_blocks) continue;
      if (try_deleting(first, last + 1)) {
        first = delete_runs_before(first);
      } else if (is_for_blocks) {
        try_unwrapping(first, last);
      }
    }
  }

  // Where one statement can go, so can its neighbours as a rule. The runs double, so that a long
  // stretch costs few builds. Gives the line where it stopped.
  size_t delete_runs_before(size_t end) {
    for (size_t count = 2;; count *= 2) {
      const size_t first = first_line_of_run(end, count);
      if (first == end || !try_deleting(first, end)) return end;
      end = first;
    }
  }

  // Of the statement, block or `#if` that starts at a line.
  size_t last_line_of_statement(size_t first) const {
    std::ptrdiff_t depth = 0;
    for (size_t last = first; last < lines_.size(); ++last) {
      const std::string_view line = trimmed(lines_[last]);
      depth += blocks_opened(line);
      if (depth <= 0 &&
          (lines_[first].starts_with('#') || line.ends_with(';') || line.ends_with('}')))
        return last;
    }
    return first;
  }

  // Of at most so many statements that stand before a line, in its block.
  size_t first_line_of_run(size_t end, size_t count) const {
    size_t first = end;
    std::ptrdiff_t depth = 0;
    for (size_t line = end; line-- > 0 && count > 0 && depth <= 0;) {
      depth += blocks_opened(lines_[line]);
      if (depth != 0) continue;
      first = line;
      --count;
    }
    return first;
  }

  bool try_deleting(size_t first, size_t end) {
    Lines rest = lines_;
    rest.erase(rest.begin() + first, rest.begin() + end);
    return try_keeping(std::move(rest));
  }

  void try_unwrapping(size_t first, size_t last) {
    Lines rest = lines_;
    for (const size_t line : {last, first}) rest.erase(rest.begin() + line);
    try_keeping(std::move(rest));
  }

  bool try_keeping(Lines rest) {
    if (!still_fails_(text_of(rest))) return false;
    lines_ = std::move(rest);
    return true;
  }

  Lines lines_;
  const std::function<bool(const std::string&)>& still_fails_;
};

}  // namespace

std::string delete_statements(const std::string& text,
                              const std::function<bool(const std::string&)>& still_fails) {
  std::string rest = Deleter(text, still_fails).run();
  return still_fails(rest) ? rest : text;
}

}  // namespace xcc::fuzz
