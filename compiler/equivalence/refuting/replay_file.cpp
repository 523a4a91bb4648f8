#include "compiler/equivalence/refuting/replay_file.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "semantics/support/error.h"

namespace xcc::equivalence {

// In the order of Input::Kind.
constexpr std::array kSections{"arguments", "memory", "volatile_reads", "results"};

std::string write_replay(const Replay& replay) {
  nlohmann::json json{{"version", 1}, {"function", replay.function}};
  for (const char* section : kSections) json[section] = nlohmann::json::array();
  for (const auto& [input, value] : replay.inputs.values) {
    if (value != 0)
      json[kSections[static_cast<size_t>(input.kind)]].push_back({input.number, value});
  }
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

Replay read_replay(std::string_view text, const std::string& path) {
  try {
    const auto json = nlohmann::json::parse(text);
    if (json.at("version") != 1)
      throw InputError(fmt::format("'{}' is a replay of another version of xcc", path));
    Replay replay{json.at("function")};
    for (size_t kind = 0; kind < kSections.size(); ++kind) {
      for (const auto& [number, value] :
           json.at(kSections[kind]).get<std::map<uint32_t, uint64_t>>())
        replay.inputs.values[{static_cast<Input::Kind>(kind), number}] = value;
    }
    return replay;
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("'{}' is not a replay: {}", path, error.what()));
  }
}

}  // namespace xcc::equivalence
