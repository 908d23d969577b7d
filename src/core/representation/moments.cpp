#include "representation/moments.h"

#include <algorithm>
#include <utility>

#include "linalg/constants.h"
#include "runtime/error.h"
#include "runtime/ranges.h"

namespace repcompare {
namespace {

// From as many stimuli as give an idea of the features' scale and mean.
std::vector<Moments::Part> lay_out_parts(const std::vector<Features>& members) {
  std::vector<Moments::Part> parts;
  Index start = 1;
  for (const Features& features : members) {
    Eigen::MatrixXd leading(std::min(features.stimuli, count_blocks(1 << 19, features.width)),
                            features.width);
    features.read(0, 0, leading, true);
    const double scale = unit_scale(leading.cwiseAbs().maxCoeff());
    parts.push_back({start, scale, (leading * scale).colwise().mean().transpose()});
    start += features.width + 1;
  }
  return parts;
}

Eigen::MatrixXd joint_gram(const Moments& moments, const std::vector<Features>& members,
                           Executor& executor) {
  const Index width = moments.parts.back().start + members.back().width + 1;
  const auto stimuli = [&](Index first, Index count, PaddedMatrix& panel) -> Operand {
    if (panel.rows() < count) panel = PaddedMatrix(count, width);
    read_columns(moments, members, first, panel.view().topRows(count), executor);
    return panel.view().topRows(count).transpose();
  };

  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(width, width);
  add_outer_product(stimuli, members[0].stimuli, gram, executor,
                    all_of(members, &Features::concurrent));
  if (gram.diagonal().allFinite()) return gram;
  for (const Features& features : members) largest_value(features);
  throw Error("range", "Some features are too many orders of magnitude above the first ones.");
}

}  // namespace

void read_columns(const Moments& moments, const std::vector<Features>& members, Index first,
                  Target panel, Executor& executor) {
  panel.col(0).setOnes();
  for (std::size_t k = 0; k < members.size(); ++k) {
    const Moments::Part& part = moments.parts[k];
    const Index width = members[k].width;
    members[k].read(first, 0, panel.middleCols(part.start, width), executor);
    panel.col(part.start + width).setZero();
    for (Index j = 0; j < width; ++j) {
      double* values = &panel(0, part.start + j);
      tuned::routines().rescale(values, panel.rows(), part.scale, part.shift[j], values,
                                &panel(0, part.start + width));
    }
  }
}

Moments with_stimuli(Moments moments, const std::vector<Features>& members, Executor& executor) {
  if (moments.parts.empty()) moments.parts = lay_out_parts(members);
  Eigen::MatrixXd gram = joint_gram(moments, members, executor);
  if (!moments.gram.empty()) gram += moments.gram.view();
  return {std::move(moments.parts), Square::holding(std::move(gram))};
}

std::optional<Moments> without_stimuli(const Moments& moments, const std::vector<Features>& members,
                                       Executor& executor) {
  Eigen::MatrixXd rest = moments.gram.view() - joint_gram(moments, members, executor);
  if ((rest.diagonal().array() < 0.01 * moments.gram.view().diagonal().array()).any()) return {};
  return Moments{moments.parts, Square::holding(std::move(rest))};
}

Scatter scatter_of(const Moments& moments, Index member) {
  const Moments::Part& part = moments.parts[member];
  const Index width = part.shift.size();
  const Eigen::VectorXd offsets =
      moments.gram.view().col(0).segment(part.start, width) / moments.stimuli();
  Eigen::MatrixXd gram = moments.gram.view().block(part.start, part.start, width, width);
  const double shifted_trace = gram.trace();
  for (Index j = 0; j < width; ++j) gram.col(j) -= moments.stimuli() * offsets[j] * offsets;
  if (gram.trace() <= kLeastVariation * shifted_trace) gram.setZero();
  return {offsets + part.shift.matrix(), std::move(gram)};
}

}  // namespace repcompare
