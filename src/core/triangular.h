#pragma once

#include "matrix.h"

namespace repcompare {

// Replaces a symmetric matrix, of which the lower triangle is read, by its Cholesky factor.
// Returns false if it is not positive definite.
bool cholesky(PaddedMatrix& matrix);

PaddedMatrix invert_lower(const PaddedMatrix& lower);

// result = lower * right, where `shape` may add tuned::kLowerB.
void multiply_lower(const PaddedMatrix& lower, const PaddedMatrix& right, unsigned shape,
                    PaddedMatrix& result);

// The upper triangle of left * right', where `shape` may be tuned::kLowerA.
void multiply_symmetric(const PaddedMatrix& left, const PaddedMatrix& right, unsigned shape,
                        PaddedMatrix& result);

}  // namespace repcompare
