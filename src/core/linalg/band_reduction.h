#pragma once

// Tridiagonalisation for matrices beyond the cache, in the two stages of Bischof, Lang and Sun.
// Reflecting a column at a time reads the whole matrix for each. Reflecting a panel at a time
// reads it far less often and works by products, but leaves a band, which is small enough for the
// second stage.

#include "linalg/matrix.h"
#include "linalg/tridiagonal.h"
#include "runtime/executor.h"

namespace repcompare {

// The product of the reflections I - x x' by the columns of X, from left to right, is I - P X'.
// P goes into the top left corner of `p`.
void join_reflections(const Eigen::Ref<const Eigen::MatrixXd>& x, PaddedMatrix& p,
                      Executor& executor);

// Reads the upper triangle, and leaves there a band of tuned::kBandWidth above the diagonal.
void reduce_to_band(PaddedMatrix& symmetric, Executor& executor);

Tridiagonal tridiagonalise_band(const PaddedMatrix& upper_band, Executor& executor);

}  // namespace repcompare
