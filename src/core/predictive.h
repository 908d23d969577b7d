#pragma once

#include "matrix.h"

namespace repcompare {

// How a kernel K becomes the covariance (1 - noise) * stimuli * K / trace(K) + noise * I.
struct Readout {
  double noise;
  double stimuli;  // More than the kernel's size if that was reduced to the span of its features.
  bool center;
};

// The readout's zero-mean Gaussian prediction, factored once for all the pairs it is in.
class Predictive {
 public:
  Predictive(const MatrixView& kernel, const Readout& readout);

  // False for a kernel without variance, or a singular covariance.
  bool defined() const { return defined_; }
  PaddedMatrix covariance() const;
  const PaddedMatrix& factor() const { return factor_; }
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
