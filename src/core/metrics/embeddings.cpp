// CKA, RSA and their kin are cosines between vectors made from the two kernels.

#include <algorithm>
#include <cmath>
#include <utility>

#include "metrics/forms.h"

namespace repcompare::measures {
namespace {

// The sums over the rows of the symmetric matrix, without its diagonal.
Array row_sums(Array& triangle, Index size) {
  Array sums = Array::Zero(size);
  for_each_column(triangle, size, [&](Index col, auto entries) {
    sums[col] += entries.sum();
    sums.tail(entries.size()) += entries;
  });
  return sums;
}

void subtract_margins(Array& triangle, const Array& margins) {
  for_each_column(triangle, margins.size(), [&](Index col, auto entries) {
    entries -= margins.tail(entries.size()) + margins[col];
  });
}

// The matrix with this triangle and a zero diagonal, less its row and column means, as a vector.
// The diagonal comes last, and weighs half because the other entries stand for two.
Array double_centred(Array triangle, Index size) {
  Array margins = row_sums(triangle, size) / static_cast<double>(size);
  margins -= margins.mean() / 2;
  subtract_margins(triangle, margins);
  triangle.conservativeResize(triangle.size() + size);
  triangle.tail(size) = -std::sqrt(2.0) * margins;
  return triangle;
}

// Subtracting a first entry keeps rounding from making a constant RDM seem to vary.
Array shifted_rdm(const Input& input) {
  Array rdm = squared_distances(input);
  rdm -= double{rdm[0]};
  return rdm;
}

// Equal patterns are at zero, because the root of a rounding error would be eight digits larger.
Array clean_rdm(const Input& input) {
  Array rdm = squared_distances(input);
  for (Index i = 0; i < rdm.size(); ++i) rdm[i] = rdm[i] < kRounding ? 0 : rdm[i];
  return rdm;
}

// Of all entries of the matrix with this triangle: the diagonal's zeros, then each of these twice.
double median(Array triangle, Index size) {
  const Index low = (size * size - 1) / 2 - size, high = size * size / 2 - size;
  double* upper = triangle.data() + high / 2;
  std::nth_element(triangle.data(), upper, triangle.data() + triangle.size());
  if (low < 0) return *upper / 2;
  return low / 2 == high / 2 ? *upper : (*std::max_element(triangle.data(), upper) + *upper) / 2;
}

}  // namespace

// Double centring turns an RDM into -2 times the centred kernel.
Prepared kernel_chord(const Input& input, Executor& /*executor*/) {
  return as_direction(double_centred(squared_distances(input), input.size()), rounding(input));
}

// Takes off the row and column effects that fit the entries off the diagonal best.
Prepared u_centred_chord(const Input& input, Executor& /*executor*/) {
  if (input.size() < 4) return nullptr;
  const auto size = static_cast<double>(input.size());
  Array rdm = shifted_rdm(input);
  const Array sums = row_sums(rdm, input.size());
  subtract_margins(rdm, (sums - sums.sum() / (2 * (size - 1))) / (size - 2));
  return as_direction(std::move(rdm), rounding(input));
}

Prepared rdm_chord(const Input& input, Executor& /*executor*/) {
  return as_direction(squared_distances(input), rounding(input));
}

Prepared centred_rdm_chord(const Input& input, Executor& /*executor*/) {
  if (input.size() < 3) return nullptr;
  Array rdm = shifted_rdm(input);
  rdm -= rdm.mean();
  return as_direction(std::move(rdm), rounding(input));
}

Prepared distance_chord(const Input& input, Executor& /*executor*/) {
  Array distances = clean_rdm(input);
  distances = distances.sqrt();
  return as_direction(double_centred(std::move(distances), input.size()), 0);
}

// The parameter is the Gaussian's width, in units of the median distance.
Prepared rbf_chord(const Input& input, Executor& /*executor*/) {
  if (input.size() < 2) return nullptr;
  Array rdm = clean_rdm(input);
  const double spread = 2 * input.parameter * input.parameter * median(rdm, input.size());
  if (!(spread > 0)) return nullptr;
  for_each_column(rdm, input.size(), [&](Index /*col*/, auto entries) {
    entries = entries.unaryExpr([=](double square) { return std::expm1(-square / spread); });
  });
  return as_direction(double_centred(std::move(rdm), input.size()), 0);
}

}  // namespace repcompare::measures
