#pragma once

#include "readout/design.h"

namespace repcompare::readout {

// A subject's usable outputs, ready to be weighed under any signal.
class Witness {
 public:
  Witness(const Recording& recording, double autocorrelation, Executor& executor);

  const Design& design() const { return design_; }
  const MatrixXd& sums() const { return summary_.sums; }
  const Array& lengths() const { return summary_.lengths; }

  // The evidence of a single model, from the factor of its Signal.
  Evidence weigh(MatrixXd factor, const Array& noise_prior, Executor& executor) const;

 private:
  Design design_;
  Summary summary_;
  double autocorrelation_;
};

}  // namespace repcompare::readout
