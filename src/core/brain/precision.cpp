#include "brain/precision.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"
#include "linalg/triangular.h"
#include "runtime/error.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;

// A smaller share of a voxel's variance that the others leave unexplained is rounding error.
constexpr double kLeastPivot = 1e-12;
constexpr double kLeastShrinkage = 1e-6;

MatrixXd inverse_factor(const MatrixXd& symmetric, Executor& executor) {
  PaddedMatrix lower(symmetric);
  if (!cholesky(lower, executor) ||
      !(lower.view().diagonal().array().square() > kLeastPivot * symmetric.diagonal().array())
           .all()) {
    throw Error("singular", "The covariance in `whiten` is not positive definite.",
                "Give the residuals instead, or `whiten = TRUE`: both shrink their covariance.");
  }
  return invert_lower(lower, executor).view().triangularView<Eigen::Lower>();
}

// Schaefer and Strimmer's (2005) rule: the correlations' summed variance over their summed squares.
// `gram` is either product of the residuals of `voxels` voxels, each of unit length.
double shrinkage_of(const MatrixXd& gram, double voxels, double freedom) {
  const double squares = gram.squaredNorm() - voxels;
  const double variance = (voxels * (voxels - 1) - squares) / (freedom - 1);
  return voxels > 1 && variance < squares ? std::max(variance / squares, kLeastShrinkage) : 1;
}

}  // namespace

Precision Precision::of_covariance(const MatrixXd& covariance, Executor& executor) {
  Precision precision;
  precision.scales_.setOnes(covariance.rows());
  precision.factor_ = inverse_factor(covariance, executor);
  return precision;
}

Precision Precision::of_residuals(MatrixXd residuals, double freedom, Executor& executor) {
  const Array norms = residuals.rowwise().norm();
  const Array inverse_norms = (norms > 0).select(norms.inverse(), 0);
  residuals.array().colwise() *= inverse_norms;

  // With more voxels than observations, Woodbury's identity keeps the work to the smaller number.
  const bool few_voxels = residuals.rows() <= residuals.cols();
  const Operand wide = few_voxels ? Operand(residuals) : Operand(residuals).transpose();
  MatrixXd gram = outer_product(wide, executor);
  const double shrinkage = shrinkage_of(gram, static_cast<double>((norms > 0).count()), freedom);
  gram *= 1 - shrinkage;
  gram.diagonal().array() += shrinkage;

  Precision precision;
  precision.scales_ = std::sqrt(freedom) * inverse_norms;
  precision.factor_ = inverse_factor(gram, executor);
  if (!few_voxels) {
    precision.factor_ = product(precision.factor_, wide, executor);
    precision.identity_ = 1 / shrinkage;
    precision.weight_ = 1 - 1 / shrinkage;
  }
  return precision;
}

MatrixXd Precision::times(const MatrixXd& patterns, Executor& executor) const {
  MatrixXd result = scales_.asDiagonal() * patterns;
  MatrixXd half = product(factor_, result, executor);
  half *= weight_;
  result *= identity_;
  multiply(factor_.transpose(), half, result, executor, tuned::Update::kAdd);
  return scales_.asDiagonal() * result;
}

}  // namespace repcompare
