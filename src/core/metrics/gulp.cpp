// GULP compares the hat matrices C (C + lambda I)^-1 of ridge regression.

#include "metrics/forms.h"

namespace repcompare::measures {

// The parameter is lambda. A hat matrix is I - (I + C / lambda)^-1, and the I cancels in a pair.
Prepared gulp(const Input& input, Executor& executor) {
  PaddedMatrix matrix = without_mean(input);
  const double trace = matrix.view().trace();
  if (!(trace > rounding(input))) return nullptr;
  matrix.view() *= 1 / (trace * input.parameter);
  matrix.view().diagonal().array() += 1;
  return invert_definite(matrix, executor) ? as_point(as_vector(matrix)) : nullptr;
}

}  // namespace repcompare::measures
