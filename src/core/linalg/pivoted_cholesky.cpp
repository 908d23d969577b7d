#include "linalg/pivoted_cholesky.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"

namespace repcompare {
namespace {

// The columns whose share is taken out of the rest of the matrix by one product.
constexpr Index kPivotsPerPanel = 48;

// Swaps rows and columns i < j, but not their diagonal entries, within the lower triangle.
void swap_symmetrically(Eigen::MatrixXd& matrix, Index i, Index j) {
  const Index between = j - i - 1, below = matrix.rows() - j - 1;
  matrix.row(i).head(i).swap(matrix.row(j).head(i));
  matrix.col(i).segment(i + 1, between).swap(matrix.row(j).segment(i + 1, between).transpose());
  matrix.col(i).tail(below).swap(matrix.col(j).tail(below));
}

}  // namespace

Eigen::MatrixXd pivoted_factor(Eigen::MatrixXd symmetric, double tolerance, Executor& executor,
                               Indices* pivots) {
  const Index size = symmetric.rows();
  Array diagonal = symmetric.diagonal();
  Indices order = index_range(0, size);
  Index rank = 0;
  for (Index first = 0; rank < size; ++rank) {
    const Index left = size - rank;
    Index best = 0;
    if (!(diagonal.tail(left).maxCoeff(&best) > tolerance)) break;
    if (rank == first + kPivotsPerPanel) {
      const auto panel = symmetric.block(rank, first, left, kPivotsPerPanel);
      multiply(panel, panel.transpose(), symmetric.bottomRightCorner(left, left), executor,
               Update::kSubtract, tuned::kOnlyLowerC);
      first = rank;
    }
    if (best > 0) swap_symmetrically(symmetric, rank, rank + best);
    std::swap(diagonal[rank], diagonal[rank + best]);
    std::swap(order[rank], order[rank + best]);

    auto column = symmetric.col(rank).tail(left);
    const auto earlier = symmetric.block(rank, first, left, rank - first);
    column.noalias() -= earlier * earlier.row(0).transpose();
    column[0] = diagonal[rank];
    column *= 1 / std::sqrt(diagonal[rank]);
    diagonal.tail(left) -= column.array().square();
  }

  Eigen::MatrixXd factor = Eigen::MatrixXd::Zero(size, rank);
  for (Index col = 0; col < rank; ++col) {
    for (Index row = col; row < size; ++row) factor(order[row], col) = symmetric(row, col);
  }
  if (pivots != nullptr) pivots->assign(order.begin(), order.begin() + rank);
  return factor;
}

}  // namespace repcompare
