#pragma once

// Both distances are integrals over t > 0 of (1 - Re H(t)) / (1/4 + t^2) times a weight, where
// H(t) is the integral of p1^(1/2 + it) p2^(1/2 - it). This is the fast way to them: H comes from
// a determinant of the tridiagonal matrix, without eigenvalues, and the trapezoid rule converges
// geometrically. contour_integrals.h serves the pairs that this cannot.

#include <cstdint>
#include <optional>
#include <vector>

#include "linalg/tuned.h"
#include "spectrum/spectrum.h"

namespace repcompare {

class GridIntegrals {
 public:
  GridIntegrals(const WhitenedPair& pair, std::int64_t readouts);

  // Empty if H decays too slowly, as it does when only a few contrasts are far from zero.
  std::optional<double> tvd();
  double divergence();

 private:
  bool extend_grid(double step, Index nodes);

  double step_ = 0;
  std::vector<double> grid_;  // Re H at multiples of the step, shared if the steps agree.
  bool complete_ = false;
  std::vector<tuned::RecurrenceStep> steps_;
  std::int64_t readouts_;
  double log_affinity_, phase_rate_;
};

}  // namespace repcompare
