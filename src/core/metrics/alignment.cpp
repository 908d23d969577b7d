// The alignment distance: how far two ridge readouts with equal freedom agree on random tasks, on a
// scale from the most that their spectra allow to what shuffled stimuli give. vignette("method")
// defines it.

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "linalg/eigensystem.h"
#include "linalg/order.h"
#include "linalg/products.h"
#include "linalg/tridiagonal.h"
#include "linalg/tuned.h"
#include "metrics/forms.h"

namespace repcompare::measures {
namespace {

// The least eigenvalue that double precision resolves, as a share of the kernel's norm.
constexpr double kLeastEigenvalue = 1e-13;

// The rank is the freedom at a penalty of this share of the trace. The largest eigenvalues are
// first cut down to the fifth, so that they cannot hide the rest.
constexpr double kPenaltyOfRank = 1e-5;
constexpr Index kCappedEigenvalues = 5;

constexpr double kFreedomPerRank = 0.25;

// The most weight that rounding may keep in a hat matrix.
constexpr double kStrayWeight = 1e-8;

// The ridge readout of one kernel.
struct RidgeReadout {
  double lift;    // Makes an indefinite kernel semi-definite.
  double cutoff;  // Lifted eigenvalues up to this are zero.
  double penalty;

  Array signal(const Array& eigenvalues) const {
    return (eigenvalues + lift > cutoff).select(eigenvalues + lift, 0);
  }

  // The eigenvalues of its hat matrix.
  Array weights(const Array& eigenvalues) const {
    const Array kept = signal(eigenvalues);
    return kept / (kept + penalty);
  }
};

// For a spectrum that falls.
double soft_rank(const Array& spectrum) {
  const double cap = spectrum.size() < kCappedEigenvalues ? 0 : spectrum[kCappedEigenvalues - 1];
  const double penalty = kPenaltyOfRank * spectrum.min(cap).sum();
  return (spectrum > 0).select(spectrum / (spectrum + penalty), 0).sum();
}

// The freedom is concave in 1 / penalty, so Newton's steps from zero rise to the root.
double penalty_for_freedom(const Array& spectrum, double freedom) {
  double gain = 0, step = 0;
  do {
    const Array shrinkage = 1 / (1 + gain * spectrum);
    step = (freedom - gain * (spectrum * shrinkage).sum()) / (spectrum * shrinkage.square()).sum();
    gain += step;
  } while (step > 1e-10 * gain);
  return 1 / gain;
}

// For eigenvalues that fall. There is none if they are all rounding.
std::optional<RidgeReadout> fit_ridge(const Array& eigenvalues, double norm) {
  const double depth = std::max(-eigenvalues.minCoeff(), 0.0);
  RidgeReadout ridge = depth > kCoarseRounding * norm
                           ? RidgeReadout{depth, kLeastEigenvalue * norm, 0}
                           : RidgeReadout{0, std::max(2 * depth, kLeastEigenvalue * norm), 0};
  const Array spectrum = ridge.signal(eigenvalues);
  if (!(spectrum[0] > 0)) return std::nullopt;
  ridge.penalty = penalty_for_freedom(spectrum, kFreedomPerRank * soft_rank(spectrum));
  return ridge;
}

// The lower triangle of K (K + penalty)^-1. An inverse gives it in a third of the time of
// eigenvectors, but cannot drop the eigenvalues that are rounding.
PaddedMatrix hat_matrix(PaddedMatrix centred, const Array& eigenvalues, const RidgeReadout& ridge,
                        Executor& executor) {
  const double stray = (eigenvalues + ridge.lift - ridge.signal(eigenvalues)).abs().maxCoeff();
  PaddedMatrix hat(centred.view() / ridge.penalty);
  hat.view().diagonal().array() += 1 + ridge.lift / ridge.penalty;
  if (stray <= kStrayWeight * ridge.penalty && invert_definite(hat, executor)) {
    hat.view() *= -1;
    hat.view().diagonal().array() += 1;
    return hat;
  }
  Eigensystem parts = eigensystem_of_upper(std::move(centred), executor);
  parts.vectors.array().rowwise() *= ridge.weights(parts.values).sqrt().transpose();
  hat.view() = outer_product(parts.vectors, executor);
  return hat;
}

// A hat matrix less its mean eigenvalue, beside its falling eigenvalues. Both are given on the
// dimensions that the kernel spells out. On the others they are alike and constant, so one number,
// their norm, stands for those.
class Alignment : public Summary {
 public:
  Alignment(Array matrix, Array weights, double rest)
      : matrix_(std::move(matrix)), weights_(std::move(weights)), rest_(rest) {}

  // The inner product's shortfall, as a difference of squared distances: exact for equal kernels.
  double distance(const Summary& summary, Executor& /*executor*/) const override {
    const auto& other = static_cast<const Alignment&>(summary);
    const double found =
        tuned::routines().squared_distance(matrix_.data(), other.matrix_.data(), matrix_.size());
    const double least = (weights_ - other.weights_).square().sum();
    const double most_agreement = (weights_ * other.weights_).sum() + rest_ * other.rest_;
    return std::max(found - least, 0.0) / (2 * most_agreement);
  }

  Prepared reordered(const Indices& order) const override {
    return std::make_unique<Alignment>(in_order(matrix_, order), weights_, rest_);
  }

 private:
  Array matrix_, weights_;
  double rest_;
};

}  // namespace

// A kernel that was reduced to the span of its features is zero on the other dimensions.
Prepared alignment(const Input& input, Executor& executor) {
  if (input.size() < 2) return nullptr;
  const double dimensions = input.readout.stimuli - 1, norm = (input.kernel * input.scale).norm();
  PaddedMatrix centred = without_mean(input);
  PaddedMatrix scratch(centred.view());
  const Array values = sorted(eigenvalues(tridiagonalise(scratch, executor))).reverse();
  const double others = dimensions - static_cast<double>(values.size());
  const std::optional<RidgeReadout> ridge = fit_ridge(values, norm);
  const double spread = values[0] - (others > 0 ? 0 : values.minCoeff());
  if (!ridge || spread <= kRounding * norm) return nullptr;

  const Array weights = ridge->weights(values);
  const double mean = weights.sum() / dimensions;
  PaddedMatrix hat = hat_matrix(std::move(centred), values, *ridge, executor);
  hat.view().diagonal().array() -= mean;
  return std::make_unique<Alignment>(as_vector(on_stimuli(hat)), weights - mean,
                                     mean * std::sqrt(others));
}

}  // namespace repcompare::measures
