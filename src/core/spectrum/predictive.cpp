#include "spectrum/predictive.h"

#include "linalg/log_product.h"
#include "linalg/triangular.h"

namespace repcompare {

Predictive::Predictive(const MatrixView& of_kernel, const Readout& by_readout, Executor& executor)
    : kernel(of_kernel), readout(by_readout), factor(predictive_covariance(kernel, readout)) {
  constexpr Index kLargestInverted = 600;
  if (!cholesky(factor, executor)) return;
  if (kernel.rows() <= kLargestInverted) inverse_factor = invert_lower(factor, executor);
  log_volume = log_product(factor.view().diagonal());
}

}  // namespace repcompare
