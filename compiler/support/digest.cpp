#include "compiler/support/digest.h"

#include <sha2.h>

#include <cstdint>

namespace xcc {

std::string sha256(std::string_view bytes) {
  char digest[SHA256_DIGEST_STRING_LENGTH];
  return SHA256Data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), digest);
}

}  // namespace xcc
