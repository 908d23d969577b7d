#pragma once

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// A symmetric tridiagonal matrix. Neither determinants nor eigenvalues need the off-diagonal's
// signs.
struct Tridiagonal {
  Array diagonal;
  Array squared_off_diagonal;  // One shorter than the diagonal.
};

// Reads, and destroys, the upper triangle and the kLine x kLine blocks along the diagonal.
Tridiagonal tridiagonalise(PaddedMatrix& symmetric, Executor& executor);

// The same, where `mirrors` receives the reflections I - u u', a u per column, which were applied
// from the last. The off-diagonal entry above column j has the sign opposite to its u[j - 1].
Tridiagonal tridiagonalise(PaddedMatrix& symmetric, PaddedMatrix& mirrors, Executor& executor);

// In no particular order, each within a few rounding errors of the matrix's norm.
Array eigenvalues(Tridiagonal matrix);

// An upper bound on the eigenvalues' magnitudes.
double spectral_bound(const Tridiagonal& matrix);

}  // namespace repcompare
