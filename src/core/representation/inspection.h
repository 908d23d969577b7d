#pragma once

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// What validation needs to know of a square matrix. Sizes are in units of its largest entry.
struct KernelFacts {
  double largest_entry = 0;  // Undefined if an entry is not finite; then nothing else is set.
  double norm = 0;           // Frobenius.
  double centred_norm = 0;   // The same with the means of rows and columns taken out.
  double asymmetry = 0;      // The norm of the antisymmetric part.
  double trace = 0;
  double centred_trace = 0;
  double offset = 0;  // The length of the image of the constant unit vector.
  double lowest_eigenvalue = 0;
};

// What becomes of the lowest eigenvalue.
enum class Definiteness {
  kSkip,   // It is undefined.
  kCheck,  // It is zero if a Cholesky factor shows that it is not negative beyond rounding.
  kLowest  // It is computed.
};

KernelFacts inspect_kernel(const MatrixView& kernel, Definiteness definiteness, Executor& executor);

}  // namespace repcompare
