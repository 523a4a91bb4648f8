#include "fuzz/oracles/judgement.h"

#include <nlohmann/json.hpp>

namespace xcc::fuzz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, build, stage, detail, rival, needs_validation,
                                   explanation, workaround, file_name, program, reduced_program)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Judgement, skipped_because, skip_detail, findings, steps, digest,
                                   is_partial, cycles, tallies)

// Unlike JSON, CBOR takes any bytes in a string.
std::string encode(const Judgement& judgement) {
  std::string bytes;
  nlohmann::json::to_cbor(judgement, bytes);
  return bytes;
}

Judgement decode_judgement(std::string_view bytes) { return nlohmann::json::from_cbor(bytes); }

}  // namespace xcc::fuzz
