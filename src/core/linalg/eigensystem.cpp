#include "linalg/eigensystem.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "linalg/band_reduction.h"
#include "linalg/column_blocks.h"
#include "linalg/products.h"
#include "linalg/tridiagonal.h"
#include "linalg/tridiagonal_vectors.h"

namespace repcompare {
namespace {

// Applies tridiagonalise()'s reflections from the first to the last, a panel at a time.
void reflect_back(const PaddedMatrix& mirrors, Eigen::MatrixXd& vectors, Executor& executor) {
  constexpr Index kPanel = 96;
  const Index size = mirrors.rows();
  PaddedMatrix joined(size, kPanel), along(kPanel, size);
  for (Index first = 0; first < size; first += kPanel) {
    const Index count = std::min(kPanel, size - first), rows = first + count;
    const auto panel = mirrors.view().block(0, first, rows, count);
    join_reflections(panel, joined, executor);
    multiply(joined.view().topLeftCorner(rows, count).transpose(), vectors.topRows(rows),
             along.view().topRows(count), executor);
    multiply(panel, along.view().topRows(count), vectors.topRows(rows), executor,
             Update::kSubtract);
  }
}

// Keeps squares in range.
double unit_of(const MatrixView& matrix) {
  return std::max(matrix.cwiseAbs().maxCoeff(), std::numeric_limits<double>::min());
}

PaddedMatrix symmetric_part(const MatrixView& matrix, double unit, Executor& executor) {
  const Index size = matrix.rows();
  PaddedMatrix result(size, size);
  for_column_blocks(size, size, executor, [&](Index first, Index count) {
    for (Index row = 0; row < size; ++row) {
      for (Index col = first; col < first + count; ++col) {
        *result.at(row, col) = (matrix(row, col) / unit + matrix(col, row) / unit) / 2;
      }
    }
  });
  return result;
}

}  // namespace

Eigensystem eigensystem_of_upper(PaddedMatrix symmetric, Executor& executor) {
  const Index size = symmetric.rows();
  PaddedMatrix mirrors(size, size);
  const Tridiagonal reduced = tridiagonalise(symmetric, mirrors, executor);
  executor.report_operations(std::pow(size, 3) * 4 / 3);
  symmetric = PaddedMatrix();
  Array off_diagonal = reduced.squared_off_diagonal.sqrt();
  for (Index row = 0; row + 1 < size; ++row) {
    if (*mirrors.at(row, row + 1) > 0) off_diagonal[row] *= -1;
  }
  Eigensystem system = tridiagonal_eigensystem(reduced.diagonal, off_diagonal, executor);
  reflect_back(mirrors, system.vectors, executor);
  return system;
}

Array symmetric_eigenvalues(const MatrixView& symmetric, Executor& executor) {
  if (symmetric.size() == 0) return {};
  const double unit = unit_of(symmetric);
  PaddedMatrix scaled = symmetric_part(symmetric, unit, executor);
  return unit * eigenvalues(tridiagonalise(scaled, executor));
}

Eigensystem eigensystem(const MatrixView& symmetric, Executor& executor) {
  if (symmetric.size() == 0) return {};
  const double unit = unit_of(symmetric);
  Eigensystem result = eigensystem_of_upper(symmetric_part(symmetric, unit, executor), executor);
  result.values *= unit;
  return result;
}

}  // namespace repcompare
