#include "spectrum/spectrum.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"
#include "linalg/log_product.h"
#include "linalg/order.h"
#include "linalg/products.h"
#include "linalg/triangular.h"
#include "linalg/tuned.h"

namespace repcompare {
namespace {

// Whitening by a cached factor leaves an error of epsilon times the largest lambda in every
// lambda. These limits keep that far below both the smallest lambda and the distance itself.
constexpr double kLargestLambda = 1e4;
constexpr double kWidestLambdaRatio = 1e6;
constexpr double kSmallestSquaredDeviation = 1e-4;

// Larger scratch space is given back, in case a pair goes on to contrasts_by_sum().
constexpr Index kLargestKeptScratch = 2000;

// Contrasts nearer to -1 or 1 than this are refined.
constexpr double kNearLimit = 1e-2;

void factor_or_throw(PaddedMatrix& covariance, Executor& executor) {
  if (!cholesky(covariance, executor))
    throw std::runtime_error("The covariances are singular: add noise.");
}

struct WhitenedDifference {
  PaddedMatrix inverse_factor, upper_triangle;
};

WhitenedDifference whiten_difference(PaddedMatrix first, PaddedMatrix second, Executor& executor) {
  PaddedMatrix sum = std::move(first), difference = std::move(second);
  difference.view() -= sum.view();
  sum.view() = 2 * sum.view() + difference.view();
  factor_or_throw(sum, executor);
  PaddedMatrix inverse = invert_lower(sum, executor);
  multiply_lower(inverse, difference, tuned::kFull, sum, executor);
  multiply_symmetric(inverse, sum, tuned::kLowerA, difference, executor);
  return {std::move(inverse), std::move(difference)};
}

// The distances depend on the relative error of 1 - |r|, which the whitened difference loses as
// the noise shrinks. It is twice an eigenvalue of one whitened covariance, which keeps it.
// `contrasts` are sorted from the end `sign`, at which `smaller` has the smaller variance.
template <class Contrasts>
void refine_extremes(const PaddedMatrix& inverse, const MatrixView& smaller, const Readout& readout,
                     double sign, Contrasts&& contrasts, Executor& executor) {
  if (1 - sign * contrasts[0] > kNearLimit) return;
  const Index size = inverse.rows();
  PaddedMatrix factor = predictive_covariance(smaller, readout), ratio(size, size);
  factor_or_throw(factor, executor);
  multiply_lower(inverse, factor, tuned::kLowerB, ratio, executor);
  PaddedMatrix whitened = std::move(factor);
  multiply_symmetric(ratio, ratio, tuned::kLowerA, whitened, executor);
  const Array gaps = 2 * sorted(eigenvalues(tridiagonalise(whitened, executor)));
  for (Index i = 0; i < size && gaps[i] < kNearLimit; ++i) {
    contrasts[i] = sign * (1 - std::max(gaps[i], kEpsilon));
  }
}

// The upper triangle of R R', where R = first^-1 second for two Cholesky factors. `ratio` gets R',
// and must be zero below its diagonal.
void whiten_by_solving(const PaddedMatrix& first, const PaddedMatrix& second, PaddedMatrix& ratio,
                       PaddedMatrix& whitened, Executor& executor) {
  const Index size = first.rows();
  for_column_blocks(size, size, executor, [&](Index col, Index count) {
    for (Index row = 0; row < col + count; ++row) {
      for (Index j = col; j < col + count; ++j) *ratio.at(row, j) = *second.at(j, row);
    }
  });
  solve_transposed(first, ratio, executor, true);
  multiply(ratio.view().transpose(), ratio.view(), whitened.view(), executor, Update::kAssign,
           tuned::kLowerA | tuned::kUpperB | tuned::kOnlyUpperC);
}

}  // namespace

Array contrasts_by_sum(const MatrixView& first, const MatrixView& second, const Readout& readout,
                       Executor& executor) {
  auto [inverse, difference] = whiten_difference(predictive_covariance(first, readout),
                                                 predictive_covariance(second, readout), executor);
  Array result = sorted(eigenvalues(tridiagonalise(difference, executor)));
  difference = PaddedMatrix();
  refine_extremes(inverse, second, readout, -1, result, executor);
  refine_extremes(inverse, first, readout, 1, result.reverse(), executor);
  return result.min(1 - kEpsilon).max(kEpsilon - 1);
}

Eigensystem contrast_eigensystem(const MatrixView& first, const MatrixView& second,
                                 Executor& executor) {
  WhitenedDifference whitened =
      whiten_difference(PaddedMatrix(first), PaddedMatrix(second), executor);
  const Eigensystem system = eigensystem_of_upper(std::move(whitened.upper_triangle), executor);
  const Index size = first.rows();
  const Indices order = rising_order(-system.values.abs());
  const bool equal = (second - first).cwiseAbs().maxCoeff() <= kRounding * first.maxCoeff();
  Eigensystem result{Array(size), Eigen::MatrixXd(size, size)};
  Eigen::MatrixXd ordered(size, size);
  for (Index k = 0; k < size; ++k) {
    result.values[k] = equal ? 0 : std::clamp(system.values[order[k]], kEpsilon - 1, 1 - kEpsilon);
    ordered.col(k) = system.vectors.col(order[k]);
  }
  multiply(whitened.inverse_factor.view().transpose(), ordered, result.vectors, executor,
           Update::kAssign, tuned::kUpperA);
  return result;
}

std::optional<WhitenedPair> Whitener::whiten(const Predictive& first, const Predictive& second,
                                             Executor& executor) {
  const Index size = first.factor.rows();
  if (ratio_.rows() != size) {
    ratio_ = PaddedMatrix(size, size);
    whitened_ = PaddedMatrix(size, size);
  }
  if (first.inverse_factor.rows() > 0) {
    multiply_lower(first.inverse_factor, second.factor, tuned::kLowerB, ratio_, executor);
    multiply_symmetric(ratio_, ratio_, tuned::kLowerA, whitened_, executor);
  } else {
    whiten_by_solving(first.factor, second.factor, ratio_, whitened_, executor);
  }
  Tridiagonal matrix = tridiagonalise(whitened_, executor);
  if (size > kLargestKeptScratch) *this = Whitener();
  const double squared_deviation =
      (matrix.diagonal - 1).square().sum() + 2 * matrix.squared_off_diagonal.sum();
  if (squared_deviation < kSmallestSquaredDeviation || spectral_bound(matrix) > kLargestLambda) {
    return std::nullopt;
  }
  const auto ratios = second.factor.view().diagonal().cwiseQuotient(first.factor.view().diagonal());
  return WhitenedPair{std::move(matrix), log_product(ratios)};
}

Array contrasts(const Predictive& first, const Predictive& second,
                const std::optional<WhitenedPair>& whitened, Executor& executor) {
  Array result;
  if (whitened) {
    const Array lambdas = eigenvalues(whitened->matrix);
    if (lambdas.maxCoeff() < kWidestLambdaRatio * lambdas.minCoeff()) {
      result = (lambdas - 1) / (lambdas + 1);
    }
  }
  if (result.size() == 0)
    result = contrasts_by_sum(first.kernel, second.kernel, first.readout, executor);
  std::sort(result.data(), result.data() + result.size(),
            [](double left, double right) { return std::abs(left) > std::abs(right); });
  return result;
}

}  // namespace repcompare
