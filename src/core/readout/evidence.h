#pragma once

#include "readout/design.h"

namespace repcompare::readout {

// A subject's usable outputs, ready to be weighed under any signal.
class Witness {
 public:
  Witness(const Recording& recording, Executor& executor);

  const Design& design() const { return design_; }
  const MatrixXd& sums() const { return sums_; }

  // The evidence of a single model, from the factor of its Signal.
  Evidence weigh(MatrixXd factor, const Array& noise_prior, Executor& executor) const;

 private:
  Design design_;
  MatrixXd sums_;
};

}  // namespace repcompare::readout
