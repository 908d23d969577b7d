// GULP compares the hat matrices C (C + lambda I)^-1 of ridge regression.

#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/triangular.h"
#include "metrics/forms.h"

namespace repcompare::measures {

// The parameter is lambda. A hat matrix is I - (I + C / lambda)^-1, and the I cancels in a pair.
Prepared gulp(const Input& input, Executor& executor) {
  PaddedMatrix factor = without_mean(input);
  const double trace = factor.view().trace();
  if (!(trace > rounding(input))) return nullptr;
  factor.view() *= 1 / (trace * input.parameter);
  factor.view().diagonal().array() += 1;
  if (!cholesky(factor, executor)) return nullptr;
  const Index size = factor.rows();
  const PaddedMatrix root = invert_lower(factor, executor);
  auto inverse = factor.view();
  multiply(root.view().transpose(), root.view(), inverse, executor, Update::kAssign,
           tuned::kUpperA | tuned::kLowerB | tuned::kOnlyLowerC);

  Array vector(triangle_size(size) + size);
  for_each_column(vector, size, [&](Index col, auto entries) {
    entries = std::sqrt(2.0) * inverse.col(col).tail(entries.size());
  });
  vector.tail(size) = inverse.diagonal();
  return as_point(std::move(vector));
}

}  // namespace repcompare::measures
