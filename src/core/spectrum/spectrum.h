#pragma once

// Two zero-mean Gaussians differ only by the generalised eigenvalues lambda of their covariances.
// The distances are written in terms of the contrasts r = (lambda - 1) / (lambda + 1).

#include <optional>

#include "linalg/eigensystem.h"
#include "linalg/matrix.h"
#include "linalg/tridiagonal.h"
#include "spectrum/predictive.h"

namespace repcompare {

// The second covariance, whitened by the first and reduced: its eigenvalues are the lambdas.
struct WhitenedPair {
  Tridiagonal matrix;
  double half_log_determinant;
};

// Keeps its scratch space from one pair to the next.
class Whitener {
 public:
  // Empty for pairs so near or so far apart that the cached factors would cost digits.
  std::optional<WhitenedPair> whiten(const Predictive& first, const Predictive& second,
                                     Executor& executor);

 private:
  PaddedMatrix ratio_, whitened_;
};

// The contrasts of two kernels' predictions, from the lowest to the highest. They are the
// eigenvalues of the covariances' difference, whitened by their sum, and keep their digits however
// small.
Array contrasts_by_sum(const MatrixView& first, const MatrixView& second, const Readout& readout,
                       Executor& executor);

// The contrasts by falling magnitude; `whitened` is reused where it is accurate enough.
Array contrasts(const Predictive& first, const Predictive& second,
                const std::optional<WhitenedPair>& whitened, Executor& executor);

// The contrasts r of two covariances by falling magnitude, and the vectors v with (second - first)
// v = r (first + second) v and v' (first + second) v = 1.
Eigensystem contrast_eigensystem(const MatrixView& first, const MatrixView& second,
                                 Executor& executor);

// The logarithm of the Bhattacharyya coefficient, for one readout.
inline double log_affinity(const Array& contrasts) {
  return (-contrasts.square()).log1p().sum() / 4;
}

// Half the sum of the logarithms of the lambdas.
inline double half_log_determinant(const Array& contrasts) {
  return contrasts.unaryExpr([](double r) { return std::atanh(r); }).sum();
}

// KL(first, second) + KL(second, first), for one readout.
inline double symmetric_kl(const Array& contrasts) {
  return 2 * (contrasts.square() / ((1 - contrasts) * (1 + contrasts))).sum();
}

}  // namespace repcompare
