#pragma once

// Forms of a kernel that several measures start from, all in the units of Input::scale.

#include "linalg/constants.h"
#include "metrics/measure.h"

namespace repcompare::measures {

// The centred kernel in an orthonormal basis of the n - 1 dimensions orthogonal to the mean. The
// basis depends on n alone.
PaddedMatrix without_mean(const Input& input);

// A symmetric matrix in that basis, in the stimuli's own again. Both are lower triangles.
PaddedMatrix on_stimuli(const PaddedMatrix& symmetric);

// What rounding may leave of a norm, trace or eigenvalue that should be zero.
inline double rounding(const Input& input) { return kRounding * static_cast<double>(input.size()); }

// A triangle holds the entries below a symmetric matrix's diagonal, column by column.
constexpr Index triangle_size(Index size) { return size * (size - 1) / 2; }

// Calls visit(col, entries) with each column's part of a triangle.
template <class Visit>
void for_triangle_columns(Array& triangle, Index size, const Visit& visit) {
  for (Index col = 0, start = 0; col + 1 < size; start += size - ++col) {
    if (size - col > 1000) throw_if_cancelled();
    visit(col, triangle.segment(start, size - col - 1));
  }
}

// The triangle of squared Euclidean distances.
Array squared_distances(const Input& input);

// Replaces the lower triangle of a symmetric matrix by that of its inverse. Returns false if it is
// not positive definite.
bool invert_definite(PaddedMatrix& symmetric, Executor& executor);

// The lower triangle of a symmetric matrix, as a vector that keeps its inner products.
Array as_vector(const PaddedMatrix& symmetric);

// Such a vector, with the matrix's rows and columns taken in `order`.
Array in_order(const Array& vector, const Indices& order);

// A summary whose distance is the Euclidean one.
Prepared as_point(Array vector);

// The same for the vector's direction; undefined unless its length exceeds `least_norm`. The chord
// between two directions gives both their cosine and their angle, and keeps its digits near zero.
Prepared as_direction(Array vector, double least_norm);

}  // namespace repcompare::measures
