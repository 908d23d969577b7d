#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "linalg/products.h"
#include "runtime/executor.h"

namespace repcompare {

// One feature, read where it lies, as value * scale - shift. Exactly one pointer is set.
struct Feature {
  const double* doubles;
  const int* integers;  // The smallest int stands for a missing value.
  double scale, shift;
};

using Representation = std::vector<Feature>;

Index joint_width(const std::vector<Representation>& representations);

// Adds the Gram matrix of the columns [1, X1, s1, X2, s2, ...], where s holds the squared norms of
// the rows of X. One pass, in memory that does not grow with `rows`; a unit of work is a row.
void add_joint_gram(const std::vector<Representation>& representations, Index rows,
                    const Target& gram, Executor& executor);

// Adds X X'. With `centre`, the features' means are taken out of X and become one more row.
void add_kernel(const Representation& features, bool centre, const Target& kernel,
                Executor& executor);

}  // namespace repcompare
