// Self-contained HTML pages, which have no script and load nothing.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace xcc::html {

// Text with markup. A string becomes one only by being escaped, so users' text stays text.
class Html {
 public:
  Html() = default;
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }

  const std::string& markup() const { return markup_; }

  struct Attribute {
    const char* name;
    std::string value;
  };
  static Html element(const char* tag, const Html& content,
                      const std::vector<Attribute>& attributes = {});

 private:
  std::string markup_;
};

inline Html operator+(Html left, const Html& right) { return left += right; }

// The page's style colours the classes "good", "bad" and "doubtful".
inline Html styled(const char* tag, std::string_view style, const Html& content) {
  return Html::element(tag, content, {{"class", std::string(style)}});
}

inline Html paragraph(const Html& content) { return Html::element("p", content); }
inline Html code(std::string_view text) { return Html::element("code", text); }
inline Html listing(std::string_view text) { return Html::element("pre", code(text)); }

Html banner(std::string_view style, const Html& title, const Html& text);
Html section(const Html& title, const Html& body);
Html folded(const Html& summary, const Html& body);
Html list(const std::vector<Html>& items);

using Row = std::vector<Html>;

// The columns from `first_figure` on are set to the right.
Html table(const Row& headings, const std::vector<Row>& rows, size_t first_figure = -1);

std::string page(std::string_view title, const Html& body);

}  // namespace xcc::html
