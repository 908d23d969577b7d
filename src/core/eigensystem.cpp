#include "eigensystem.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "column_blocks.h"
#include "spectrum.h"
#include "tridiagonal.h"
#include "tuned.h"

namespace repcompare {
namespace {

using tuned::kBandRows;

constexpr std::size_t kRotationsPerBatch = 1 << 15;

// The eigenvalues of `symmetric`, and `basis` times its eigenvectors.
Eigensystem decompose(PaddedMatrix symmetric, Eigen::MatrixXd basis, Executor& executor) {
  const Index size = symmetric.rows();
  PaddedMatrix mirrors(size, size);
  Tridiagonal reduced;
  executor.run([&] { reduced = tridiagonalise(symmetric, &mirrors); });
  Array off_diagonal = reduced.squared_off_diagonal.sqrt();
  for (Index row = 0; row + 1 < size; ++row) {
    if (*mirrors.at(row, row + 1) > 0) off_diagonal[row] *= -1;
  }

  // Reflections and rotations mix columns but never rows, so each band of rows is a task of its
  // own, and stays in the cache.
  const Index count = round_up(size, kBandRows) / kBandRows;
  const auto height = [&](Index band) { return std::min(kBandRows, size - band * kBandRows); };
  std::vector<PaddedMatrix> bands(count);
  executor.for_each(count, [&](Index band) {
    bands[band] = PaddedMatrix(kBandRows, size);
    bands[band].view().topRows(height(band)) = basis.middleRows(band * kBandRows, height(band));
    for (Index last = size - 1; last > 0; --last) {
      tuned::routines().reflect(mirrors.at(0, last), last, bands[band].at(0, 0));
    }
  });

  std::vector<tuned::Rotation> batch;
  const auto apply_batch = [&] {
    executor.for_each(count, [&](Index band) {
      tuned::routines().rotate_columns(batch.data(), static_cast<Index>(batch.size()),
                                       bands[band].at(0, 0));
    });
    batch.clear();
  };
  Array values = eigenvalues(reduced.diagonal, off_diagonal, [&](tuned::Rotation rotation) {
    batch.push_back(rotation);
    if (batch.size() == kRotationsPerBatch) apply_batch();
  });
  apply_batch();
  for (Index band = 0; band < count; ++band) {
    basis.middleRows(band * kBandRows, height(band)) = bands[band].view().topRows(height(band));
  }
  return {std::move(values), std::move(basis)};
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

Array symmetric_eigenvalues(const MatrixView& symmetric, Executor& executor) {
  if (symmetric.size() == 0) return {};
  const double unit = unit_of(symmetric);
  PaddedMatrix scaled = symmetric_part(symmetric, unit, executor);
  return unit * eigenvalues(tridiagonalise(scaled, executor));
}

Eigensystem eigensystem(const MatrixView& symmetric, Executor& executor) {
  if (symmetric.size() == 0) return {};
  const double unit = unit_of(symmetric);
  Eigensystem result =
      decompose(symmetric_part(symmetric, unit, executor),
                Eigen::MatrixXd::Identity(symmetric.rows(), symmetric.cols()), executor);
  result.values *= unit;
  return result;
}

Eigensystem contrast_eigensystem(const MatrixView& first, const MatrixView& second,
                                 Executor& executor) {
  WhitenedDifference whitened =
      whiten_difference(PaddedMatrix(first), PaddedMatrix(second), executor);
  return decompose(std::move(whitened.upper_triangle), whitened.inverse_factor.view().transpose(),
                   executor);
}

}  // namespace repcompare
