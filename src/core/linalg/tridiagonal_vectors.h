#pragma once

#include "linalg/eigensystem.h"
#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// By Cuppen's division: a tridiagonal matrix is two halves plus a matrix of rank one, so most of
// the work is in the products that join the halves' eigenvectors.
Eigensystem tridiagonal_eigensystem(const Array& diagonal, const Array& off_diagonal,
                                    Executor& executor);

}  // namespace repcompare
