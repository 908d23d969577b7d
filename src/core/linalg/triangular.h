#pragma once

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// Replaces a symmetric matrix, of which the lower triangle is read, by its Cholesky factor.
// Returns false if it is not positive definite.
bool cholesky(PaddedMatrix& matrix, Executor& executor);

// Half the logarithm of the determinant of (a + b) / 2, or undefined if that is not positive
// definite. `scratch` is as large as they are, and gets the factor in its lower triangle.
double log_volume_of_mean(const PaddedMatrix& a, const PaddedMatrix& b, PaddedMatrix& scratch,
                          Executor& executor);

// Replaces x by x lower'^-1, in a third of the time if x is `upper` triangular.
void solve_transposed(const PaddedMatrix& lower, PaddedMatrix& x, Executor& executor,
                      bool upper = false);

PaddedMatrix invert_lower(const PaddedMatrix& lower, Executor& executor);

// result = lower * right, where `shape` may add tuned::kLowerB.
void multiply_lower(const PaddedMatrix& lower, const PaddedMatrix& right, unsigned shape,
                    PaddedMatrix& result, Executor& executor);

// The upper triangle of left * right', where `shape` may be tuned::kLowerA.
void multiply_symmetric(const PaddedMatrix& left, const PaddedMatrix& right, unsigned shape,
                        PaddedMatrix& result, Executor& executor);

}  // namespace repcompare
