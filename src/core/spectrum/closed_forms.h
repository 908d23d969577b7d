#pragma once

// The distances that are functions of determinants and inverses, and so need no spectrum. Those
// give them as differences of large terms, so the spectrum steps in where that would cost digits.

#include "linalg/matrix.h"
#include "runtime/executor.h"
#include "spectrum/covariance.h"

namespace repcompare {

// What they need of one kernel's prediction.
struct Prediction {
  Prediction(const MatrixView& of_kernel, const Readout& by_readout, bool with_precision,
             Executor& executor);

  MatrixView kernel;
  Readout readout;
  PaddedMatrix covariance, precision;
  double log_volume;  // Undefined for a kernel without variance, or a singular covariance.
};

// For one readout.
struct ClosedForms {
  double bhattacharyya, symmetric_kl;
};

// The first needs `scratch`, as large as a covariance, and the second the precisions. Without
// them, they are undefined.
ClosedForms closed_forms(const Prediction& first, const Prediction& second, PaddedMatrix& scratch,
                         Executor& executor);

}  // namespace repcompare
