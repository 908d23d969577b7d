#pragma once

#include "linalg/matrix.h"
#include "runtime/executor.h"
#include "spectrum/covariance.h"

namespace repcompare {

constexpr Index kLargestInverted = 600;

// The readout's zero-mean Gaussian prediction, factored once for all the pairs it is in.
class Predictive {
 public:
  Predictive(const MatrixView& kernel, const Readout& readout, Executor& executor);

  // False for a kernel without variance, or a singular covariance.
  bool defined() const { return defined_; }
  const MatrixView& kernel() const { return kernel_; }
  const Readout& readout() const { return readout_; }
  const PaddedMatrix& factor() const { return factor_; }
  // Only up to kLargestInverted stimuli. Beyond, solving with the factor is as quick.
  const PaddedMatrix& inverse_factor() const { return inverse_factor_; }

  // An order that depends on the covariances alone, the larger determinant first.
  bool precedes(const Predictive& other) const;

 private:
  MatrixView kernel_;
  Readout readout_;
  PaddedMatrix factor_, inverse_factor_;
  double log_volume_ = 0;
  bool defined_ = false;
};

}  // namespace repcompare
