// Puts changed machine code back into the lines of its piece.
#pragma once

#include "compiler/peep/reading/lifter.h"
#include "compiler/peep/reading/survey.h"

namespace xcc::peep {

// Sizes are bounds, since the text does not always show whether an address is in page zero.
class Layout {
 public:
  Layout(const Listing& listing, const Piece& piece, const Lifted& original,
         const mir::Function& fn);

  // Every branch reaches its label, and can name it.
  bool is_writable() const { return is_writable_; }
  // No branch that leaves the piece, or passes over it, has further to go.
  bool keeps_distances() const;
  int64_t growth() const { return growth_.back(); }
  // Of the instructions alone, as if all branches were short.
  int64_t bytes_of(const mir::Inst& inst) const;
  int64_t cycles_of(const mir::Inst& inst) const;
  // The long branches that are written as short ones.
  int64_t count_shortened() const;

  // Sets the lines of the piece, and empties those that go. `new_label` gives a fresh name.
  void write(std::vector<std::optional<std::string>>& lines,
             const std::function<std::string()>& new_label) const;

 private:
  struct Row {
    const mir::Inst* before = nullptr;
    std::vector<const mir::Inst*> after;  // with new labels
    int64_t least_before = 0;
    bool is_same = true, is_long = false;
  };

  size_t row_of(const mir::Inst& inst) const { return inst.line.line - 1 - piece_.begin; }
  const Statement& statement_at(size_t row) const {
    return listing_.statements[piece_.begin + row];
  }
  bool is_new(mir::LabelId label) const { return !original_.labels.contains(label); }
  void fill_rows();
  void measure();
  bool lengthen_branches();
  bool can_name(const mir::Inst& jump) const;
  bool keeps_text(size_t row) const;
  const Statement* model_for(const mir::Inst& inst) const;
  bool in_zero_page(const mir::Inst& inst) const;

  using NewLabels = std::map<mir::LabelId, std::string>;
  std::string label_text(const mir::Inst& jump, const NewLabels& names) const;
  std::string instruction_text(const mir::Inst& inst, const NewLabels& names) const;
  std::string row_text(size_t row, const NewLabels& names) const;

  const Listing& listing_;
  const Piece& piece_;
  const Lifted& original_;
  const mir::Function& fn_;
  std::vector<Row> rows_;
  IdVector<mir::LabelId, const mir::Inst*> labels_;
  std::vector<int64_t> offsets_;  // of each instruction, at most
  std::vector<int64_t> growth_;   // of the rows before each, at most
  bool is_writable_ = true;
};

}  // namespace xcc::peep
