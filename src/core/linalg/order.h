#pragma once

#include <algorithm>

#include "linalg/matrix.h"
#include "runtime/ranges.h"

namespace repcompare {

inline Array sorted(Array values) {
  std::sort(values.data(), values.data() + values.size());
  return values;
}

inline Indices distinct(Indices indices) {
  std::sort(indices.begin(), indices.end());
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  return indices;
}

// Up to `most` of the indices, evenly spread.
inline Indices thinned(const Indices& indices, Index most) {
  const Index count = std::min(most, count_of(indices));
  return mapped(index_range(0, count),
                [&](Index k) { return indices[k * indices.size() / count]; });
}

// The positions of the values from the lowest to the highest. Ties keep their order.
inline Indices rising_order(const Array& values) {
  Indices order = index_range(0, values.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](Index i, Index j) { return values[i] < values[j]; });
  return order;
}

// An order among matrices of one shape that depends on their entries alone. Taking each pair in
// this order makes results symmetric to the last bit.
template <class Values>
bool precedes(const Values& first, const Values& second) {
  const Index count = first.outerStride() * (first.cols() - 1) + first.rows();
  return std::lexicographical_compare(first.data(), first.data() + count, second.data(),
                                      second.data() + count);
}

}  // namespace repcompare
