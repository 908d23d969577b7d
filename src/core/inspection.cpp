#include "inspection.h"

#include <algorithm>
#include <cmath>

#include "column_blocks.h"
#include "constants.h"
#include "triangular.h"
#include "tridiagonal.h"

namespace repcompare {
namespace {

// value(col) for every column, on threads.
template <class Value>
Array map_columns(Index size, Executor& executor, const Value& value) {
  Array values(size);
  for_column_blocks(size, size, executor, [&](Index first, Index count) {
    for (Index col = first; col < first + count; ++col) values[col] = value(col);
  });
  return values;
}

// Undefined if an entry is not finite.
double largest_entry(const MatrixView& kernel, Executor& executor) {
  const Array largest = map_columns(kernel.cols(), executor, [&](Index col) {
    return kernel.col(col).cwiseAbs().maxCoeff() + (kernel.col(col) * 0).sum();
  });
  return largest.allFinite() ? largest.maxCoeff() : kUndefined;
}

// Calls use(col, values) with each column of the antisymmetric part.
template <class Use>
void visit_antisymmetric_part(const MatrixView& kernel, Executor& executor, const Use& use) {
  const Index size = kernel.rows();
  for_column_blocks(size, size, executor, [&](Index first, Index count) {
    Eigen::ArrayXXd block(size, count);
    for (Index row = 0; row < size; ++row) {
      for (Index j = 0; j < count; ++j) block(row, j) = kernel(first + j, row);
    }
    for (Index j = 0; j < count; ++j) {
      block.col(j) = kernel.col(first + j).array() * 0.5 - block.col(j) * 0.5;
      use(first + j, block.col(j));
    }
  });
}

// Also copies the symmetric part, unless `symmetric` is empty.
void measure(const MatrixView& kernel, KernelFacts& facts, PaddedMatrix& symmetric,
             Executor& executor) {
  const Index size = kernel.rows();
  const double count = static_cast<double>(size), scale = 1 / facts.largest_entry;
  // Measured from one entry, a large constant neither cancels nor seems to vary.
  const double corner = kernel(0, 0) * scale;
  Array means(size), squares(size), asymmetries(size);
  visit_antisymmetric_part(kernel, executor, [&](Index col, const auto& antisymmetric) {
    const auto values = (kernel.col(col).array() - antisymmetric) * scale;
    means[col] = (values - corner).mean();
    squares[col] = values.square().sum();
    asymmetries[col] = (antisymmetric * scale).square().sum();
    if (symmetric.rows() > 0) symmetric.view().col(col) = values;
  });
  facts.asymmetry = std::sqrt(asymmetries.sum());
  facts.norm = std::sqrt(squares.sum() + asymmetries.sum());
  facts.trace = (kernel.diagonal() * scale).sum();
  facts.centred_trace = (kernel.diagonal().array() * scale - corner - means).sum();
  facts.offset = std::sqrt(count * (means + corner).square().sum());

  const Array margins = means - means.mean() / 2;
  facts.centred_norm = std::sqrt(
      map_columns(size, executor, [&](Index col) {
        return (kernel.col(col).array() * scale - corner - margins - margins[col]).square().sum();
      }).sum());
}

}  // namespace

KernelFacts inspect_kernel(const MatrixView& kernel, Definiteness definiteness,
                           Executor& executor) {
  KernelFacts facts;
  if (definiteness == Definiteness::kSkip) facts.lowest_eigenvalue = kUndefined;
  facts.largest_entry = largest_entry(kernel, executor);
  if (!std::isnormal(facts.largest_entry)) return facts;

  PaddedMatrix symmetric;
  if (definiteness != Definiteness::kSkip) symmetric = PaddedMatrix(kernel.rows(), kernel.rows());
  measure(kernel, facts, symmetric, executor);
  if (definiteness == Definiteness::kSkip) return facts;
  if (definiteness == Definiteness::kCheck) {
    symmetric.view().diagonal().array() += kRounding * facts.norm;
    if (cholesky(symmetric, executor)) return facts;
    measure(kernel, facts, symmetric, executor);
  }
  facts.lowest_eigenvalue = eigenvalues(tridiagonalise(symmetric, executor)).minCoeff();
  return facts;
}

}  // namespace repcompare
