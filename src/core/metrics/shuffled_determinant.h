#pragma once

// The mean of det(I + (X + Y) / 2) over all rotations of Y, which for centred kernels is also its
// mean over all orders of the stimuli. It is a finite free convolution (Marcus, Spielman and
// Srivastava), and depends only on the elementary symmetric polynomials of the two spectra.

#include "linalg/matrix.h"

namespace repcompare::measures {

class ShuffledDeterminant {
 public:
  // X has these eigenvalues, none negative, and zeros in the rest of its `dimensions`.
  ShuffledDeterminant(const Array& eigenvalues, double dimensions);

  // `other` was made from as many eigenvalues and dimensions.
  double log_mean(const ShuffledDeterminant& other) const;

 private:
  Array terms_;
  Array log_falling_;  // Empty if the eigenvalues fill the dimensions.
};

}  // namespace repcompare::measures
