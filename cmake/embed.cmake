# Writes OUTPUT, a C++ table that holds each of FILES (relative to ROOT) as a string.
set(rows "")
foreach(file IN LISTS FILES)
  file(READ ${ROOT}/${file} hex HEX)
  file(SIZE ${ROOT}/${file} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${hex}")
  string(APPEND rows "    {\"${file}\", {\"${text}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"compiler/support/embedded.h\"
const std::map<std::string_view, std::string_view>& xcc::embedded_files() {
  static const std::map<std::string_view, std::string_view> files{
${rows}  };
  return files;
}
")
