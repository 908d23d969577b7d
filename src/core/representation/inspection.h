#pragma once

#include "representation/moments.h"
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
  kKnown,  // It is zero, as for the kernel of features, which is valid by construction.
  kProbe,  // It is the least that products and parts of the matrix show, or zero if that is less.
  kCheck,  // It is zero if a Cholesky factor shows that it is not negative beyond rounding.
  kLowest  // It is computed.
};

KernelFacts inspect_kernel(const MatrixView& kernel, Definiteness definiteness, Executor& executor);

// The facts of a member's kernel without forming it, from its moments or else from passes over
// its features. Those give only an upper bound on `norm`, and a rough `centred_norm`.
KernelFacts inspect_moments(const Moments& moments, Index member, bool drops_mean);
KernelFacts inspect_features(const Features& features, bool drops_mean, Executor& executor);

}  // namespace repcompare
