#pragma once

#include <string>
#include <string_view>

namespace xcc {

// All three throw InputError, with the path and the system's reason.

std::string read_file(const std::string& path);

// As read_file, without a byte-order mark and with CRLF turned into LF.
std::string read_text_file(const std::string& path);

// Replaces a file in one step, so that a failure leaves an older one whole. "-" is standard output.
void write_file(const std::string& path, std::string_view contents);

}  // namespace xcc
