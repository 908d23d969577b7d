#pragma once

// Eigenvectors on threads, at a speed that does not depend on the user's LAPACK.

#include "executor.h"
#include "matrix.h"

namespace repcompare {

// In no particular order, with a vector in each column.
struct Eigensystem {
  Array values;
  Eigen::MatrixXd vectors;
};

Array symmetric_eigenvalues(const MatrixView& symmetric, Executor& executor);

Eigensystem eigensystem(const MatrixView& symmetric, Executor& executor);

// The contrasts r of two covariances, and the vectors v with (second - first) v = r (first +
// second) v and v' (first + second) v = 1.
Eigensystem contrast_eigensystem(const MatrixView& first, const MatrixView& second,
                                 Executor& executor);

}  // namespace repcompare
