#pragma once

// Products of a representation's kernel with a few vectors. They read its values a tile at a time,
// and never form the kernel of features.

#include "linalg/operator.h"
#include "representation/representation.h"

namespace repcompare {

// What one pass over features tells. The traces are those of the kernel of the scaled features.
struct Survey {
  Array means;
  double scale;  // A power of two that keeps their squares in range.
  double trace, centred_trace;

  // The features times `scale` and `factor`.
  Features standard(const Features& features, bool centred, double factor = 1) const;
};

// Refuses a value that is not finite.
Survey survey_features(const Features& features, Executor& executor);

// The squared length of each stimulus's pattern.
Array squared_lengths(const Features& features, Executor& executor);

// K V
Eigen::MatrixXd kernel_times(const MatrixView& kernel, const Eigen::MatrixXd& vectors,
                             Executor& executor);

// The kernel on these `rows`, or on all for none, centred if need be and scaled to `trace`. Empty
// if it has no variance.
SymmetricOperator kernel_operator(const Representation& member, const Indices& rows, bool center,
                                  double trace, Executor& executor);

}  // namespace repcompare
