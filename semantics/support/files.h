#pragma once

#include <string>
#include <string_view>

namespace xcc {

// Reading and writing throw InputError, with the path and the system's reason.

std::string read_file(const std::string& path);

// As read_file, without a byte-order mark and with CRLF turned into LF.
std::string read_text_file(const std::string& path);

// Replaces a file in one step, so that a failure leaves an older one whole. "-" is standard output.
void write_file(const std::string& path, std::string_view contents);

// With its dot and in lower case, so that GAME.C is C too.
std::string extension_of(const std::string& path);

}  // namespace xcc
