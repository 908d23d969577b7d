#pragma once

#include "linalg/operator.h"

namespace repcompare {

// The least of v' A v over the unit vectors that a few products reach, which is never below the
// lowest eigenvalue. It comes close to one that stands out beside all but the largest few dozen.
double lowest_ritz_value(const SymmetricOperator& matrix, Index size, Executor& executor);

}  // namespace repcompare
