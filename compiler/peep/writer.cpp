#include "compiler/peep/writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/peep/cc65/profile.h"
#include "semantics/mir/syntax.h"

namespace xcc::peep {

using mir::Inst;

// `jeq` goes back one byte less than `beq` can.
static constexpr int64_t kReach = 127, kShortBranch = 2, kLongBranch = 5;

static bool is_label(const Inst& inst) { return inst.kind == Inst::Kind::label; }

Layout::Layout(const Listing& listing, const Piece& piece, const Lifted& original,
               const mir::Function& fn)
    : listing_(listing),
      piece_(piece),
      original_(original),
      fn_(fn),
      rows_(piece.end - piece.begin),
      labels_(fn.label_count) {
  fill_rows();
  do measure();
  while (lengthen_branches());
  for (const Inst& inst : fn.code)
    is_writable_ &= is_label(inst) || !inst.operand.label || can_name(inst);
}

void Layout::fill_rows() {
  for (const Inst& inst : original_.function.code) {
    if (inst.line.line != 0 && !is_label(inst)) rows_[row_of(inst)].before = &inst;
  }
  for (const Inst& inst : fn_.code) {
    if (is_label(inst)) labels_[inst.operand.label] = &inst;
    if (inst.line.line != 0 && (!is_label(inst) || is_new(inst.operand.label)))
      rows_[row_of(inst)].after.push_back(&inst);
  }
  std::vector<int64_t> offsets{0};
  for (size_t k = 0; k < rows_.size(); ++k) {
    Row& row = rows_[k];
    const Statement& statement = statement_at(k);
    if (row.before != nullptr) {
      row.least_before = listing_.is_cc65 ? statement.most_bytes() : statement.least_bytes();
      // ca65 makes the short form only for a near label that it has already seen.
      if (const size_t goal = statement.target - piece_.begin;
          statement.is_long_branch && row.before->operand.label) {
        const bool is_short = goal <= k && offsets[k] + kShortBranch - offsets[goal] <= kReach;
        row.least_before = is_short ? kShortBranch : kLongBranch;
      }
      const auto count =
          std::ranges::count_if(row.after, [](const Inst* each) { return !is_label(*each); });
      row.is_same = count == 1 && *row.after[0] == *row.before;
    }
    offsets.push_back(offsets.back() + row.least_before);
  }
}

void Layout::measure() {
  offsets_ = {0};
  growth_.assign(rows_.size() + 1, 0);
  for (const Inst& inst : fn_.code) {
    const bool is_written = inst.line.line != 0 && !is_label(inst);
    const bool is_long = is_written && inst.mode == Mode::relative && rows_[row_of(inst)].is_long;
    const int64_t size = is_long ? kLongBranch : bytes_of(inst);
    offsets_.push_back(offsets_.back() + size);
    if (is_written) growth_[row_of(inst) + 1] += size;
  }
  for (size_t k = 0; k < rows_.size(); ++k) {
    const Row& row = rows_[k];
    const bool is_as_before = row.is_same && (row.before == nullptr || !row.before->operand.label);
    growth_[k + 1] = growth_[k] + (is_as_before ? 0 : growth_[k + 1] - row.least_before);
  }
}

// Gives whether any more of them had to be long.
bool Layout::lengthen_branches() {
  bool has_grown = false;
  for (size_t i = 0; i < fn_.code.size(); ++i) {
    const Inst& branch = fn_.code[i];
    if (branch.mode != Mode::relative) continue;
    const Inst& label = *labels_[branch.operand.label];
    if (std::abs(offsets_[&label - fn_.code.data()] - offsets_[i + 1]) <= kReach) continue;
    Row& row = rows_[row_of(branch)];
    if (statement_at(row_of(branch)).is_long_branch) {
      has_grown |= !std::exchange(row.is_long, true);
      continue;
    }
    const auto [first, last] = std::minmax({row_of(branch), row_of(label)});
    is_writable_ &= row.is_same && growth_[last] <= growth_[first];
  }
  return has_grown;
}

bool Layout::can_name(const Inst& jump) const {
  const Statement &from = statement_at(row_of(jump)),
                  &to = statement_at(row_of(*labels_[jump.operand.label]));
  if (!is_new(jump.operand.label))
    return !to.label.starts_with('@') || to.cheap_range == from.cheap_range;
  return !listing_.needs_cheap_labels() ||
         (to.cheap_range == from.cheap_range && to.cheap_range > 0);
}

bool Layout::keeps_distances() const {
  for (size_t k = 0; k < rows_.size(); ++k) {
    const bool leaves = statement_at(k).mode == Mode::relative && !rows_[k].before->operand.label;
    if (leaves && (growth_[k] > 0 || growth() > growth_[k])) return false;
  }
  return piece_.may_grow || growth() <= 0;
}

// The statement nearest below that has the same operand. A pass takes operands only from there.
const Statement* Layout::model_for(const Inst& inst) const {
  constexpr size_t kLongestRun = 16;
  for (size_t k = row_of(inst), seen = 0; k < rows_.size() && seen < kLongestRun; ++k) {
    const Inst* before = rows_[k].before;
    if (before == nullptr) continue;
    if (before->mode == inst.mode && before->operand == inst.operand) return &statement_at(k);
    ++seen;
  }
  return nullptr;
}

bool Layout::in_zero_page(const Inst& inst) const {
  if (!inst.operand.symbol || inst.mode == Mode::immediate) return false;
  if (inst.operand.symbol.index < std::size(kAreas)) return true;
  const Statement* model = model_for(inst);
  return model != nullptr && model->in_zero_page;
}

int64_t Layout::bytes_of(const Inst& inst) const {
  if (inst.line.line == 0 || is_label(inst)) return 0;
  return mir::is_call(inst) ? statement_at(row_of(inst)).most_bytes()
                            : mir::size_of(inst, in_zero_page(inst));
}

int64_t Layout::cycles_of(const Inst& inst) const {
  return inst.line.line == 0 || is_label(inst) ? 0 : mir::cycles_of(inst, in_zero_page(inst));
}

bool Layout::keeps_text(size_t k) const {
  const Row& row = rows_[k];
  const bool is_shortened = statement_at(k).is_long_branch && row.before->operand.label &&
                            !row.is_long && row.least_before == kLongBranch;
  return row.is_same && !is_shortened;
}

int64_t Layout::count_shortened() const {
  int64_t count = 0;
  for (size_t k = 0; k < rows_.size(); ++k)
    count +=
        rows_[k].least_before == kLongBranch && rows_[k].before->operand.label && !rows_[k].is_long;
  return count;
}

std::string Layout::label_text(const Inst& jump, const NewLabels& names) const {
  if (is_new(jump.operand.label)) return names.at(jump.operand.label);
  const Statement& goal = listing_.statements[original_.labels[jump.operand.label]];
  if (goal.label != kUnnamed) return goal.label;
  const size_t passed = statement_at(row_of(jump)).unnamed_labels;
  return goal.unnamed_labels > passed ? ":" + std::string(goal.unnamed_labels - passed, '+')
                                      : ":" + std::string(passed - goal.unnamed_labels + 1, '-');
}

std::string Layout::instruction_text(const Inst& inst, const NewLabels& names) const {
  const auto& [symbol, label, offset, part] = inst.operand;
  std::string operand;
  if (label) {
    operand = label_text(inst, names);
  } else if (inst.mode == Mode::implied) {
    operand = "";
  } else if (const Statement* model = model_for(inst)) {
    operand = spell(model->operand().expression);
  } else if (!symbol) {
    operand = fmt::format("${:02X}", offset);
  } else if (symbol.index < std::size(kAreas)) {
    operand =
        std::string(kAreas[symbol.index].name) + (offset == 0 ? "" : fmt::format("{:+}", offset));
  } else {
    throw InternalError("a pass has made up an operand");
  }
  std::string text = mir::show_instruction(inst.op, inst.mode, operand);
  if (inst.mode == Mode::relative && rows_[row_of(inst)].is_long) text[0] = 'j';
  if (listing_.is_cc65 && text.size() > 3) text.insert(3, "    ");
  return text;
}

// A line keeps its label and its comment, whatever becomes of its instruction.
std::string Layout::row_text(size_t row, const NewLabels& names) const {
  const Statement& statement = statement_at(row);
  const std::string& old = statement.line.text;
  const size_t label_end = statement.label.empty() ? 0 : old.find(':') + 1;
  size_t comment = old.find(';');
  while (comment != std::string::npos &&
         ca65::tokenise(old.substr(0, comment)) != statement.line.tokens)
    comment = old.find(';', comment + 1);
  const size_t start = old.find_first_not_of(" \t", label_end);
  const size_t end = old.find_last_not_of(" \t", std::min(comment, old.size()) - 1) + 1;
  std::string indent = old.substr(0, start);
  std::ranges::replace_if(indent, [](char c) { return c != '\t'; }, ' ');

  std::string text = old;
  const std::vector<const Inst*>& code = rows_[row].after;
  const bool takes_first = !code.empty() && !is_label(*code[0]);
  if (takes_first && !keeps_text(row))
    text.replace(start, end - start, instruction_text(*code[0], names));
  if (!takes_first)
    text = comment == std::string::npos ? old.substr(0, label_end)
                                        : old.substr(0, start) + old.substr(comment);
  for (const Inst* inst : std::span(code).subspan(takes_first ? 1 : 0)) {
    text += is_label(*inst) ? "\n" + names.at(inst->operand.label) + ":"
                            : "\n" + indent + instruction_text(*inst, names);
  }
  return text;
}

void Layout::write(std::vector<std::optional<std::string>>& lines,
                   const std::function<std::string()>& new_label) const {
  NewLabels names;
  for (const Inst& inst : fn_.code) {
    if (is_label(inst) && is_new(inst.operand.label)) names[inst.operand.label] = new_label();
  }
  for (size_t k = 0; k < rows_.size(); ++k) {
    if (rows_[k].before == nullptr) continue;
    const std::string text = row_text(k, names);
    lines[piece_.begin + k] =
        text.empty() ? std::nullopt : std::optional(text.substr(text[0] == '\n' ? 1 : 0));
  }
}

}  // namespace xcc::peep
