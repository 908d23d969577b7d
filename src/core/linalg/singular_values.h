#pragma once

// Singular values and vectors from the symmetric eigenproblem of M'M, which is what the core has
// tuned. Squaring loses the digits of small singular values, and each function guards against that.

#include "linalg/matrix.h"
#include "linalg/products.h"
#include "runtime/executor.h"

namespace repcompare {

struct SingularSum {
  double value, error;  // The error is an estimate.
};

SingularSum singular_sum(const Eigen::MatrixXd& matrix, Executor& executor);

// Matching columns, in no particular order. `right` is square and orthogonal, and the columns of
// `left` are zero where a singular value is negligible.
struct SingularVectors {
  Eigen::MatrixXd left, right;
};

// For a matrix with no more columns than rows.
SingularVectors singular_vectors(const Eigen::MatrixXd& matrix, double negligible,
                                 Executor& executor);

}  // namespace repcompare
