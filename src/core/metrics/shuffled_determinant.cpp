#include "metrics/shuffled_determinant.h"

#include <algorithm>
#include <cmath>

#include "linalg/constants.h"

namespace repcompare::measures {
namespace {

// The logarithms of the running products of `factors`, from the empty one.
Array log_running_products(const Array& factors) {
  Array result = Array::Zero(factors.size() + 1);
  for (Index k = 0; k < factors.size(); ++k) result[k + 1] = result[k] + std::log(factors[k]);
  return result;
}

// The ratios e[k + 1] / e[k] of the elementary symmetric polynomials of positive values. Unlike
// the polynomials they cannot overflow, and unlike their logarithms they are quick to update.
Array polynomial_ratios(const Array& values) {
  Array ratios = Array::Zero(values.size()), next = ratios;
  for (Index count = 0; count < values.size(); ++count) {
    const double value = values[count];
    next[0] = ratios[0] + value;
    next.segment(1, count) =
        ratios.head(count) * (ratios.segment(1, count) + value) / (ratios.head(count) + value);
    ratios.swap(next);
  }
  return ratios;
}

double log_sum_exp(const Array& terms) {
  const double largest = terms.maxCoeff();
  return largest + std::log((terms - largest).exp().sum());
}

}  // namespace

// With m dimensions and a = (1 + x) / 2, the mean is the sum of e[k](a) e[m - k](b) / choose(m, k).
// With few eigenvalues it is the sum of e[i](x / 2) e[j](y / 2) f[i + j] / (f[i] f[j]), where f[k]
// is the falling factorial m (m - 1) ... (m - k + 1) over m^k.
ShuffledDeterminant::ShuffledDeterminant(const Array& eigenvalues, double dimensions) {
  const Index size = eigenvalues.size();
  const auto counting = [](Index count) {
    return Array::LinSpaced(count, 0, static_cast<double>(count - 1));
  };
  if (dimensions <= static_cast<double>(size)) {
    const Array binomial_ratios = (dimensions - counting(size)) / (counting(size) + 1);
    terms_ =
        log_running_products(polynomial_ratios((1 + eigenvalues) / 2) / binomial_ratios.sqrt());
    return;
  }
  log_falling_ = log_running_products((1 - counting(2 * size) / dimensions).max(0));
  Array halves = eigenvalues / 2;
  const double* end =
      std::remove_if(halves.data(), halves.data() + size, [](double x) { return x < kEpsilon; });
  terms_ = log_running_products(polynomial_ratios(halves.head(end - halves.data())));
  terms_ -= log_falling_.head(terms_.size());
}

double ShuffledDeterminant::log_mean(const ShuffledDeterminant& other) const {
  if (log_falling_.size() == 0) return log_sum_exp(terms_ + other.terms_.reverse());
  Array rows(terms_.size());
  for (Index i = 0; i < rows.size(); ++i) {
    rows[i] = terms_[i] + log_sum_exp(other.terms_ + log_falling_.segment(i, other.terms_.size()));
  }
  return log_sum_exp(rows);
}

}  // namespace repcompare::measures
