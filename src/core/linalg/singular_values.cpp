#include "linalg/singular_values.h"

#include <algorithm>
#include <cmath>

#include "linalg/constants.h"
#include "linalg/eigensystem.h"
#include "linalg/tridiagonal.h"

namespace repcompare {
namespace {

// Squares down to this share of the largest give left vectors that are orthogonal to about 1e-10.
constexpr double kResolvedSquares = 1e-6;

}  // namespace

SingularSum singular_sum(const Eigen::MatrixXd& matrix, Executor& executor) {
  PaddedMatrix gram(outer_product(matrix.transpose(), executor));
  const Array squares = eigenvalues(tridiagonalise(gram, executor)).max(0.0);
  const double noise = kEpsilon * squares.maxCoeff();
  return {squares.sqrt().sum(), noise * std::sqrt((squares + noise).inverse().sum())};
}

// Each round settles the large singular values, and leaves the rest to a round at their own scale.
SingularVectors singular_vectors(const Eigen::MatrixXd& matrix, double negligible,
                                 Executor& executor) {
  const Index count = matrix.cols();
  SingularVectors result{matrix, Eigen::MatrixXd::Identity(count, count)};
  auto& [left, right] = result;  // Columns of `left` that are not yet settled hold matrix * right.
  for (Index settled = 0; settled < count;) {
    auto open = left.rightCols(count - settled);
    if (settled > 0) {
      const auto done = left.leftCols(settled);
      open -= product(done, product(done.transpose(), open, executor), executor);
    }
    const Eigensystem parts =
        eigensystem(view_of(outer_product(open.transpose(), executor)), executor);
    open = product(open, parts.vectors, executor);
    right.rightCols(open.cols()) =
        settled == 0 ? parts.vectors
                     : product(right.rightCols(open.cols()), parts.vectors, executor);

    const Array squares = open.colwise().squaredNorm();
    if (!(squares.maxCoeff() > negligible * negligible)) {
      open.setZero();
      break;
    }
    const double least = std::max(kResolvedSquares * squares.maxCoeff(), negligible * negligible);
    for (Index i = 0, col = settled; col < count; ++i, ++col) {
      if (squares[i] < least) continue;
      left.col(col) /= std::sqrt(squares[i]);
      left.col(col).swap(left.col(settled));
      right.col(col).swap(right.col(settled++));
    }
  }
  return result;
}

}  // namespace repcompare
