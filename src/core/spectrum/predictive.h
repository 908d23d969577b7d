#pragma once

#include "linalg/constants.h"
#include "linalg/matrix.h"
#include "runtime/executor.h"
#include "spectrum/covariance.h"

namespace repcompare {

// The readout's zero-mean Gaussian prediction, factored once for all the pairs it is in.
struct Predictive {
  Predictive(const MatrixView& of_kernel, const Readout& by_readout, Executor& executor);

  MatrixView kernel;
  Readout readout;
  PaddedMatrix factor;
  PaddedMatrix inverse_factor;     // Empty for many stimuli, where solving is as quick.
  double log_volume = kUndefined;  // For a kernel without variance, or a singular covariance.
};

}  // namespace repcompare
