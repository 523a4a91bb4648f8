#include "semantics/support/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "semantics/support/error.h"
#include "semantics/support/text.h"

namespace xcc {

static constexpr size_t kLargestFile = size_t{64} << 20;

static InputError failure(std::string_view action, const std::string& path, int code) {
  return InputError(fmt::format("cannot {} '{}': {}", action, path, std::strerror(code)));
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string contents;
  char chunk[1 << 16];
  while (file.read(chunk, sizeof chunk) || file.gcount() > 0) {
    contents.append(chunk, file.gcount());
    if (contents.size() > kLargestFile) {
      throw InputError(fmt::format("'{}' is larger than the limit of 64 MiB", path));
    }
  }
  if (!file.eof()) throw failure("read", path, errno);
  return contents;
}

std::string read_text_file(const std::string& path) {
  const std::string raw = read_file(path);
  std::string text;
  text.reserve(raw.size());
  for (size_t i = raw.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < raw.size(); ++i) {
    if (raw[i] != '\r' || raw[i + 1] != '\n') text += raw[i] == '\r' ? '\n' : raw[i];
  }
  return text;
}

// Renaming over a device such as /dev/null would replace it.
static bool is_written_in_place(const std::string& path) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  return path == "-" || (exists(status) && !is_regular_file(status));
}

static bool put(const std::string& path, std::string_view contents) {
  if (path == "-") return !(std::cout << contents << std::flush).fail();
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  return !file.fail();
}

void write_files(std::span<const OutputFile> files) {
  std::vector<std::pair<std::string, std::string>> drafts;  // each with its path
  const auto give_up = [&](const std::string& path) {
    const int code = errno;
    for (const auto& draft : drafts) std::remove(draft.first.c_str());
    throw failure("write", path, code);
  };
  for (const auto& [path, contents] : files) {
    const bool in_place = is_written_in_place(path);
    if (!in_place) drafts.emplace_back(fmt::format("{}.{}.tmp", path, gettid()), path);
    if (!put(in_place ? path : drafts.back().first, contents)) give_up(path);
  }
  for (const auto& [draft, path] : drafts) {
    if (std::rename(draft.c_str(), path.c_str()) != 0) give_up(path);
  }
}

void write_file(const std::string& path, std::string_view contents) {
  const OutputFile file{path, std::string(contents)};
  write_files({&file, 1});
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension());
}

}  // namespace xcc
