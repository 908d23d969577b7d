#pragma once

// The distances between two predictions, and their slopes, from one pair's contrasts.

#include "spectrum/covariance.h"
#include "spectrum/sampling.h"

namespace repcompare {

// Every distance between predictions is a function of one of these.
enum class Quantity { kNone, kTvd, kDivergence, kBhattacharyya, kSymmetricKl };

constexpr bool is_integral(Quantity quantity) {
  return quantity == Quantity::kTvd || quantity == Quantity::kDivergence;
}

// Exact, for contrasts in any order.
double exact_distance(const Array& contrasts, Quantity quantity, double readouts);
Array exact_slopes(const Array& contrasts, Quantity quantity, double readouts);

// The fewest readouts whose TVD reaches `tvd`, or infinity if a thousand million would not do.
double fewest_readouts(const Array& contrasts, double tvd);

// A value, and its gradients with respect to two matrices.
struct Gradients {
  Estimate estimate;
  Eigen::MatrixXd first, second;
};

// With respect to the kernels. Integrals are sampled unless `exact`, with the draws held fixed.
Gradients quantity_gradients(const MatrixView& first, const MatrixView& second,
                             const Readout& readout, Quantity quantity, bool exact,
                             const Sampler& sampler, Executor& executor);

}  // namespace repcompare
