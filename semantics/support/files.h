// Reads and writes whole files.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace xcc {

// Reading and writing throw InputError, with the path and the system's reason.

std::string read_file(const std::string& path);

// As read_file, without a byte-order mark and with CRLF and CR turned into LF.
std::string read_text_file(const std::string& path);

// Replaces a file in one step, so that a failure leaves an older one whole. "-" is standard output.
void write_file(const std::string& path, std::string_view contents);

struct OutputFile {
  std::string path, contents;
};

// As write_file, and no file is replaced until all of them have been written.
void write_files(std::span<const OutputFile> files);

// With its dot and in lower case, so that GAME.C is C too.
std::string extension_of(const std::string& path);

}  // namespace xcc
