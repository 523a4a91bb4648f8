// What `-g` tells a debugger or a profiler about an image. It is kept in a file beside the image.
// Items refer to each other by their positions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace xcc::debug {

inline constexpr uint32_t kNone = UINT32_MAX;

struct Member {
  std::string name;  // none for an anonymous struct or union
  uint32_t type = 0, offset = 0;
  uint8_t first_bit = 0, width = 0;  // of a bit-field
  auto operator<=>(const Member&) const = default;
};

struct Enumerator {
  std::string name;
  int64_t value = 0;
  auto operator<=>(const Enumerator&) const = default;
};

struct Type {
  enum class Kind : uint8_t { opaque, signed_, unsigned_, floating, pointer, array, record };
  Kind kind = Kind::opaque;  // void, or a function
  std::string name;          // as C spells it
  uint32_t size = 0;
  uint32_t target = kNone;  // pointed to, or the element
  std::vector<Member> members;
  // Numbers the records and enums of a unit. Of the descriptions that have one, some leave out its
  // members or enumerators.
  uint32_t tag = kNone;
  std::vector<Enumerator> enumerators;
  auto operator<=>(const Type&) const = default;
};

// The first line of a Symbol::description. Each later line is a step that a pass has taken:
// "split START SIZE STRIDE", or "encoded".
struct Description {
  std::string name;
  bool is_parameter = false;
  std::vector<Type> types;  // the first is the variable's, or that of a function's result
};

// A pass saw an object as records of `stride` bytes, and made an array of one field of them.
struct Split {
  uint32_t start = 0, size = 0, stride = 0;
};

struct Piece {
  uint16_t address = 0;       // or the offset in a frame of the software stack
  std::vector<Split> splits;  // in order; with none, this is the whole variable
  bool is_encoded = false;    // it holds a smaller number, from which the code makes the value
};

struct Variable {
  enum class Storage : uint8_t { static_, local, stacked };
  std::string name;
  uint32_t type = 0;
  uint32_t file = kNone, line = 0, last_use = 0;
  uint32_t function = kNone;  // in which its name is declared
  Storage storage = Storage::static_;
  bool is_parameter = false;
  std::vector<Piece> pieces;  // bytes that none of them holds were optimised out
};

// A function of the source, or a routine that has none.
struct Function {
  std::string name;
  uint32_t file = kNone, line = 0, last_line = 0;
  std::vector<uint32_t> callees;  // in the source, so their code may be inlined here
  uint32_t result = kNone;        // its type
};

// A run of code or data.
struct Object {
  static constexpr int32_t kInA = -1, kInX = -2, kInY = -3;
  std::string name;
  uint16_t address = 0;
  uint32_t size = 0;
  uint32_t function = kNone;    // of code; a function can have several copies
  uint16_t body = 0;            // where a call has put its parameters in their places
  std::vector<int32_t> result;  // the address or register of each byte, where that is known
  bool is_outlined = false;     // code that several lines had in common, and now call
};

// A run of instructions from one line.
struct Line {
  uint16_t address = 0;
  uint32_t size = 0;
  uint32_t file = 0, line = 0;
  uint32_t function = 0;  // for inlined code, the one that it came from
};

struct File {
  std::string path;
  std::vector<std::string> lines;  // as they were when the image was linked
  bool is_library = false;
};

struct Info {
  std::string checksum;  // of the image's file
  bool is_optimised = false;
  uint16_t frame_pointer = 0;  // the address of the word that points at the newest stacked frame
  std::vector<File> files;
  std::vector<Type> types;
  std::vector<Function> functions;
  std::vector<Variable> variables;
  std::vector<Object> objects;
  std::vector<Line> lines;
};

inline std::string info_path_for(const std::string& image) { return image + ".debug"; }
std::string checksum_of(std::string_view image);

std::string write_description(const Description& description);
std::string write_info(const Info& info);

// Both throw InputError. Every position in what they give is in range.
Description read_description(std::string_view text);
Info read_info(std::string_view text, const std::string& name);

}  // namespace xcc::debug
