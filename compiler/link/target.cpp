#include "compiler/link/target.h"

#include <fmt/format.h>
#include <strings.h>
#include <toml++/toml.h>

#include <algorithm>
#include <span>

#include "compiler/support/embedded.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc {
namespace {

using Names = std::span<const std::string_view>;

// The last three are in the order of their enumerations.
constexpr std::string_view kTargetKeys[] = {"name",        "format",  "exit_vector",
                                            "stack_bytes", "regions", "sections"};
constexpr std::string_view kRegionKeys[] = {"kind", "first", "last"};
constexpr std::string_view kFormatNames[] = {"xex"};
constexpr std::string_view kKindNames[] = {"ram", "rom", "io"};
constexpr std::string_view kSectionNames[] = {"code",   "constants", "data",
                                              "zeroed", "frames",    "zero_page"};

constexpr uint32_t kPastStack = 0x200;

// Memory of the system that the file or the runtime relies on.
struct Reserved {
  uint32_t first, last;
  std::string_view what;
};
constexpr Reserved kXexVectors{0x02E0, 0x02E3, "the loader's vectors"};
constexpr Reserved kConsoleBlock{0x0340, 0x034F, "the console's control block"};

class TargetReader {
 public:
  explicit TargetReader(const std::string& file) : file_(file) {}

  Target read(std::string_view text) {
    const toml::table root = parse(text);
    check_keys(root, kTargetKeys);
    target_.name = string(member(root, "name"));
    target_.format = static_cast<Format>(choice(member(root, "format"), kFormatNames));
    const toml::node& vector = member(root, "exit_vector");
    target_.exit_vector = number(vector, 0xFFFF);
    if (target_.exit_vector % 256 == 255)
      fail(vector.source(), "a jump vector cannot cross a page");
    target_.stack_bytes = number(member(root, "stack_bytes"), 256);
    for (const auto& [name, node] : table(member(root, "regions")))
      add_region(name.str(), table(node));
    std::ranges::sort(target_.regions, {}, &Region::first);
    const toml::table& sections = table(member(root, "sections"));
    check_keys(sections, kSectionNames);
    for (size_t i = 0; i < kSectionCount; ++i)
      assign(static_cast<Section>(i), member(sections, kSectionNames[i]));
    return target_;
  }

 private:
  [[noreturn]] void fail(const toml::source_region& where, std::string_view message) const {
    throw InputError(
        fmt::format("{}:{}:{}: error: {}", file_, where.begin.line, where.begin.column, message));
  }

  toml::table parse(std::string_view text) const {
    try {
      return toml::parse(text);
    } catch (const toml::parse_error& error) {
      fail(error.source(), error.description());
    }
  }

  void check_keys(const toml::table& parent, Names known) const {
    for (const auto& [key, node] : parent) {
      if (std::ranges::find(known, key.str()) == known.end())
        fail(key.source(), fmt::format("unknown key '{}'; the keys here are {}", key.str(),
                                       fmt::join(known, ", ")));
    }
  }

  const toml::node& member(const toml::table& parent, std::string_view key) const {
    const toml::node* node = parent.get(key);
    if (node == nullptr) fail(parent.source(), fmt::format("the key '{}' is missing", key));
    return *node;
  }

  const toml::table& table(const toml::node& node) const {
    if (!node.is_table()) fail(node.source(), "expected a table");
    return *node.as_table();
  }

  const std::string& string(const toml::node& node) const {
    if (!node.is_string()) fail(node.source(), "expected a string");
    return node.as_string()->get();
  }

  uint32_t number(const toml::node& node, uint32_t largest) const {
    const int64_t value = node.value_exact<int64_t>().value_or(-1);
    if (value < 0 || value > largest)
      fail(node.source(), fmt::format("expected a number from 0 to {}", largest));
    return value;
  }

  size_t choice(const toml::node& node, Names names) const {
    const auto found = std::ranges::find_if(names, [&](std::string_view name) {
      return strcasecmp(std::string(name).c_str(), string(node).c_str()) == 0;
    });
    if (found == names.end())
      fail(node.source(), fmt::format("expected one of: {}", fmt::join(names, ", ")));
    return found - names.begin();
  }

  void add_region(std::string_view name, const toml::table& keys) {
    check_keys(keys, kRegionKeys);
    const Region region{
        std::string(name), static_cast<Region::Kind>(choice(member(keys, "kind"), kKindNames)),
        number(member(keys, "first"), 0xFFFF), number(member(keys, "last"), 0xFFFF)};
    if (region.last < region.first)
      fail(keys.source(), fmt::format("region '{}' ends before it starts", name));
    for (const Region& other : target_.regions) {
      if (region.first <= other.last && other.first <= region.last)
        fail(keys.source(), fmt::format("region '{}' overlaps region '{}'", name, other.name));
    }
    target_.regions.push_back(region);
  }

  void assign(Section section, const toml::node& node) {
    const auto region = std::ranges::find(target_.regions, string(node), &Region::name);
    if (region == target_.regions.end())
      fail(node.source(), fmt::format("there is no region '{}'", string(node)));
    const bool is_written = section != Section::code && section != Section::constants;
    if (region->kind == Region::Kind::io || (is_written && region->kind != Region::Kind::ram))
      fail(node.source(), is_written ? "this section needs RAM" : "this section needs RAM or ROM");
    if (section != Section::zero_page && region->first < kPastStack)
      fail(node.source(), "this section must lie above the stack, from 0x0200 on");
    if (section == Section::zero_page && region->last > 0xFF)
      fail(node.source(), "this section must lie in page zero");
    const Reserved exit{target_.exit_vector, target_.exit_vector + 1U, "the exit vector"};
    for (const auto& [first, last, what] : {exit, kXexVectors, kConsoleBlock}) {
      if (region->first <= last && first <= region->last)
        fail(node.source(),
             fmt::format("region '{}' holds {}, at 0x{:04X}", region->name, what, first));
    }
    target_.sections[static_cast<size_t>(section)] = region - target_.regions.begin();
  }

  const std::string& file_;
  Target target_;
};

}  // namespace

Target parse_target(std::string_view text, const std::string& file) {
  return TargetReader(file).read(text);
}

Target read_target(const std::string& path) { return parse_target(read_text_file(path), path); }

Target builtin_target(std::string_view name) {
  constexpr std::string_view kFolder = "targets/";
  std::vector<std::string_view> known;
  for (const auto& [path, text] : embedded_files()) {
    if (!path.starts_with(kFolder)) continue;
    known.push_back(path.substr(kFolder.size(), path.rfind('.') - kFolder.size()));
    if (known.back() == name) return parse_target(text, std::string(path));
  }
  throw UsageError(
      fmt::format("unknown target '{}'; the targets are: {}", name, fmt::join(known, ", ")));
}

}  // namespace xcc
