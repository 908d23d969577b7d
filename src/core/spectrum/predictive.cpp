#include "spectrum/predictive.h"

#include <algorithm>

#include "linalg/log_product.h"
#include "linalg/triangular.h"

namespace repcompare {

Predictive::Predictive(const MatrixView& kernel, const Readout& readout, Executor& executor)
    : kernel_(kernel), readout_(readout), factor_(predictive_covariance(kernel, readout)) {
  defined_ = cholesky(factor_, executor);
  if (!defined_) return;
  if (kernel.rows() <= kLargestInverted) inverse_factor_ = invert_lower(factor_, executor);
  log_volume_ = log_product(factor_.view().diagonal());
}

bool Predictive::precedes(const Predictive& other) const {
  if (log_volume_ != other.log_volume_) return log_volume_ > other.log_volume_;
  const Index size = factor_.rows();
  return std::lexicographical_compare(factor_.at(0, 0), factor_.at(size, size - 1),
                                      other.factor_.at(0, 0), other.factor_.at(size, size - 1));
}

}  // namespace repcompare
