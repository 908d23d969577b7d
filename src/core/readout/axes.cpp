#include "readout/axes.h"

#include <cmath>
#include <utility>

#include "linalg/constants.h"
#include "linalg/eigensystem.h"
#include "linalg/log_product.h"

namespace repcompare::readout {
namespace {

// Of F'Z'PZF.
Eigensystem informed_eigensystem(const MatrixXd& factor, const Design& design, Executor& executor) {
  if (factor.cols() == 0) return {};
  PaddedMatrix gram(factor.cols(), factor.cols());
  multiply(factor.transpose(), design.inform(factor, executor), gram.view(), executor,
           Update::kAssign, tuned::kOnlyUpperC);
  mirror_upper(gram.view(), executor);
  return eigensystem_of_upper(std::move(gram), executor);
}

}  // namespace

Axes::Axes(MatrixXd factor, const Design& design, Index outputs, Executor& executor)
    : factor_(std::move(factor)), freedom_(design.freedom()), joined_(outputs > factor_.cols()) {
  Eigensystem system = informed_eigensystem(factor_, design, executor);
  const double repeats = static_cast<double>(design.size()) / factor_.rows();
  const double rounding = kRounding * repeats * factor_.squaredNorm();
  Index rank = 0;
  for (Index axis = 0; axis < system.values.size(); ++axis) {
    const double value = system.values[axis];
    if (value <= rounding) continue;
    system.vectors.col(rank) = system.vectors.col(axis) / std::sqrt(value);
    system.values[rank++] = value;
  }
  values_ = system.values.head(rank);
  rotation_ = std::move(system.vectors);
  rotation_.conservativeResize(Eigen::NoChange, rank);
  if (joined_) factor_ = product(factor_, rotation_, executor);
}

Projection Axes::project(const MatrixXd& sums, Executor& executor) const {
  MatrixXd coordinates = product(factor_.transpose(), sums, executor);
  if (!joined_) coordinates = product(rotation_.transpose(), coordinates, executor);
  Array remainder = (1 - coordinates.colwise().squaredNorm().array()).max(0.0).transpose();
  if (values_.size() >= freedom_) remainder.setZero();
  return {std::move(coordinates), std::move(remainder)};
}

MatrixXd Axes::loadings(bool by_features, const Design& design, Executor& executor) const {
  if (by_features) return rotation_ * values_.matrix().asDiagonal();
  if (joined_) return design.inform(factor_, executor);
  return design.inform(product(factor_, rotation_, executor), executor);
}

Array Axes::strengths(const Array& ratios) const {
  return ratios * (values_.size() == 0 ? 0 : freedom_ / values_.sum());
}

MatrixXd Axes::shrinkage(const Array& strengths) const {
  return (1 + values_.matrix().lazyProduct(strengths.matrix().transpose()).array()).inverse();
}

Axes stimulus_axes(const Design& design, Index outputs, Executor& executor) {
  const Index size = count_of(design.shown());
  return {MatrixXd::Identity(size, size), design, outputs, executor};
}

Likelihood likelihood(const MatrixXd& shrinkage, const MatrixXd& squares, const Array& remainder,
                      Index freedom, Executor& executor) {
  MatrixXd forms = product(shrinkage.transpose(), squares, executor);
  forms.rowwise() += remainder.matrix().transpose();
  MatrixXd logs = -0.5 * freedom * forms.array().log();
  for (Index row = 0; row < logs.rows(); ++row) {
    logs.row(row).array() += log_product(shrinkage.col(row)) / 2;
  }
  return {std::move(forms), std::move(logs)};
}

Odds odds_from_logs(MatrixXd logs) {
  const Array tops = logs.colwise().maxCoeff();
  for (Index col = 0; col < logs.cols(); ++col) {
    // The floor keeps products clear of slow subnormal numbers.
    logs.col(col) = (logs.col(col).array() - tops[col]).max(-200.0).exp();
  }
  return {std::move(logs), tops};
}

MatrixXd Uncertainty::covariance(double signal, double noise, Executor& executor) const {
  const VectorXd gains = signal * (noise + signal * values).rsqrt();
  const MatrixXd explained = patterns * gains.asDiagonal();
  MatrixXd result = signal * prior - outer_product(explained, executor);
  result.array() += noise * intercept;
  result.diagonal().array() += noise;
  return result;
}

}  // namespace repcompare::readout
