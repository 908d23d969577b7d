#include "spectrum.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "constants.h"
#include "log_product.h"
#include "triangular.h"
#include "tuned.h"

namespace repcompare {
namespace {

// Whitening by a cached factor leaves an error of epsilon times the largest lambda in every
// lambda. These limits keep that far below both the smallest lambda and the distance itself.
constexpr double kLargestLambda = 1e4;
constexpr double kWidestLambdaRatio = 1e6;
constexpr double kSmallestSquaredDeviation = 1e-4;

// Contrasts nearer to -1 or 1 than this are refined.
constexpr double kNearLimit = 1e-2;

Array sorted(Array values) {
  std::sort(values.data(), values.data() + values.size());
  return values;
}

// The distances depend on the relative error of 1 - |r|, which the whitened difference loses as
// the noise shrinks. It is twice an eigenvalue of one whitened covariance, which keeps it.
// `contrasts` are sorted from the end `sign`, at which `smaller` has the smaller variance.
template <class Contrasts>
void refine_extremes(const PaddedMatrix& inverse, const Predictive& smaller, double sign,
                     Contrasts&& contrasts, Executor& executor) {
  if (1 - sign * contrasts[0] > kNearLimit) return;
  const Index size = inverse.rows();
  PaddedMatrix ratio(size, size), whitened(size, size);
  multiply_lower(inverse, smaller.factor(), tuned::kLowerB, ratio, executor);
  multiply_symmetric(ratio, ratio, tuned::kLowerA, whitened, executor);
  const Array gaps = 2 * sorted(eigenvalues(tridiagonalise(whitened, executor)));
  for (Index i = 0; i < size && gaps[i] < kNearLimit; ++i) {
    contrasts[i] = sign * (1 - std::max(gaps[i], kEpsilon));
  }
}

Array contrasts_by_sum(const Predictive& first, const Predictive& second, Executor& executor) {
  auto [inverse, difference] = whiten_difference(first.covariance(), second.covariance(), executor);
  Array result = sorted(eigenvalues(tridiagonalise(difference, executor)));
  refine_extremes(inverse, second, -1, result, executor);
  refine_extremes(inverse, first, 1, result.reverse(), executor);
  return result.min(1 - kEpsilon).max(kEpsilon - 1);
}

}  // namespace

WhitenedDifference whiten_difference(PaddedMatrix first, PaddedMatrix second, Executor& executor) {
  PaddedMatrix sum = std::move(first), difference = std::move(second);
  difference.view() -= sum.view();
  sum.view() = 2 * sum.view() + difference.view();
  if (!cholesky(sum, executor))
    throw std::runtime_error("The covariances are singular: add noise.");
  PaddedMatrix inverse = invert_lower(sum, executor);
  multiply_lower(inverse, difference, tuned::kFull, sum, executor);
  multiply_symmetric(inverse, sum, tuned::kLowerA, difference, executor);
  return {std::move(inverse), std::move(difference)};
}

std::optional<WhitenedPair> Whitener::whiten(const Predictive& first, const Predictive& second,
                                             Executor& executor) {
  multiply_lower(first.inverse_factor(), second.factor(), tuned::kLowerB, ratio_, executor);
  multiply_symmetric(ratio_, ratio_, tuned::kLowerA, whitened_, executor);
  Tridiagonal matrix = tridiagonalise(whitened_, executor);
  const double squared_deviation =
      (matrix.diagonal - 1).square().sum() + 2 * matrix.squared_off_diagonal.sum();
  if (squared_deviation < kSmallestSquaredDeviation || spectral_bound(matrix) > kLargestLambda) {
    return std::nullopt;
  }
  return WhitenedPair{std::move(matrix), log_product(ratio_.view().diagonal())};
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
  if (result.size() == 0) result = contrasts_by_sum(first, second, executor);
  std::sort(result.data(), result.data() + result.size(),
            [](double left, double right) { return std::abs(left) > std::abs(right); });
  return result;
}

}  // namespace repcompare
