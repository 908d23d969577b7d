#include "inspection.h"

#include <algorithm>
#include <cmath>

#include "constants.h"
#include "executor.h"
#include "triangular.h"
#include "tridiagonal.h"

namespace repcompare {
namespace {

// Fills `symmetric` with the symmetric part of kernel * scale and returns the norm of the rest.
double split_symmetric(const MatrixView& kernel, double scale, PaddedMatrix& symmetric) {
  constexpr Index kTile = 32;  // Keeps the transposed reads in the cache.
  const Index size = kernel.rows();
  double squares = 0;
  for (Index first_col = 0; first_col < size; first_col += kTile) {
    throw_if_cancelled();
    for (Index first_row = 0; first_row < size; first_row += kTile) {
      const Index rows = std::min(kTile, size - first_row),
                  cols = std::min(kTile, size - first_col);
      const auto own = kernel.block(first_row, first_col, rows, cols) * (scale / 2);
      const auto mirrored =
          kernel.transpose().block(first_row, first_col, rows, cols) * (scale / 2);
      auto tile = symmetric.view().block(first_row, first_col, rows, cols);
      tile = mirrored;
      squares += (own - tile).squaredNorm();
      tile += own;
    }
  }
  return std::sqrt(squares);
}

}  // namespace

KernelFacts inspect_kernel(const MatrixView& kernel, bool always_lowest) {
  KernelFacts facts;
  const bool finite = (kernel.array() * 0).sum() == 0;
  facts.largest_entry = finite ? kernel.cwiseAbs().maxCoeff() : kUndefined;
  if (!std::isnormal(facts.largest_entry)) return facts;

  const Index size = kernel.rows();
  const double count = static_cast<double>(size), scale = 1 / facts.largest_entry;
  PaddedMatrix symmetric(size, size);
  facts.asymmetry = split_symmetric(kernel, scale, symmetric);
  facts.norm = std::hypot(symmetric.view().norm(), facts.asymmetry);
  facts.trace = symmetric.view().trace();
  const Eigen::RowVectorXd sums = symmetric.view().colwise().sum();
  facts.centred_trace = facts.trace - sums.sum() / count;
  facts.offset = sums.norm() / std::sqrt(count);

  if (!always_lowest) {
    symmetric.view().diagonal().array() += kRounding * facts.norm;
    if (cholesky(symmetric)) return facts;
    split_symmetric(kernel, scale, symmetric);
  }
  facts.lowest_eigenvalue = eigenvalues(tridiagonalise(symmetric)).minCoeff();
  return facts;
}

}  // namespace repcompare
