// What a library for --load-pass holds. docs/tutorial.md writes one.
#pragma once

#include <span>

#include "compiler/pipeline/pass.h"

#if defined(_GLIBCXX_DEBUG) || !_GLIBCXX_USE_CXX11_ABI
#error "a pass shares containers with xcc, so it needs libstdc++ in its ordinary mode"
#endif

// The CMake package sets XCC_INTERFACE to xcc's version and a digest of the installed headers.
#define XCC_STAMP_START "passes for xcc "

// Exports the passes that it is given. Use it once, outside any namespace.
#define XCC_EXPORT_PASSES(...)                                                                  \
  static constexpr xcc::Pass kExportedPasses[] = {__VA_ARGS__};                                 \
  extern "C" {                                                                                  \
  [[gnu::visibility("default")]] extern const char xcc_stamp[] = XCC_STAMP_START XCC_INTERFACE; \
  [[gnu::visibility("default")]] extern constexpr std::span<const xcc::Pass> xcc_passes(        \
      kExportedPasses);                                                                         \
  }
