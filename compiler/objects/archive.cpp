#include "compiler/objects/archive.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "semantics/support/error.h"

namespace xcc {
namespace {

constexpr std::string_view kMagic = "!<arch>\n", kThinMagic = "!<thin>\n", kHeaderEnd = "`\n";
constexpr size_t kHeaderSize = 60, kNameSize = 16, kSizeOffset = 48, kSizeSize = 10;
constexpr size_t kLongestName = 4096;

std::string_view unpadded(std::string_view field, char padding) {
  return field.substr(0, field.find_last_not_of(padding) + 1);
}

class ArchiveReader {
 public:
  ArchiveReader(std::string_view file, const std::string& name) : file_(file), name_(name) {}

  std::vector<ArchiveMember> read() {
    const bool is_thin = file_.starts_with(kThinMagic);
    if (!is_thin && !file_.starts_with(kMagic))
      throw InputError(fmt::format("{}: error: this is not an archive", name_));
    std::vector<ArchiveMember> members;
    for (position_ = kMagic.size(); position_ < file_.size(); position_ += position_ % 2) {
      const std::string_view header = take(kHeaderSize);
      require(header.ends_with(kHeaderEnd));
      const std::string_view label = unpadded(header.substr(0, kNameSize), ' ');
      const size_t size = number(unpadded(header.substr(kSizeOffset, kSizeSize), ' '));
      if (label == "//") {
        long_names_ = take(size);
      } else if (label == "/" || label == "/SYM64/") {
        take(size);
      } else if (is_thin) {
        members.push_back({gnu_name(label)});
      } else if (ArchiveMember found = member(label, take(size));
                 !found.name.starts_with("__.SYMDEF")) {
        members.push_back(std::move(found));
      }
    }
    return members;
  }

 private:
  void require(bool holds) const {
    if (holds) return;
    throw InputError(
        fmt::format("{}: error: the archive is damaged near byte {}", name_, position_));
  }

  std::string_view take(size_t size) {
    require(size <= file_.size() - position_);
    position_ += size;
    return file_.substr(position_ - size, size);
  }

  size_t number(std::string_view digits) const {
    size_t value = 0;
    const auto [stop, problem] =
        std::from_chars(digits.data(), digits.data() + digits.size(), value);
    require(stop == digits.data() + digits.size() && problem == std::errc{});
    return value;
  }

  // `NAME/`, or `/OFFSET` into the table of long names.
  std::string gnu_name(std::string_view label) const {
    if (label.starts_with('/')) {
      const size_t offset = number(unpadded(unpadded(label.substr(1), '/'), ' '));
      require(offset < long_names_.size());
      label = long_names_.substr(offset, kLongestName);
      label = label.substr(0, label.find('\n'));
    }
    return std::string(unpadded(label, '/'));
  }

  // BSD writes `#1/LENGTH`, and puts a long name in front of the contents.
  ArchiveMember member(std::string_view label, std::string_view contents) const {
    if (!label.starts_with("#1/")) return {gnu_name(label), contents};
    const size_t length = number(label.substr(3));
    require(length <= contents.size());
    return {std::string(unpadded(contents.substr(0, length), '\0')), contents.substr(length)};
  }

  std::string_view file_, long_names_;
  const std::string& name_;
  size_t position_ = 0;
};

}  // namespace

std::vector<ArchiveMember> read_archive(std::string_view file, const std::string& name) {
  return ArchiveReader(file, name).read();
}

}  // namespace xcc
