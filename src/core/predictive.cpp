#include "predictive.h"

#include <algorithm>

#include "constants.h"
#include "log_product.h"
#include "triangular.h"

namespace repcompare {

Predictive::Predictive(const MatrixView& kernel, const Readout& readout)
    : kernel_(kernel), readout_(readout), factor_(covariance()) {
  defined_ = cholesky(factor_);
  if (!defined_) return;
  inverse_factor_ = invert_lower(factor_);
  log_volume_ = log_product(factor_.view().diagonal());
}

PaddedMatrix Predictive::covariance() const {
  PaddedMatrix result(kernel_.rows(), kernel_.cols());
  auto view = result.view();
  view = kernel_ * (1 / kernel_.diagonal().maxCoeff());
  const double rounding = kRounding * view.trace();
  if (readout_.center) {
    Eigen::VectorXd means = view.colwise().mean();
    means.array() -= means.mean() / 2;
    for (Index col = 0; col < view.cols(); ++col)
      view.col(col).array() -= means.array() + means[col];
  }
  const double trace = view.trace();
  view *= trace > rounding ? (1 - readout_.noise) * readout_.stimuli / trace : kUndefined;
  view.diagonal().array() += readout_.noise;
  return result;
}

bool Predictive::precedes(const Predictive& other) const {
  if (log_volume_ != other.log_volume_) return log_volume_ > other.log_volume_;
  const Index size = factor_.rows();
  return std::lexicographical_compare(factor_.at(0, 0), factor_.at(size, size - 1),
                                      other.factor_.at(0, 0), other.factor_.at(size, size - 1));
}

}  // namespace repcompare
