#include "compiler/link/target.h"

#include <fmt/format.h>
#include <strings.h>
#include <toml++/toml.h>

#include <algorithm>
#include <span>

#include "compiler/support/embedded.h"
#include "semantics/image/formats.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc {
namespace {

using Names = std::span<const std::string_view>;

// The last three are in the order of their enumerations.
constexpr std::string_view kTargetKeys[] = {"name",        "format",   "exit_vector",
                                            "stack_bytes", "console",  "mirroring",
                                            "regions",     "sections", "vectors"};
constexpr std::string_view kRegionKeys[] = {"kind", "first", "last", "slow"};
constexpr std::string_view kVectorKeys[] = {"nmi", "irq"};
constexpr std::string_view kMirrorings[] = {"horizontal", "vertical"};
constexpr std::string_view kFormatNames[] = {"xex", "prg", "nes", "binary", "hex"};
constexpr std::string_view kKindNames[] = {"ram", "rom", "io"};
constexpr std::string_view kSectionNames[] = {"code",   "constants", "data",
                                              "zeroed", "frames",    "zero_page"};

constexpr uint32_t kPastStack = 0x200;

// Memory of the system that the file or the runtime relies on.
struct Reserved {
  Format format;
  uint32_t first, last;
  std::string_view what;
};
constexpr Reserved kReserved[] = {
    {Format::xex, kRunAddress, kInitAddress + 1, "the loader's vectors"},
    {Format::xex, 0x0340, 0x034F, "the console's control block"},
    {Format::prg, 0x0000, 0x0001, "the processor's port"},
    {Format::prg, 0x0090, 0x0333, "the KERNAL's variables"},
    {Format::prg, 0xD000, 0xFFFF, "the devices or the KERNAL"},
};

class TargetReader {
 public:
  explicit TargetReader(const std::string& file) : file_(file) {}

  Target read(std::string_view text) {
    const toml::table root = parse(text);
    check_keys(root, kTargetKeys);
    target_.name = string(member(root, "name"));
    target_.format = static_cast<Format>(choice(member(root, "format"), kFormatNames));
    target_.stack_bytes = number(member(root, "stack_bytes"), 256);
    read_exit_vector(root);
    const toml::table& regions = table(member(root, "regions"));
    for (const auto& [name, node] : regions) add_region(name.str(), table(node));
    std::ranges::sort(target_.regions, {}, &Region::first);
    if (is_rom(target_.format)) check_rom(regions);
    read_sections(table(member(root, "sections")));
    if (const toml::node* node = optional(root, "console", is_rom(target_.format)))
      read_console(*node);
    if (const toml::node* node = optional(root, "vectors", is_rom(target_.format)))
      read_vectors(table(*node));
    if (const toml::node* node = optional(root, "mirroring", target_.format == Format::nes))
      target_.mirrors_vertically = choice(*node, kMirrorings) == 1;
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

  const toml::node* optional(const toml::table& root, std::string_view key, bool applies) const {
    const toml::node* node = root.get(key);
    if (node != nullptr && !applies) {
      fail(node->source(), fmt::format("the format '{}' takes no '{}'",
                                       kFormatNames[static_cast<size_t>(target_.format)], key));
    }
    return node;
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

  bool flag(const toml::table& parent, std::string_view key) const {
    const toml::node* node = parent.get(key);
    if (node != nullptr && !node->is_boolean()) fail(node->source(), "expected true or false");
    return node != nullptr && node->as_boolean()->get();
  }

  void read_exit_vector(const toml::table& root) {
    optional(root, "exit_vector", target_.format == Format::xex);
    target_.exit_vector = target_.format == Format::prg ? kPrgExitVector : kRomExitVector;
    if (target_.format != Format::xex) return;
    const toml::node& vector = member(root, "exit_vector");
    target_.exit_vector = number(vector, 0xFFFF);
    if (target_.exit_vector % 256 == 255)
      fail(vector.source(), "a jump vector cannot cross a page");
  }

  void read_console(const toml::node& node) {
    target_.console_port = number(node, 0xFFFF);
    const Region* region = target_.region_at(*target_.console_port);
    if (region != nullptr && region->kind == Region::Kind::ram)
      fail(node.source(), fmt::format("the console's port lies in region '{}'", region->name));
  }

  void read_vectors(const toml::table& vectors) {
    check_keys(vectors, kVectorKeys);
    if (const toml::node* node = vectors.get("nmi")) target_.nmi_handler = string(*node);
    if (const toml::node* node = vectors.get("irq")) target_.irq_handler = string(*node);
  }

  void check_rom(const toml::table& regions) const {
    const Region* top = target_.region_at(kRomExitVector);
    if (top == nullptr || top->kind != Region::Kind::rom || top->last != 0xFFFF)
      fail(regions.source(), "one ROM region must hold the vectors, from 0xFFF8 to 0xFFFF");
    if (target_.format == Format::hex) return;
    const auto lowest = std::ranges::find(target_.regions, Region::Kind::rom, &Region::kind);
    for (auto next = lowest + 1; next != target_.regions.end(); ++next) {
      if (next->kind != Region::Kind::rom || next->first != next[-1].last + 1)
        fail(regions.get(next->name)->source(), "this format needs the ROM in one piece");
    }
    const toml::source_region& where = regions.get(lowest->name)->source();
    if (lowest->first < kPastStack) fail(where, "the ROM must lie above the stack");
    if (target_.format == Format::nes && lowest->first != 0x8000 && lowest->first != 0xC000)
      fail(where, "an NROM cartridge's ROM starts at 0x8000 or 0xC000");
  }

  void add_region(std::string_view name, const toml::table& keys) {
    check_keys(keys, kRegionKeys);
    const Region region{std::string(name),
                        static_cast<Region::Kind>(choice(member(keys, "kind"), kKindNames)),
                        number(member(keys, "first"), 0xFFFF), number(member(keys, "last"), 0xFFFF),
                        flag(keys, "slow")};
    if (region.last < region.first)
      fail(keys.source(), fmt::format("region '{}' ends before it starts", name));
    for (const Region& other : target_.regions) {
      if (region.first <= other.last && other.first <= region.last)
        fail(keys.source(), fmt::format("region '{}' overlaps region '{}'", name, other.name));
    }
    target_.regions.push_back(region);
  }

  void read_sections(const toml::table& sections) {
    for (const auto& [name, node] : sections) {
      const auto region = std::ranges::find(target_.regions, string(node), &Region::name);
      if (region == target_.regions.end())
        fail(node.source(), fmt::format("there is no region '{}'", string(node)));
      target_.named_sections[std::string(name.str())] = region - target_.regions.begin();
    }
    for (size_t i = 0; i < kSectionCount; ++i) {
      const toml::node& node = member(sections, kSectionNames[i]);
      target_.sections[i] = target_.named_sections.at(std::string(kSectionNames[i]));
      check_usual_section(static_cast<Section>(i), node.source());
    }
    for (const auto& [name, node] : sections) check_section(std::string(name.str()), node.source());
  }

  void check_usual_section(Section section, const toml::source_region& where) const {
    const Region& region = target_.region_of(section);
    if (section > Section::constants && region.kind != Region::Kind::ram)
      fail(where, "this section needs RAM");
    if (section != Section::zero_page && region.first < kPastStack)
      fail(where, "this section must lie above the stack, from 0x0200 on");
    if (section == Section::zero_page && region.last > 0xFF)
      fail(where, "this section must lie in page zero");
    if (section != Section::code) return;
    if (is_rom(target_.format) && region.kind != Region::Kind::rom)
      fail(where, "this section needs ROM");
    if (target_.format == Format::prg && (region.first != kBasicStart || region.size() < 256))
      fail(where, "this section needs a region of a page or more that starts at 0x0801");
  }

  void check_section(const std::string& name, const toml::source_region& where) const {
    const Region& region = target_.regions[target_.named_sections.at(name)];
    if (target_.is_chr(name)) fail(where, "this section is the cartridge's CHR ROM");
    if (region.kind == Region::Kind::io) fail(where, "this section needs RAM or ROM");
    if (region.first < kPastStack && &region != &target_.region_of(Section::zero_page))
      fail(where, "this section must lie above the stack, or in the region of 'zero_page'");
    const auto avoid = [&](const Reserved& reserved) {
      const auto& [format, first, last, what] = reserved;
      if (format != target_.format || last < region.first || region.last < first) return;
      fail(where, fmt::format("region '{}' holds {}, at 0x{:04X}", region.name, what, first));
    };
    avoid({Format::xex, target_.exit_vector, target_.exit_vector + 1U, "the exit vector"});
    std::ranges::for_each(kReserved, avoid);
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
