#include "representation/span.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/constants.h"
#include "linalg/pivoted_cholesky.h"
#include "linalg/triangular.h"

namespace repcompare {
namespace {

// Reflects each row in the unit vector `mirror`, and turns it around.
void turn_rows(Eigen::MatrixXd& rows, const Array& mirror) {
  Eigen::VectorXd along = Eigen::VectorXd::Zero(rows.rows());
  for (Index j = 0; j < rows.cols(); ++j) along += mirror[j] * rows.col(j);
  for (Index j = 0; j < rows.cols(); ++j) rows.col(j) = 2 * mirror[j] * along - rows.col(j);
}

}  // namespace

Span::Span(const Moments& moments, std::array<Index, 2> members, bool lengths, Executor& executor)
    : moments_(moments),
      parts_{&moments.parts[members[0]], &moments.parts[members[1]]},
      starts_{},
      columns_{0} {
  for (const int side : {0, 1}) {
    starts_[side] = count_of(columns_);
    const Indices own =
        index_range(parts_[side]->start, parts_[side]->shift.size() + (lengths ? 1 : 0));
    columns_.insert(columns_.end(), own.begin(), own.end());
  }
  // With a unit diagonal, the decision on the rank does not depend on the features' scales.
  Eigen::MatrixXd unit = moments.gram.subset(columns_).view();
  norms_ = unit.diagonal().array().sqrt();
  const Array inverse = (norms_ > 1e-150).select(norms_.inverse(), 0);
  for (Index j = 0; j < unit.cols(); ++j) unit.col(j).array() *= inverse * inverse[j];
  unit.diagonal() = (inverse > 0).cast<double>();  // So the constant is the first pivot and axis.
  factor_ = pivoted_factor(std::move(unit), norms_.size() * kEpsilon / 2, executor, &pivots_);
  factor_.array().colwise() *= norms_;

  mirror_ = Array::Constant(factor_.cols(), 1 / std::sqrt(factor_.cols()));
  mirror_[0] += 1;
  mirror_.matrix().normalize();
}

Eigen::MatrixXd Span::features(int side, bool drops_mean) const {
  const Array& shift = parts_[side]->shift;
  Eigen::MatrixXd rows = factor_.middleRows(starts_[side], shift.size());
  if (drops_mean &&
      rows.rightCols(rows.cols() - 1).squaredNorm() <= kLeastVariation * rows.squaredNorm())
    rows.setZero();
  if (!drops_mean) rows.col(0) += norms_[0] * shift.matrix();
  turn_rows(rows, mirror_);
  return rows.transpose();
}

Kernels Span::kernels(int side, Executor& executor) const {
  const auto kernel = [&](bool drops_mean) {
    return Square::holding(outer_product(features(side, drops_mean), executor));
  };
  return {kernel(false), kernel(true), parts_[side]->scale};
}

Array Span::squared_lengths(int side) const {
  Eigen::MatrixXd row = factor_.row(starts_[side] + parts_[side]->shift.size());
  turn_rows(row, mirror_);
  return row.row(0).transpose();
}

// The pivots' columns are the basis times the transpose of their triangle of the factor.
Eigen::MatrixXd Span::basis(const std::vector<Features>& members, Executor& executor) const {
  const Index stimuli = members[0].stimuli, rank = factor_.cols();
  Eigen::MatrixXd columns(stimuli, moments_.gram.size);
  read_columns(moments_, members, 0, columns, executor);
  PaddedMatrix solved(stimuli, rank), triangle(rank, rank);
  for (Index k = 0; k < rank; ++k) {
    solved.view().col(k) = columns.col(columns_[pivots_[k]]);
    triangle.view().row(k) = factor_.row(pivots_[k]);
  }
  solve_transposed(triangle, solved, executor);
  columns = solved.view();
  turn_rows(columns, mirror_);
  return columns;
}

}  // namespace repcompare
