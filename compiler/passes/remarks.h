// How a pass speaks to the user: of a choice, under --remarks, or of a mark that it cannot obey.
#pragma once

#include <fmt/core.h>

#include "compiler/analysis/loops.h"
#include "compiler/pipeline/pass.h"
#include "semantics/support/error.h"

namespace xcc {

inline constexpr const char* kNoRoom = "the program has used up its room to grow";

class Remarks {
 public:
  Remarks(const ir::Function& fn, const PassContext& context) : fn_(fn), context_(context) {}

  // Nobody can act on remarks about xcc's own library.
  bool are_wanted() const { return context_.options.remarks && !fn_.is_library; }

  // Of a change. It is dropped if the step is rolled back.
  template <class... Values>
  void done(SourceLine place, fmt::format_string<const Values&...> text,
            const Values&... values) const {
    if (are_wanted()) send(place, false, fmt::format(text, values...));
  }

  // Of why the code was left alone.
  template <class... Values>
  void missed(SourceLine place, fmt::format_string<const Values&...> text,
              const Values&... values) const {
    if (are_wanted()) send(place, true, fmt::format(text, values...));
  }

  [[noreturn]] void refuse(SourceLine place, const std::string& problem) const {
    const std::vector<std::string>& files = context_.module.files;
    if (place.line == 0 || place.file >= files.size()) throw InputError(problem);
    throw InputError(fmt::format("{}:{}: error: {}", files[place.file], place.line, problem));
  }

  // That of the loop's test, at whichever end it is.
  SourceLine line_of(const Loop& loop) const {
    const ir::Terminator& last = fn_[loop.latches[0]].terminator;
    return last.value ? last.line : fn_[loop.header].terminator.line;
  }

 private:
  // The runner names the pass and the function.
  void send(SourceLine place, bool is_missed, std::string text) const {
    const std::vector<std::string>& files = context_.module.files;
    if (place.line == 0) place = context_.module.symbols[fn_.symbol].line;
    context_.options.remarks({.file = place.file < files.size() ? files[place.file] : "",
                              .line = place.line,
                              .is_missed = is_missed,
                              .text = std::move(text)});
  }

  const ir::Function& fn_;
  const PassContext& context_;
};

}  // namespace xcc
