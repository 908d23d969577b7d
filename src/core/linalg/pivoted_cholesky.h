#pragma once

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// F with F F' = symmetric and as many columns as its rank. It takes the largest diagonal entry
// that is left first, until none is above `tolerance`. Reads the lower triangle. `pivots` receives
// the rows of F that form a lower triangular matrix.
Eigen::MatrixXd pivoted_factor(Eigen::MatrixXd symmetric, double tolerance, Executor& executor,
                               Indices* pivots = nullptr);

}  // namespace repcompare
