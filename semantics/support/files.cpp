#include "semantics/support/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "semantics/support/error.h"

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
    if (raw[i] != '\r' || raw[i + 1] != '\n') text += raw[i];
  }
  return text;
}

void write_file(const std::string& path, std::string_view contents) {
  if (path == "-") {
    if (!(std::cout << contents << std::flush)) throw failure("write", path, errno);
    return;
  }
  // Renaming over a device such as /dev/null would replace it.
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  const bool in_place = exists(status) && !is_regular_file(status);
  const std::string draft = in_place ? path : fmt::format("{}.{}.tmp", path, gettid());
  std::ofstream file(draft, std::ios::binary);
  file << contents;
  file.close();
  if (file && (in_place || std::rename(draft.c_str(), path.c_str()) == 0)) return;
  const int code = errno;
  if (!in_place) std::filesystem::remove(draft, ignored);
  throw failure("write", path, code);
}

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  for (char& letter : extension)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

}  // namespace xcc
