#pragma once

#include "executor.h"
#include "matrix.h"

namespace repcompare {

// result = left' right, on threads and at a speed that does not depend on the user's BLAS.
void cross_product(const MatrixView& left, const MatrixView& right,
                   Eigen::Map<Eigen::MatrixXd> result, Executor& executor);

}  // namespace repcompare
