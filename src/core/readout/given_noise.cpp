// The paper's readout, whose variance is 1 and whose share of noise is given.

#include <algorithm>
#include <cmath>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"
#include "linalg/log_product.h"
#include "readout/axes.h"
#include "readout/signal_prior.h"
#include "spectrum/covariance.h"

namespace repcompare::readout {
namespace {

Recording single_run(const MatrixView& responses, const Indices& stimuli) {
  return {responses, index_range(0, responses.cols()), stimuli, Indices(stimuli.size()),
          MatrixView(nullptr, 0, 0)};
}

// The covariance of the signal without noise.
MatrixXd pure_signal(const MatrixView& kernel, bool center) {
  return predictive_covariance(kernel, {0, static_cast<double>(kernel.rows()), center}).view();
}

// y' S^-1 y, for an output of unit length and the `variances` of S along the axes.
double unit_form(const Axes& axes, const Projection& data, Index output, const Array& variances,
                 double noise) {
  const double along = (data.coordinates.col(output).array().square() / variances).sum();
  return along + (axes.values().size() < axes.freedom() ? data.remainder[output] / noise : 0);
}

// What an intercept would explain of each output, over the variance that it would leave.
Array baseline_statistics(const Axes& axes, const MatrixXd& sums, const Projection& data,
                          double noise, Executor& executor) {
  const Index size = sums.rows();
  const MatrixXd constant = MatrixXd::Constant(size, 1, 1 / std::sqrt(size));
  const Projection ones = axes.project(constant, executor);
  const Array variances = (1 - noise) * axes.values() + noise;
  const double off_axes = axes.values().size() < size ? 1 / noise : 0;
  const VectorXd filter = ones.coordinates.array() * (variances.inverse() - off_axes);
  const double own_form = unit_form(axes, ones, 0, variances, noise);
  Array statistics(sums.cols());
  for (Index col = 0; col < sums.cols(); ++col) {
    const double shared =
        filter.dot(data.coordinates.col(col)) + off_axes * constant.col(0).dot(sums.col(col));
    const double explained = shared * shared / own_form;
    const double left = unit_form(axes, data, col, variances, noise) - explained;
    statistics[col] = (size - 1) * explained / std::max(left, kEpsilon * explained);
  }
  return statistics;
}

}  // namespace

MatrixXd log_densities(const std::vector<MatrixView>& kernels, const MatrixView& responses,
                       const Array& noise, bool center, Executor& executor) {
  const Index size = responses.rows(), outputs = responses.cols();
  const Recording recording = single_run(responses, index_range(0, size));
  const Design design(recording, 0, false);
  const Summary summary = design.summarise(recording.outputs, executor);
  MatrixXd result(kernels.size(), outputs);
  for (Index k = 0; k < result.rows(); ++k) {
    const MatrixXd covariance = pure_signal(kernels[k], center);
    const Signal signal({{view_of(covariance), true}}, Array::Ones(1), design, executor);
    const Axes axes(signal.factor(), design, outputs, executor);
    const Projection data = axes.project(summary.sums, executor);
    const Index unreached = size - axes.values().size();
    for_column_blocks(size, outputs, executor, [&](Index first, Index count) {
      for (Index col = first; col < first + count; ++col) {
        const Array variances = (1 - noise[col]) * axes.values() + noise[col];
        const double log_determinant =
            log_product(variances) + (unreached > 0 ? unreached * std::log(noise[col]) : 0);
        const double form =
            std::pow(summary.lengths[col], 2) * unit_form(axes, data, col, variances, noise[col]);
        result(k, col) = -(size * std::log(2 * kPi) + log_determinant + form) / 2;
      }
    });
    executor.report_done(1);
  }
  return result;
}

Conditional condition(const MatrixView& kernel, const Indices& observed,
                      const MatrixView& responses, const Indices& targets, double noise,
                      bool center, Executor& executor) {
  const Recording recording = single_run(responses, observed);
  const Design design(recording, 0, center);
  const Summary summary = design.summarise(recording.outputs, executor);
  const MatrixXd covariance = pure_signal(kernel, center);
  const Signal signal({{view_of(covariance), true}}, Array::Ones(1), design, executor);
  const Axes axes(signal.factor(), design, responses.cols(), executor);
  const Projection data = axes.project(summary.sums, executor);
  const Uncertainty uncertainty{
      signal.covariance(targets, targets),
      product(signal.rows(targets), axes.loadings(false, design, executor), executor),
      axes.values(), center ? 1.0 / design.size() : 0};

  const VectorXd gains = (1 - noise) / ((1 - noise) * axes.values() + noise);
  const MatrixXd weights =
      gains.asDiagonal() * data.coordinates * summary.lengths.matrix().asDiagonal();
  Conditional result{product(uncertainty.patterns, weights, executor),
                     uncertainty.covariance(1 - noise, noise, executor),
                     {}};
  if (center) {
    result.mean.rowwise() += summary.means.matrix().transpose();
  } else {
    result.baselines = baseline_statistics(axes, summary.sums, data, noise, executor);
  }
  return result;
}

}  // namespace repcompare::readout
