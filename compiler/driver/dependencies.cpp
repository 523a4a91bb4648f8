#include "compiler/driver/dependencies.h"

namespace xcc {

std::string quote_for_make(std::string_view path) {
  std::string quoted;
  for (const char c : path) {
    if (c == ' ' || c == '\t' || c == '#' || c == ':') quoted += '\\';
    if (c == '$') quoted += '$';
    quoted += c;
  }
  return quoted;
}

std::string dependency_rule(const Dependencies& wanted, const std::string& output,
                            std::span<const std::string> files) {
  std::string rule = (wanted.targets.empty() ? quote_for_make(output) : wanted.targets) + ":";
  std::string phony;
  for (const std::string& file : files) {
    rule += " " + quote_for_make(file);
    if (wanted.has_phony_targets && file != files[0]) phony += quote_for_make(file) + ":\n";
  }
  return rule + "\n" + phony;
}

}  // namespace xcc
