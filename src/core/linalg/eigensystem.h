#pragma once

// Eigenvectors on threads, at a speed that does not depend on the user's LAPACK.

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// In no particular order, with a vector in each column.
struct Eigensystem {
  Array values;
  Eigen::MatrixXd vectors;
};

Array symmetric_eigenvalues(const MatrixView& symmetric, Executor& executor);

Eigensystem eigensystem(const MatrixView& symmetric, Executor& executor);

// Reads the upper triangle, whose squares must be in range.
Eigensystem eigensystem_of_upper(PaddedMatrix symmetric, Executor& executor);

}  // namespace repcompare
