#include "spectrum/closed_forms.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/constants.h"
#include "linalg/order.h"
#include "linalg/products.h"
#include "linalg/triangular.h"
#include "spectrum/spectrum.h"

namespace repcompare {
namespace {

// The share of a distance that the bound on its rounding may reach. The bound adds up errors that
// mostly cancel, so a hundred times less is usual.
constexpr double kTolerance = 1e-10;

double bhattacharyya(const Prediction& first, const Prediction& second, PaddedMatrix& scratch,
                     Executor& executor) {
  return log_volume_of_mean(first.covariance, second.covariance, scratch, executor) -
         (first.log_volume + second.log_volume) / 2;
}

// Half the trace of (P1 - P2) (C2 - C1), from the upper triangles.
double kl_by_precisions(const Prediction& first, const Prediction& second) {
  const auto terms = (first.precision.view() - second.precision.view())
                         .cwiseProduct(second.covariance.view() - first.covariance.view());
  double total = 0;
  for (Index col = 0; col < terms.cols(); ++col)
    total += terms.col(col).head(col).sum() + terms(col, col) / 2;
  return total;
}

}  // namespace

Prediction::Prediction(const MatrixView& of_kernel, const Readout& by_readout, bool with_precision,
                       Executor& executor)
    : kernel(of_kernel), readout(by_readout), covariance(predictive_covariance(kernel, readout)) {
  PaddedMatrix factor(covariance.rows(), covariance.cols());
  log_volume = log_volume_of_mean(covariance, covariance, factor, executor);
  if (!with_precision || std::isnan(log_volume)) return;
  factor.view().triangularView<Eigen::StrictlyUpper>().setZero();
  const PaddedMatrix inverse = invert_lower(factor, executor);
  precision = std::move(factor);
  multiply(inverse.view().transpose(), inverse.view(), precision.view(), executor, Update::kAssign,
           tuned::kUpperA | tuned::kLowerB | tuned::kOnlyUpperC);
}

ClosedForms closed_forms(const Prediction& first, const Prediction& second, PaddedMatrix& scratch,
                         Executor& executor) {
  ClosedForms forms{kUndefined, kUndefined};
  if (std::isnan(first.log_volume + second.log_volume)) return forms;
  Array spectrum;
  const auto contrasts = [&]() -> const Array& {
    if (spectrum.size() > 0) return spectrum;
    const bool in_order = precedes(first.covariance.view(), second.covariance.view());
    return spectrum = contrasts_by_sum((in_order ? first : second).kernel,
                                       (in_order ? second : first).kernel, first.readout, executor);
  };
  // No variance is below the noise.
  const double traces = first.covariance.view().trace() + second.covariance.view().trace();
  const double least_accurate = kEpsilon * traces / 2 / first.readout.noise / kTolerance;
  if (scratch.rows() > 0) {
    const double quick = bhattacharyya(first, second, scratch, executor);
    forms.bhattacharyya = quick > least_accurate ? quick : std::abs(log_affinity(contrasts()));
  }
  if (first.precision.rows() > 0) {
    const double quick = kl_by_precisions(first, second);
    forms.symmetric_kl = quick > least_accurate ? quick : symmetric_kl(contrasts());
  }
  return forms;
}

}  // namespace repcompare
