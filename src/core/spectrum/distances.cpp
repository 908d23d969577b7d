#include "spectrum/distances.h"

#include <algorithm>
#include <cmath>

#include "linalg/order.h"
#include "linalg/products.h"
#include "spectrum/contour_integrals.h"
#include "spectrum/spectrum.h"

namespace repcompare {
namespace {

// Equal contrasts have arbitrary directions. Their true slopes are equal, so sampled ones must be
// made so, or the gradient would depend on that choice.
void average_over_ties(Array& slopes, const Array& contrasts) {
  const Indices order = rising_order(contrasts);
  const double tolerance = 1e-10 * contrasts.abs().maxCoeff();
  for (auto begin = order.begin(), end = begin; begin != order.end(); begin = end) {
    double sum = slopes[*end++];
    while (end != order.end() && contrasts[*end] - contrasts[end[-1]] <= tolerance)
      sum += slopes[*end++];
    std::for_each(begin, end, [&](Index i) { slopes[i] = sum / (end - begin); });
  }
}

}  // namespace

double exact_distance(const Array& contrasts, Quantity quantity, double readouts) {
  if (quantity == Quantity::kTvd) return exact_tvd(contrasts, readouts);
  if (quantity == Quantity::kDivergence) return exact_divergence(contrasts, readouts);
  return readouts * (quantity == Quantity::kBhattacharyya ? std::abs(log_affinity(contrasts))
                                                          : symmetric_kl(contrasts));
}

Array exact_slopes(const Array& contrasts, Quantity quantity, double readouts) {
  if (quantity == Quantity::kTvd) return exact_tvd_gradient(contrasts, readouts);
  if (quantity == Quantity::kDivergence) return exact_divergence_gradient(contrasts, readouts);
  const Array room = (1 - contrasts) * (1 + contrasts);
  if (quantity == Quantity::kBhattacharyya) return readouts * contrasts / (2 * room);
  return readouts * 4 * contrasts / room.square();
}

// Bisects between the bounds 1 - B^m <= TVD <= sqrt(1 - B^(2 m)) for m readouts, where B is the
// Bhattacharyya coefficient of one.
double fewest_readouts(const Array& contrasts, double tvd) {
  constexpr double kMost = 1e9;
  const double bhattacharyya = std::abs(log_affinity(contrasts));
  double too_few = std::ceil(-std::log1p(-tvd * tvd) / (2 * bhattacharyya)) - 1;
  double enough = std::ceil(-std::log1p(-tvd) / bhattacharyya);
  if (enough > kMost && exact_tvd(contrasts, kMost) < tvd) return HUGE_VAL;
  for (enough = std::min(enough, kMost); enough - too_few > 1;) {
    const double middle = std::floor((too_few + enough) / 2);
    (exact_tvd(contrasts, middle) >= tvd ? enough : too_few) = middle;
  }
  return enough;
}

Gradients quantity_gradients(const MatrixView& first, const MatrixView& second,
                             const Readout& readout, Quantity quantity, bool exact,
                             const Sampler& sampler, Executor& executor) {
  const Eigen::MatrixXd of_first = predictive_covariance(first, readout).view();
  const Eigen::MatrixXd of_second = predictive_covariance(second, readout).view();
  const Eigensystem axes = contrast_eigensystem(view_of(of_first), view_of(of_second), executor);
  const Array& contrasts = axes.values;
  Estimate estimate{};
  Array slopes;
  if (exact || !is_integral(quantity)) {
    estimate.value = exact_distance(contrasts, quantity, sampler.readouts);
    slopes = exact_slopes(contrasts, quantity, sampler.readouts);
  } else {
    // The engine puts the larger determinant first, and the paper's draws depend on that order.
    const double sign = half_log_determinant(contrasts) > 0 ? -1 : 1;
    const SampledDistances sampled = sample_distances({sign * contrasts}, sampler, executor)[0];
    estimate = quantity == Quantity::kTvd ? sampled.tvd : sampled.divergence;
    slopes = sign * sample_gradient(sign * contrasts, sampler, quantity == Quantity::kDivergence);
    average_over_ties(slopes, contrasts);
  }
  const auto gradient = [&](const Array& weights, const MatrixView& kernel) -> Eigen::MatrixXd {
    return kernel_gradient(view_of(weighted_outer_product(axes.vectors, weights, executor)), kernel,
                           readout)
        .view();
  };
  return {estimate, gradient(-slopes * (1 + contrasts), first),
          gradient(slopes * (1 - contrasts), second)};
}

}  // namespace repcompare
