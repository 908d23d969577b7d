#include "grid_integrals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

#include "constants.h"
#include "log_product.h"

namespace repcompare {
namespace {

using Complex = std::complex<double>;

// |H| <= 1 within 1/2 of the real axis, so the rule's error is about exp(-pi / step) = 1e-11.
constexpr double kStep = 0.125;
constexpr double kTailTolerance = 2e-11;
constexpr Index kDivergenceNodes = 64;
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

double trapezoid_weight(Index node, double step) {
  const double t = static_cast<double>(node) * step;
  return (node == 0 ? step / 2 : step) / (0.25 + t * t);
}

std::array<double, kDivergenceNodes> divergence_weights() {
  std::array<double, kDivergenceNodes> weights{};
  for (Index node = 0; node < kDivergenceNodes; ++node) {
    const double t = static_cast<double>(node) * kStep;
    weights[node] = trapezoid_weight(node, kStep) / (2 * kLn2 * std::cosh(kPi * t));
  }
  return weights;
}

}  // namespace

// With s = 1/2 + it and M the whitened matrix, H = det(M)^(s/2) / det((1 - s) I + s M)^(1/2).
// Dividing each step of the recurrence by its value at t = 0 keeps the terms in range.
GridIntegrals::GridIntegrals(const WhitenedPair& pair, std::int64_t readouts)
    : steps_(pair.matrix.diagonal.size()), readouts_(readouts) {
  const Array& diagonal = pair.matrix.diagonal;
  Array pivots(diagonal.size());
  double inverse_pivot = 0;
  for (Index k = 0; k < diagonal.size(); ++k) {
    const double coupling = k == 0 ? 0 : pair.matrix.squared_off_diagonal[k - 1] * inverse_pivot;
    const double middle = (1 + diagonal[k]) / 2;
    pivots[k] = middle - coupling / 4;
    inverse_pivot = 1 / pivots[k];
    steps_[k] = {middle * inverse_pivot, (diagonal[k] - 1) * inverse_pivot, coupling * inverse_pivot};
  }
  const double count = static_cast<double>(readouts);
  log_affinity_ = count * (pair.half_log_determinant - log_product(pivots)) / 2;
  phase_rate_ = count * pair.half_log_determinant;
}

// Calls visit(node, Re H) until the rest of the integral is negligible, which it is once
// |H(t)| / t is, because |H| only falls. Returns false if the nodes ran out first.
template <class Visit>
bool GridIntegrals::visit_nodes(double step, Index nodes, Visit visit) const {
  const Complex turn = std::polar(1.0, phase_rate_ * step);
  Complex factor = std::exp(log_affinity_), affinity;
  tuned::Determinants batch;
  for (Index first = 0; first < nodes; first += tuned::kNodesPerBatch) {
    tuned::routines().determinants(steps_.data(), static_cast<Index>(steps_.size()),
                                   static_cast<double>(first) * step, step, &batch);
    for (Index i = 0; i < tuned::kNodesPerBatch; ++i, factor = times(factor, turn)) {
      const Complex root = inverse_root(batch.real[i], batch.imaginary[i], batch.odd_winding[i]);
      affinity = times(factor, power(root, readouts_));
      visit(first + i, affinity.real());
    }
    const double limit = kTailTolerance * kPi * static_cast<double>(first + 1) * step;
    if (std::norm(affinity) < limit * limit) return true;
  }
  return false;
}

std::optional<double> GridIntegrals::tvd() const {
  // Small contrasts widen the strip in which H is tame; this bounds their root sum of squares.
  const double step = kStep / std::min(1.0, std::sqrt(-4 * log_affinity_));
  double overlap = 0;
  const bool converged = visit_nodes(step, kMostTvdNodes, [&](Index node, double affinity) {
    overlap += trapezoid_weight(node, step) * affinity;
  });
  if (!converged) return std::nullopt;
  // The first term is what the rule gives for H = 0.
  return std::min(1.0, 1 / std::tanh(kPi / (2 * step)) - overlap / kPi);
}

double GridIntegrals::divergence() const {
  static const auto weights = divergence_weights();
  double total = 0;
  Index visited = 0;
  visit_nodes(kStep, kDivergenceNodes, [&](Index node, double affinity) {
    total += weights[node] * (1 - affinity);
    visited = node + 1;
  });
  for (Index node = visited; node < kDivergenceNodes; ++node) total += weights[node];
  return std::min(1.0, total);
}

}  // namespace repcompare
