#include "spectrum/grid_integrals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

#include "linalg/constants.h"
#include "linalg/log_product.h"

namespace repcompare {
namespace {

using Complex = std::complex<double>;

// |H| <= 1 within 1/2 of the real axis, so the rule's error is about exp(-pi / step) = 2e-14.
constexpr double kSpacing = 0.1;
constexpr double kTailTolerance = 1e-10;
constexpr Index kDivergenceNodes = 96;
constexpr Index kMostTvdNodes = 2048;

// Without the library's recovery from infinities, which would dominate the time.
Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

Complex power(Complex base, std::int64_t exponent) {
  Complex result = base;
  for (--exponent; exponent > 0; exponent /= 2, base = times(base, base)) {
    if (exponent % 2 == 1) result = times(result, base);
  }
  return result;
}

// A determinant that overflowed stands for an H of zero.
Complex inverse_root(double real, double imaginary, bool odd_winding) {
  const double modulus = std::sqrt(real * real + imaginary * imaginary);
  if (!(modulus < 1e100)) return 0;
  const double larger = modulus + std::abs(real);
  const double scale = (odd_winding ? -1 : 1) / (modulus * std::sqrt(2 * larger));
  if (real >= 0) return {larger * scale, -imaginary * scale};
  return {std::abs(imaginary) * scale, -std::copysign(larger, imaginary) * scale};
}

double trapezoid_weight(std::size_t node, double step) {
  const double t = static_cast<double>(node) * step;
  return (node == 0 ? step / 2 : step) / (0.25 + t * t);
}

std::array<double, kDivergenceNodes> divergence_weights() {
  std::array<double, kDivergenceNodes> weights{};
  for (std::size_t node = 0; node < weights.size(); ++node) {
    const double t = static_cast<double>(node) * kSpacing;
    weights[node] = trapezoid_weight(node, kSpacing) / (2 * kLn2 * std::cosh(kPi * t));
  }
  return weights;
}

}  // namespace

// With s = 1/2 + it and M the whitened matrix, H = det(M)^(s/2) / det((1 - s) I + s M)^(1/2).
// Dividing each step of the recurrence by its value at t = 0 keeps the terms in range.
GridIntegrals::GridIntegrals(const WhitenedPair& pair, std::int64_t readouts)
    : steps_(pair.matrix.diagonal.size()), readouts_(readouts) {
  grid_.reserve(2 * kDivergenceNodes);
  const Array& diagonal = pair.matrix.diagonal;
  Array pivots(diagonal.size());
  double inverse_pivot = 0;
  for (Index k = 0; k < diagonal.size(); ++k) {
    const double coupling = k == 0 ? 0 : pair.matrix.squared_off_diagonal[k - 1] * inverse_pivot;
    const double middle = (1 + diagonal[k]) / 2;
    pivots[k] = middle - coupling / 4;
    inverse_pivot = 1 / pivots[k];
    steps_[k] = {middle * inverse_pivot, (diagonal[k] - 1) * inverse_pivot,
                 coupling * inverse_pivot};
  }
  const double count = static_cast<double>(readouts);
  log_affinity_ = count * (pair.half_log_determinant - log_product(pivots)) / 2;
  phase_rate_ = count * pair.half_log_determinant;
}

// Returns whether the rest of the integral is negligible within that many nodes. It is once
// |H(t)| / t is, because |H| only falls.
bool GridIntegrals::extend_grid(double step, Index nodes) {
  if (step != step_) {
    step_ = step;
    grid_.clear();
    complete_ = false;
  }
  const Complex turn = std::polar(1.0, phase_rate_ * step);
  const double height = std::exp(log_affinity_);
  const double tolerance = kTailTolerance * kPi * std::max(height, 1e-5);
  auto size = count_of(grid_);
  Complex factor = std::polar(height, phase_rate_ * step * static_cast<double>(size)), affinity;
  tuned::Determinants batch;
  for (; !complete_ && size < nodes; size += tuned::kNodesPerBatch) {
    const double first = static_cast<double>(size) * step;
    tuned::routines().determinants(steps_.data(), count_of(steps_), first, step, &batch);
    for (Index i = 0; i < tuned::kNodesPerBatch; ++i, factor = times(factor, turn)) {
      const Complex root = inverse_root(batch.real[i], batch.imaginary[i], batch.odd_winding[i]);
      affinity = times(factor, power(root, readouts_));
      grid_.push_back(affinity.real());
    }
    const double limit = tolerance * (first + step * (tuned::kNodesPerBatch - 1));
    complete_ =
        affinity.real() * affinity.real() + affinity.imag() * affinity.imag() < limit * limit;
  }
  return complete_;
}

std::optional<double> GridIntegrals::tvd() {
  // Small contrasts widen the strip in which H is tame; this bounds their root sum of squares.
  const double spread = std::sqrt(-4 * log_affinity_);
  const double step = spread < 0.7 ? kSpacing / spread : kSpacing;
  if (!extend_grid(step, kMostTvdNodes)) return std::nullopt;
  double overlap = 0;
  for (std::size_t node = 0; node < grid_.size(); ++node) {
    overlap += trapezoid_weight(node, step) * grid_[node];
  }
  // The first term is what the rule gives for H = 0.
  return std::min(1.0, 1 / std::tanh(kPi / (2 * step)) - overlap / kPi);
}

double GridIntegrals::divergence() {
  static const auto weights = divergence_weights();
  extend_grid(kSpacing, kDivergenceNodes);
  double total = 0;
  for (std::size_t node = 0; node < weights.size(); ++node) {
    total += weights[node] * (node < grid_.size() ? 1 - grid_[node] : 1);
  }
  return std::min(1.0, total);
}

}  // namespace repcompare
