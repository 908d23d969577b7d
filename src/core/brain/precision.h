#pragma once

// The inverse of the noise's covariance across voxels.

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

class Precision {
 public:
  // Refuses a `covariance` that is not positive definite.
  static Precision of_covariance(const Eigen::MatrixXd& covariance, Executor& executor);

  // Estimated from `residuals` (voxels x observations) with `freedom` degrees of freedom, their
  // correlations shrunk towards zero. A voxel whose residuals do not vary gets no weight.
  static Precision of_residuals(Eigen::MatrixXd residuals, double freedom, Executor& executor);

  // `patterns` has a row per voxel.
  Eigen::MatrixXd times(const Eigen::MatrixXd& patterns, Executor& executor) const;

 private:
  // The matrix is S (identity_ I + weight_ F'F) S, for the diagonal S of scales_ and F = factor_.
  Eigen::VectorXd scales_;
  Eigen::MatrixXd factor_;
  double identity_ = 0;
  double weight_ = 1;
};

}  // namespace repcompare
