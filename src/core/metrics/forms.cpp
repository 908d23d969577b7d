#include "metrics/forms.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "linalg/products.h"
#include "linalg/triangular.h"
#include "linalg/tuned.h"

namespace repcompare::measures {
namespace {

class Point : public Summary {
 public:
  explicit Point(Array vector) : vector_(std::move(vector)) {}

  double distance(const Summary& other, Executor& /*executor*/) const override {
    const double* target = static_cast<const Point&>(other).vector_.data();
    return std::sqrt(tuned::routines().squared_distance(vector_.data(), target, vector_.size()));
  }

 private:
  Array vector_;
};

}  // namespace

// Reflecting the constant vector onto the last axis takes a margin off each other row and column.
PaddedMatrix without_mean(const Input& input) {
  const Index last = input.size() - 1;
  const double root = std::sqrt(static_cast<double>(input.size()));
  // Summing from a first entry keeps rounding from making a constant kernel seem to vary.
  const auto shifted = input.kernel.array() * input.scale - input.kernel(0, 0) * input.scale;
  Array margins = (shifted.colwise().sum().transpose() / root + shifted.col(last)) / (root + 1);
  margins -= (margins.sum() / root + margins[last]) / (2 * (root + 1));
  PaddedMatrix result(last, last);
  for (Index col = 0; col < last; ++col) {
    result.view().col(col) = shifted.col(col).head(last) - (margins.head(last) + margins[col]);
  }
  return result;
}

// The same reflection, of the matrix with a last row and column of zeros.
PaddedMatrix on_stimuli(const PaddedMatrix& symmetric) {
  const Index last = symmetric.rows();
  const double root = std::sqrt(static_cast<double>(last + 1));
  Array margins = Array::Zero(last + 1);
  for (Index col = 0; col < last; ++col) {
    const auto below = symmetric.view().col(col).tail(last - col - 1).array();
    margins[col] += symmetric.view()(col, col) + below.sum();
    margins.segment(col + 1, below.size()) += below;
  }
  margins /= root * (root + 1);
  Array mirror = Array::Ones(last + 1);
  mirror[last] += root;
  margins -= margins.sum() / (2 * root * (root + 1)) * mirror;
  PaddedMatrix result(last + 1, last + 1);
  result.view().topLeftCorner(last, last) = symmetric.view();
  for (Index col = 0; col <= last; ++col) {
    result.view().col(col).array() -= mirror[col] * margins + margins[col] * mirror;
  }
  return result;
}

Array squared_distances(const Input& input) {
  const Array norms = input.kernel.diagonal() * input.scale;
  Array triangle(triangle_size(input.size()));
  for_triangle_columns(triangle, input.size(), [&](Index col, auto entries) {
    const Index below = entries.size();
    entries = norms.tail(below) + norms[col] -
              2 * (input.kernel.col(col).tail(below).array() * input.scale);
  });
  return triangle;
}

bool invert_definite(PaddedMatrix& symmetric, Executor& executor) {
  if (!cholesky(symmetric, executor)) return false;
  const PaddedMatrix root = invert_lower(symmetric, executor);
  multiply(root.view().transpose(), root.view(), symmetric.view(), executor, Update::kAssign,
           tuned::kUpperA | tuned::kLowerB | tuned::kOnlyLowerC);
  return true;
}

Array as_vector(const PaddedMatrix& symmetric) {
  const Index size = symmetric.rows();
  Array vector(triangle_size(size) + size);
  for_triangle_columns(vector, size, [&](Index col, auto entries) {
    entries = std::sqrt(2.0) * symmetric.view().col(col).tail(entries.size());
  });
  vector.tail(size) = symmetric.view().diagonal();
  return vector;
}

Array in_order(const Array& vector, const Indices& order) {
  const Index size = count_of(order);
  const Index diagonal = triangle_size(size);
  Array result(vector.size());
  for_triangle_columns(result, size, [&](Index col, auto entries) {
    for (Index row = col + 1; row < size; ++row) {
      const auto [left, low] = std::minmax(order[col], order[row]);
      entries[row - col - 1] = vector[diagonal - triangle_size(size - left) + low - left - 1];
    }
  });
  for (Index row = 0; row < size; ++row) result[diagonal + row] = vector[diagonal + order[row]];
  return result;
}

Prepared as_point(Array vector) { return std::make_unique<Point>(std::move(vector)); }

Prepared as_direction(Array vector, double least_norm) {
  const double norm = vector.matrix().norm();
  if (!(norm > least_norm)) return nullptr;
  vector *= 1 / norm;
  return as_point(std::move(vector));
}

}  // namespace repcompare::measures
