// The debugger's commands that show the stack, data and code, and leave the program where it is.
// Each takes the text after its name, and throws InputError.
#pragma once

#include "sim/debug/session.h"
#include "sim/debug/words.h"

namespace xcc::sim {

class Viewer {
 public:
  Viewer(Session& session, const SourceMap& map, std::FILE* output)
      : session_(session), map_(map), output_(output) {}

  void backtrace(Text count);
  void select_frame(Text number);
  void up(Text count);
  void down(Text count);

  void print(Text text);
  void display(Text text);
  void undisplay(Text numbers);
  void show_type_name(Text text);
  void show_type(Text text);
  void examine(Text text);

  void disassemble(Text text);
  void list(Text text);

 protected:
  void say(Text line) const;
  Scope scope() const { return session_.frames()[frame_]; }
  Values& values() { return session_.values(); }
  Value value_of(Text expression);
  uint16_t address_in(Text expression) { return values().number_of(value_of(expression)); }
  debug::Line source_in(Text text) const;
  void leave_frame();

  void show_displays();
  void show_variables(Scope place, bool parameters, Text indent = "");
  void show_registers();
  // What that code has just returned, if it is known.
  void show_result(const debug::Object& code);

  Session& session_;
  const SourceMap& map_;
  size_t frame_ = 0;  // the selected one

 private:
  debug::Line present_line() const;
  size_t frame_count() const;
  void show_frame(size_t frame, Scope place);
  void select(size_t frame);
  std::string printed(Text text);
  void show_memory(uint16_t address, uint64_t count, unsigned size, char format);
  void show_instructions(uint32_t address, uint32_t end, uint64_t count);

  std::FILE* output_;
  std::optional<debug::Line> listed_;  // where `list` goes on
  std::map<uint64_t, std::string> displays_;
  uint64_t display_count_ = 0;
};

}  // namespace xcc::sim
