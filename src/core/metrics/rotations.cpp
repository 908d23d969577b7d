// Measures of what is left once the features of one representation are rotated onto the other's.
// Any features with the right kernel will do, so they come from a factorisation.

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "linalg/eigensystem.h"
#include "linalg/pivoted_cholesky.h"
#include "linalg/singular_values.h"
#include "linalg/triangular.h"
#include "metrics/forms.h"

namespace repcompare::measures {
namespace {

using Eigen::MatrixXd;

// The error in a distance, between features of unit norm, beyond which the rotation is worked out.
constexpr double kTolerance = 1e-10;

// A feature for each dimension that rises above the rounding of entries as large as `largest`.
MatrixXd factor_of(const MatrixXd& kernel, double largest, Executor& executor) {
  const double tolerance = std::max(kRounding * largest, 8 * kEpsilon * kernel.trace());
  MatrixXd factor = pivoted_factor(kernel, tolerance, executor);
  const Array overshoot = factor.rowwise().squaredNorm() - kernel.diagonal();
  if (overshoot.maxCoeff() <= tolerance) return factor;

  // Coarser rounding has left negative eigenvalues, which a Cholesky factor would magnify.
  Eigensystem parts = eigensystem(view_of(kernel), executor);
  Index rank = 0;
  for (Index i = 0; i < parts.values.size(); ++i) {
    if (parts.values[i] > tolerance)
      parts.vectors.col(rank++) = parts.vectors.col(i) * std::sqrt(parts.values[i]);
  }
  return parts.vectors.leftCols(rank);
}

// Features of unit norm.
class Shape : public Summary {
 public:
  explicit Shape(MatrixXd features) : features_(std::move(features)) { features_.normalize(); }

  double distance(const Summary& summary, Executor& executor) const final {
    const MatrixXd *narrow = &features_, *wide = &static_cast<const Shape&>(summary).features_;
    if (narrow->cols() > wide->cols()) std::swap(narrow, wide);
    return compare(*narrow, *wide, product(wide->transpose(), *narrow, executor), executor);
  }

 private:
  virtual double compare(const MatrixXd& narrow, const MatrixXd& wide, const MatrixXd& cross,
                         Executor& executor) const = 0;

  MatrixXd features_;
};

// The norm of the difference after the best rotation, times `unit`.
class Procrustes : public Shape {
 public:
  Procrustes(MatrixXd features, double unit) : Shape(std::move(features)), unit_(unit) {}

 private:
  double compare(const MatrixXd& narrow, const MatrixXd& wide, const MatrixXd& cross,
                 Executor& executor) const override {
    const auto [fit, error] = singular_sum(cross, executor);
    const double chord = std::sqrt(2 * std::max(1 - fit, 0.0));
    if (error + kRounding < kTolerance * chord) return unit_ * chord;

    // The residual itself keeps its digits near zero.
    const auto [left, right] = singular_vectors(cross, kEpsilon, executor);
    const MatrixXd matched = product(wide, left, executor);
    return unit_ * std::sqrt((matched - product(narrow, right, executor)).squaredNorm() +
                             (wide - product(matched, left.transpose(), executor)).squaredNorm());
  }

  double unit_;
};

// Leaves out the stimuli whose pattern is zero in either representation.
class AlignedCosine : public Shape {
 public:
  using Shape::Shape;

 private:
  double compare(const MatrixXd& narrow, const MatrixXd& wide, const MatrixXd& cross,
                 Executor& executor) const override {
    const auto [left, right] = singular_vectors(cross, kRounding, executor);
    const Array products = product(wide, left, executor)
                               .cwiseProduct(product(narrow, right, executor))
                               .rowwise()
                               .sum();
    const Array first = narrow.rowwise().squaredNorm(), second = wide.rowwise().squaredNorm();
    const auto counted =
        first > kRounding * first.maxCoeff() && second > kRounding * second.maxCoeff();
    const double total = counted.select(products / (first * second).sqrt(), 0).sum();
    return std::max(1 - total / static_cast<double>(counted.count()), 0.0);
  }
};

}  // namespace

Prepared procrustes(const Input& input, Executor& executor) {
  const MatrixXd centred = without_mean(input).view();
  if (!(centred.trace() > rounding(input))) return nullptr;
  MatrixXd features = factor_of(centred, 1, executor);
  return features.size() == 0 ? nullptr : std::make_unique<Procrustes>(std::move(features), 1);
}

// Between Gaussians it is the Procrustes distance of their covariances' factors. Its square adds
// up over independent readouts.
Prepared wasserstein(const Input& input, Executor& executor) {
  const MatrixXd covariance = predictive_covariance(input.kernel, input.readout).view();
  if (!covariance.allFinite()) return nullptr;
  return std::make_unique<Procrustes>(factor_of(covariance, covariance.maxCoeff(), executor),
                                      std::sqrt(input.readouts * covariance.trace()));
}

// The square has the gradient I - T in the first covariance, where T carries its distribution to
// the second's at least cost, and T's inverse takes that place in the second.
Gradients wasserstein_gradients(const Input& first, const Input& second, Executor& executor) {
  const double distance =
      wasserstein(first, executor)->distance(*wasserstein(second, executor), executor);
  PaddedMatrix root = predictive_covariance(first.kernel, first.readout);
  cholesky(root, executor);
  const PaddedMatrix other = predictive_covariance(second.kernel, second.readout);
  const MatrixXd between =
      product(root.view().transpose(), product(other.view(), root.view(), executor), executor);
  const Eigensystem axes = eigensystem(view_of(between), executor);
  const auto gradient = [&](const Operand& basis, double power, const Input& input) -> MatrixXd {
    MatrixXd slope = -weighted_outer_product(product(basis, axes.vectors, executor),
                                             axes.values.pow(power), executor);
    slope.diagonal().array() += 1;
    slope *= distance > 1e-7 ? input.readouts / (2 * distance) : 0;
    return kernel_gradient(view_of(slope), input.kernel, input.readout).view();
  };
  return {{distance, 0},
          gradient(invert_lower(root, executor).view().transpose(), 0.5, first),
          gradient(root.view(), -0.5, second)};
}

Prepared aligned_cosine(const Input& input, Executor& executor) {
  MatrixXd kernel = input.kernel * input.scale;
  if (input.readout.center) double_centre(kernel);
  MatrixXd features = factor_of(kernel, 1, executor);
  return features.size() == 0 ? nullptr : std::make_unique<AlignedCosine>(std::move(features));
}

}  // namespace repcompare::measures
