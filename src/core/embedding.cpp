#include "embedding.h"

#include <cmath>

#include "constants.h"
#include "tuned.h"

namespace repcompare {
namespace {

// Both kinds of vector hold weight * (K[i, j] - margins[i] - margins[j]) below the diagonal.
void fill_triangle(const MatrixView& kernel, double scale, const Array& margins, double weight,
                   Array& vector) {
  Index filled = 0;
  for (Index col = 0; col + 1 < kernel.cols(); ++col) {
    const Index below = kernel.rows() - col - 1;
    vector.segment(filled, below) =
        weight * (kernel.col(col).tail(below).array() * scale - margins.tail(below) - margins[col]);
    filled += below;
  }
}

}  // namespace

Array embed(const MatrixView& kernel, Embedding embedding) {
  const Index size = kernel.rows(), pairs = size * (size - 1) / 2;
  if (pairs == 0) return {};
  const double scale = 1 / kernel.diagonal().maxCoeff();
  const Array diagonal = kernel.diagonal() * scale;
  Array vector;
  if (embedding == Embedding::kCentredKernel) {
    // Summing from a first entry keeps rounding from making a constant vector seem to vary.
    const double corner = diagonal[0];
    Array margins = (kernel.array() * scale - corner).colwise().mean();
    margins += (corner - margins.mean()) / 2;
    vector.resize(pairs + size);
    fill_triangle(kernel, scale, margins, std::sqrt(2.0), vector);
    vector.tail(size) = diagonal - 2 * margins;
  } else {
    vector.resize(pairs);
    fill_triangle(kernel, scale, diagonal / 2, -2, vector);
    if (embedding == Embedding::kCentredRdm) {
      vector -= double{vector[0]};
      vector -= vector.mean();
    }
  }
  const double norm = vector.matrix().norm();
  if (!(norm > kRounding * diagonal.mean() * static_cast<double>(size))) return {};
  vector *= 1 / norm;
  return vector;
}

double chord(const Array& first, const Array& second) {
  if (first.size() == 0 || second.size() == 0) return kUndefined;
  return std::sqrt(tuned::routines().squared_distance(first.data(), second.data(), first.size()));
}

}  // namespace repcompare
