#include "fuzz/oracles/loading.h"

#include <filesystem>

#include "compiler/pipeline/order/loading.h"

namespace xcc::fuzz {

static constexpr std::string_view kLoadFlag = "--load-pass=";

Flags flags_to_load(const std::vector<std::string>& libraries) {
  Flags loads;
  for (const std::string& library : libraries) {
    const std::filesystem::path path = std::filesystem::current_path() / library;
    loads.push_back(std::string(kLoadFlag) +
                    (weakly_canonical(path.parent_path()) / path.filename()).string());
  }
  options_with(loads);
  return loads;
}

Options options_with(const Flags& loads) {
  std::vector<std::string> requests = loads;
  for (std::string& request : requests) request.erase(0, kLoadFlag.size());
  Options options;
  arrange_passes(options, requests);
  return options;
}

bool is_load(const std::string& flag) { return flag.starts_with(kLoadFlag); }

Flags loads_in(Flags flags) {
  std::erase_if(flags, std::not_fn(is_load));
  return flags;
}

std::string library_of(const std::string& load) {
  return LoadRequest(load.substr(kLoadFlag.size())).library;
}

}  // namespace xcc::fuzz
