#include "inspection.h"

#include <algorithm>
#include <cmath>

#include "constants.h"
#include "executor.h"
#include "triangular.h"
#include "tridiagonal.h"

namespace repcompare {
namespace {

// Undefined if an entry is not finite.
double largest_entry(const MatrixView& kernel) {
  double largest = 0;
  for (Index col = 0; col < kernel.cols(); ++col) {
    if ((kernel.col(col) * 0).sum() != 0) return kUndefined;
    largest = std::max(largest, kernel.col(col).cwiseAbs().maxCoeff());
  }
  return largest;
}

// Fills `symmetric` with the symmetric part of kernel * scale and returns the norm of the rest.
double split_symmetric(const MatrixView& kernel, double scale, PaddedMatrix& symmetric) {
  const Index size = kernel.rows();
  symmetric.view() = kernel * scale;
  double squares = 0;
  // Bands of a cache line keep the transposed reads cheap.
  for (Index first = 0; first < size; first += kLine) {
    throw_if_cancelled();
    for (Index row = first + 1; row < size; ++row) {
      for (Index col = first; col < std::min(first + kLine, row); ++col) {
        double &lower = *symmetric.at(row, col), &upper = *symmetric.at(col, row);
        if (lower == upper) continue;
        squares += (lower - upper) * (lower - upper) / 2;
        lower = upper = (lower + upper) / 2;
      }
    }
  }
  return std::sqrt(squares);
}

}  // namespace

KernelFacts inspect_kernel(const MatrixView& kernel, bool always_lowest) {
  KernelFacts facts;
  facts.largest_entry = largest_entry(kernel);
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
