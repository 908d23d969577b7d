// The questions about one pair that lead back to single stimuli: gradients and explanations.

#include <algorithm>
#include <array>
#include <functional>

#include "engine/product_route.h"
#include "linalg/order.h"
#include "representation/span.h"
#include "spectrum/spectrum.h"

namespace repcompare {
namespace {

// The smallest kernels that serve: the members' own, or those of their coordinates in a span.
class SmallestPair {
 public:
  SmallestPair(const Comparison& comparison, Executor& executor)
      : members_(comparison.members), executor_(executor) {
    if (comparison.route == Route::kKernels) {
      kernels = {members_[0].kernels, members_[1].kernels};
      return;
    }
    span_.emplace(comparison.moments, std::array<Index, 2>{0, 1}, false, executor);
    kernels = {span_->kernels(0, executor), span_->kernels(1, executor)};
    basis = span_->basis(features_of(members_), executor);
  }

  // Turns columns of coordinates into columns over the stimuli.
  Eigen::MatrixXd on_stimuli(const Eigen::MatrixXd& columns) const {
    return span_ ? product(basis, columns, executor_) : columns;
  }

  // Carries a gradient with respect to one side's kernel on to its features, if it has them.
  Eigen::MatrixXd to_input(int side, const Eigen::MatrixXd& gradient, bool drops_mean) const {
    if (!members_[side].features) return gradient;
    const double scale = kernels[side].scale;
    Features own = members_[side].features->adjusted(scaling(*members_[side].features, scale));
    if (drops_mean && !span_) own = own.adjusted(centring(own, Axis::kFeatures));
    return 2 * scale *
           on_stimuli(product(gradient, span_ ? span_->features(side, drops_mean) : own.values(),
                              executor_));
  }

  std::array<Kernels, 2> kernels;
  Eigen::MatrixXd basis;

 private:
  const std::vector<Representation>& members_;
  Executor& executor_;
  std::optional<Span> span_;
};

// Leaving a stimulus out multiplies a covariance's determinant by that stimulus's precision, and
// the directions diagonalise both covariances and their mean. Beyond a span there is only noise.
Array stimulus_influence(const SmallestPair& pair, const Eigensystem& axes, double noise,
                         Executor& executor) {
  Eigen::MatrixXd weights(axes.values.size(), 3);
  weights << 2 / (1 - axes.values), 2 / (1 + axes.values), Array::Constant(weights.rows(), 2);
  const Eigen::MatrixXd squares = pair.on_stimuli(axes.vectors).cwiseAbs2();
  Eigen::ArrayXXd precisions = product(squares, weights, executor);
  if (pair.basis.size() > 0)
    precisions.colwise() += (1 - pair.basis.rowwise().squaredNorm().array()) / noise;
  return (precisions.col(0).log() + precisions.col(1).log()) / 4 - precisions.col(2).log() / 2;
}

// The variances that a centred kernel predicts along its own axes, in rising order.
Array centred_variances(const Kernels& kernels, const Readout& readout, Executor& executor) {
  const Eigen::MatrixXd covariance =
      predictive_covariance(kernels.view(true), {readout.noise, readout.stimuli, true}).view();
  if (!covariance.allFinite()) return Array::Constant(covariance.rows(), kUndefined);
  return sorted(symmetric_eigenvalues(view_of(covariance), executor).max(readout.noise));
}

Eigen::Array2d ladder_rung(const Array& contrasts) {
  if (!contrasts.allFinite()) return {kUndefined, kUndefined};
  return {exact_distance(contrasts, Quantity::kTvd, 1),
          exact_distance(contrasts, Quantity::kBhattacharyya, 1)};
}

}  // namespace

Gradients gradient(const Comparison& comparison, const Sample& sample, Executor& executor) {
  if (is_by_products(comparison.route)) {
    return gradient(on_factoring_route(comparison, comparison.members[0].stimuli, executor), sample,
                    executor);
  }
  const Request& request = comparison.requests[0];
  const Metric& metric = request.metric;
  if (!metric.differentiable()) throw Error("argument", quote(metric.name) + " has no gradient.");
  const SmallestPair pair(comparison, executor);
  const measures::Input first = measure_input(request, pair.kernels[0], sample.readout);
  const measures::Input second = measure_input(request, pair.kernels[1], sample.readout);
  executor.expect_operations(11 * std::pow(first.size(), 3));
  const Gradients found =
      metric.gradient != nullptr
          ? metric.gradient(first, second, executor)
          : quantity_gradients(first.kernel, second.kernel, sample.readout, metric.quantity,
                               comparison.options.method == Method::kExact,
                               sampler_of(comparison.options, request.readouts, sample), executor);
  const double slope = metric.transform.slope(found.estimate.value);
  const bool drops_mean = metric.drops_mean(sample.readout.center);
  return {transformed(metric.transform, found.estimate),
          pair.to_input(0, slope * found.first, drops_mean),
          pair.to_input(1, slope * found.second, drops_mean)};
}

Explanation explain(const Comparison& comparison, const Readout& readout, Executor& executor) {
  const SmallestPair pair(comparison, executor);
  const Eigen::MatrixXd first =
      predictive_covariance(pair.kernels[0].view(readout.center), readout).view();
  const Eigen::MatrixXd second =
      predictive_covariance(pair.kernels[1].view(readout.center), readout).view();
  executor.expect_operations(14 * std::pow(first.rows(), 3));
  const Eigensystem axes = contrast_eigensystem(view_of(first), view_of(second), executor);
  Eigen::MatrixXd patterns =
      pair.on_stimuli(product(Eigen::MatrixXd(first + second), axes.vectors, executor));
  for (Index col = 0; col < patterns.cols(); ++col) {
    if (patterns.col(col).maxCoeff() < -patterns.col(col).minCoeff()) patterns.col(col) *= -1;
  }
  const Array x = centred_variances(pair.kernels[0], readout, executor);
  const Array y = centred_variances(pair.kernels[1], readout, executor);
  const Array terms = (-axes.values.square()).log1p().abs();
  return {(1 + axes.values) / (1 - axes.values),
          terms / (terms.any() ? terms.sum() : 1),
          std::move(patterns),
          stimulus_influence(pair, axes, readout.noise, executor),
          ladder_rung(axes.values),
          ladder_rung((y - x) / (y + x))};
}

}  // namespace repcompare
