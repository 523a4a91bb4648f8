#include "compiler/pipeline/order/loading.h"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <filesystem>

#include "compiler/pipeline/order/catalogue.h"
#include "compiler/pipeline/order/schedule.h"
#include "compiler/pipeline/pass_library.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc {
namespace {

[[noreturn]] void refuse(const std::string& library, const std::string& problem) {
  throw InputError(fmt::format("cannot load '{}': {}", library, problem));
}

// This reads the file, since opening a library runs its code and trusts its lengths.
void check_version(const std::string& library) {
  const std::string file = read_file(library);
  Elf64_Ehdr header{};
  std::memcpy(&header, file.data(), std::min(sizeof header, file.size()));
  if (!file.starts_with(ELFMAG) || header.e_type != ET_DYN)
    refuse(library, "it is not a shared library");
  if (header.e_shoff >= file.size()) refuse(library, "it is cut short");
  const size_t stamp = file.find(XCC_STAMP_START);
  if (stamp == std::string::npos) refuse(library, "it has no XCC_EXPORT_PASSES");
  const std::string_view theirs = file.c_str() + stamp + std::strlen(XCC_STAMP_START);
  if (theirs != XCC_INTERFACE) {
    refuse(library, fmt::format("it was built for xcc {}, and this is xcc {}; build it again",
                                theirs, XCC_INTERFACE));
  }
}

std::span<const Pass> open_library(const std::string& library) {
  check_version(library);
  // A name with no slash would be looked for on the system's path.
  void* const handle = dlopen(std::filesystem::absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* const passes = handle != nullptr ? dlsym(handle, "xcc_passes") : nullptr;
  if (passes == nullptr) refuse(library, dlerror());
  return *static_cast<const std::span<const Pass>*>(passes);
}

void adopt(const Pass& pass, const std::string& library, Options& options) {
  if (std::ranges::count(options.loaded_passes, &pass) != 0) return;
  const auto require = [&](bool holds, const char* problem) {
    if (!holds) refuse(library, fmt::format("its pass '{}' {}", pass.name, problem));
  };
  const size_t odd_letter = pass.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-");
  require(!pass.name.empty() && odd_letter == std::string_view::npos,
          "needs a name of small letters, digits and hyphens");
  require(std::ranges::count(all_passes(options), pass.name, &Pass::name) == 0,
          "has the name of another");
  require(pass.level != Level::O0, "needs a level above O0, which is for passes that must run");
  require(!std::holds_alternative<LinkerPass>(pass.run), "cannot be part of the linker");
  options.loaded_passes.push_back(&pass);
}

// Those of one library go in together, in their order.
void insert_beside_neighbour(std::span<const Pass> passes, const LoadRequest& request,
                             Schedule& schedule) {
  unsigned runs = 0;
  for (const Stage stage : kStages) {
    std::vector<Pass>& list = schedule[stage];
    const auto place = std::ranges::find_if(list, [&](const Pass& pass) {
      return pass.name == request.neighbour && ++runs == request.run;
    });
    if (place == list.end()) continue;
    for (const Pass& pass : passes) {
      if (const auto misfit = find_misfit(pass, stage)) throw UsageError(*misfit);
    }
    list.insert(place + (request.is_after ? 1 : 0), passes.begin(), passes.end());
    return;
  }
  throw UsageError(fmt::format("the pipeline runs '{}' {} time{}; --print-pipeline shows it",
                               request.neighbour, runs, runs == 1 ? "" : "s"));
}

bool has(const Schedule& schedule, const Pass& pass) {
  return std::ranges::any_of(kStages, [&](Stage stage) {
    return std::ranges::count(schedule[stage], pass.name, &Pass::name) != 0;
  });
}

}  // namespace

LoadRequest::LoadRequest(const std::string& text) {
  const size_t comma = std::min(text.find(",before="), text.find(",after="));
  library = text.substr(0, comma);
  if (comma == std::string::npos) return;
  is_after = text[comma + 1] == 'a';
  const size_t name = text.find('=', comma) + 1, colon = text.find(':', name);
  neighbour = text.substr(name, colon - name);
  const char* const end = text.data() + text.size();
  const bool has_number =
      colon == std::string::npos || std::from_chars(&text[colon + 1], end, run = 0).ptr == end;
  if (neighbour.empty() || !has_number || run == 0) {
    throw UsageError(
        fmt::format("a place is PASS or PASS:N, with N from 1, not '{}'", text.substr(name)));
  }
}

void arrange_passes(Options& options, std::span<const std::string> load_requests,
                    const std::string& pipeline_file) {
  if (load_requests.empty() && pipeline_file.empty()) return;
  std::vector<std::pair<LoadRequest, std::span<const Pass>>> loaded;
  for (const std::string& text : load_requests) {
    const LoadRequest request(text);
    loaded.emplace_back(request, open_library(request.library));
    for (const Pass& pass : loaded.back().second) adopt(pass, request.library, options);
  }
  Schedule schedule = pipeline_file.empty()
                          ? schedule_of(options)
                          : parse_schedule(read_text_file(pipeline_file), pipeline_file, options);
  for (const auto& [request, passes] : loaded) {
    if (!request.neighbour.empty()) insert_beside_neighbour(passes, request, schedule);
  }
  for (const Pass* pass : options.loaded_passes) {
    if (has(schedule, *pass)) continue;
    if (!pipeline_file.empty()) {
      throw InputError(
          fmt::format("'{}' does not name the loaded pass '{}'", pipeline_file, pass->name));
    }
    schedule[find_misfit(*pass, Stage::words) ? Stage::machine : Stage::words].push_back(*pass);
  }
  options.pipeline = lines_of(schedule);
}

}  // namespace xcc
