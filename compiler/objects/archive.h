// Reads what `ar` writes, in its GNU, BSD and thin forms.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xcc {

struct ArchiveMember {
  std::string name;
  // A thin archive has none: the name is a path from the archive's folder.
  std::optional<std::string_view> contents;
};

// In order, without the tables of symbols and of long names. Throws InputError, with `name`.
std::vector<ArchiveMember> read_archive(std::string_view file, const std::string& name);

}  // namespace xcc
