#pragma once

#include <cmath>

#include "linalg/matrix.h"

namespace repcompare {

// The sum of the logarithms of positive values, for the price of a multiplication each.
template <class Values>
double log_product(const Values& values) {
  double total = 0, product = 1;
  for (Index i = 0; i < values.size(); ++i) {
    product *= values(i);
    if (product > 1e-100 && product < 1e100) continue;
    total += std::log(product);
    product = 1;
  }
  return total + std::log(product);
}

}  // namespace repcompare
