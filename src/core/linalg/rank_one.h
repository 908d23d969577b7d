#pragma once

#include "linalg/eigensystem.h"
#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// The eigensystem of diag(poles) + z z'. The poles must rise strictly, and z hold no zero.
Eigensystem rank_one_eigensystem(const Array& poles, const Array& z, Executor& executor);

}  // namespace repcompare
