#pragma once

#include "matrix.h"

namespace repcompare {

// What validation needs to know of a square matrix. Sizes are in units of its largest entry.
struct KernelFacts {
  double largest_entry = 0;  // Undefined if an entry is not finite; then nothing else is set.
  double norm = 0;           // Frobenius.
  double asymmetry = 0;      // The norm of the antisymmetric part.
  double trace = 0;
  double centred_trace = 0;
  double offset = 0;  // The length of the image of the constant unit vector.
  double lowest_eigenvalue = 0;
};

// Unless `always_lowest`, the lowest eigenvalue is left at zero where a Cholesky factorisation
// shows that it is not negative beyond double-precision rounding.
KernelFacts inspect_kernel(const MatrixView& kernel, bool always_lowest);

}  // namespace repcompare
