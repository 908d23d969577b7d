// The paper's readout, whose variance is 1 and whose share of noise is given.

#include <cmath>

#include "linalg/constants.h"
#include "linalg/log_product.h"
#include "readout/axes.h"
#include "readout/signal_prior.h"
#include "spectrum/covariance.h"

namespace repcompare::readout {
namespace {

Design single_run(const MatrixView& responses, const Indices& stimuli, bool intercept) {
  return Design({responses, {}, stimuli, Indices(stimuli.size()), {nullptr, 0, 0}}, 0, intercept);
}

// The covariance of the signal without noise.
MatrixXd pure_signal(const MatrixView& kernel, bool center) {
  return predictive_covariance(kernel, {0, static_cast<double>(kernel.rows()), center}).view();
}

// At its own scale. An `intercept` takes over its mean over the trials.
Signal signal_as_given(const MatrixXd& covariance, bool intercept, const Design& design,
                       Executor& executor) {
  Term term = standardise({{view_of(covariance), true}}, design.stimuli())[0];
  term.amplitude = 1;
  if (!intercept) term.means.setZero();
  return {{term}, Array::Ones(1), design, executor};
}

// What an intercept would explain of each output, over the variance that it would leave. Products
// x' S^-1 y are those of the noise alone, with a correction along each axis.
Array baseline_statistics(const Axes& axes, const MatrixXd& sums, const MatrixXd& coordinates,
                          double noise, Executor& executor) {
  const Index size = sums.rows();
  const double off_axes = axes.values().size() < size ? 1 / noise : 0;
  const VectorXd corrections = ((1 - noise) * axes.values() + noise).inverse() - off_axes;
  const VectorXd ones = axes.project(MatrixXd::Ones(size, 1), executor).coordinates;
  const VectorXd filter = ones.cwiseProduct(corrections);
  const Array shared =
      filter.transpose().lazyProduct(coordinates) + off_axes * sums.colwise().sum();
  const Array explained = shared.square() / (filter.dot(ones) + off_axes * size);
  const Array whole =
      corrections.transpose().lazyProduct(coordinates.cwiseAbs2()).array() + off_axes;
  return (size - 1) * explained / (whole - explained).max(kEpsilon * explained);
}

}  // namespace

MatrixXd log_densities(const std::vector<MatrixView>& kernels, const MatrixView& responses,
                       const Array& noise, bool center, Executor& executor) {
  executor.expect_units(count_of(kernels));
  const Index size = responses.rows(), outputs = responses.cols();
  const Design design = single_run(responses, index_range(0, size), false);
  const Summary summary = design.summarise(index_range(0, outputs), executor);
  MatrixXd result(kernels.size(), outputs);
  for (Index k = 0; k < result.rows(); ++k) {
    const MatrixXd covariance = pure_signal(kernels[k], center);
    const Signal signal = signal_as_given(covariance, false, design, executor);
    const Axes axes(signal.factor(), design, outputs, executor);
    const Projection data = axes.project(summary.sums, executor);
    const Index unreached = size - axes.values().size();
    for_each_column(size, outputs, executor, [&](Index col) {
      const Array variances = (1 - noise[col]) * axes.values() + noise[col];
      double log_determinant = log_product(variances);
      double form = (data.coordinates.col(col).array().square() / variances).sum();
      if (unreached > 0) {
        log_determinant += unreached * std::log(noise[col]);
        form += data.remainder[col] / noise[col];
      }
      form *= std::pow(summary.lengths[col], 2);
      result(k, col) = -(size * std::log(2 * kPi) + log_determinant + form) / 2;
    });
    executor.report_done(1);
  }
  return result;
}

Conditional condition(const MatrixView& kernel, const Indices& observed,
                      const MatrixView& responses, const Indices& targets, double noise,
                      bool center, Executor& executor) {
  const Design design = single_run(responses, observed, center);
  const Summary summary = design.summarise(index_range(0, responses.cols()), executor);
  const MatrixXd covariance = pure_signal(kernel, center);
  const Signal signal = signal_as_given(covariance, center, design, executor);
  const Axes axes(signal.factor(), design, responses.cols(), executor);
  const MatrixXd coordinates = axes.project(summary.sums, executor).coordinates;
  const Uncertainty uncertainty{
      signal.covariance(targets, targets),
      product(signal.rows(targets), axes.loadings(false, design, executor), executor),
      axes.values(), center ? 1.0 / design.size() : 0};

  const VectorXd gains = (1 - noise) / ((1 - noise) * axes.values() + noise);
  const MatrixXd weights = gains.asDiagonal() * coordinates * summary.lengths.matrix().asDiagonal();
  Conditional result{product(uncertainty.patterns, weights, executor),
                     uncertainty.covariance(1 - noise, noise, executor)};
  if (center) {
    result.mean.rowwise() += summary.means.matrix().transpose();
  } else {
    result.baselines = baseline_statistics(axes, summary.sums, coordinates, noise, executor);
  }
  return result;
}

}  // namespace repcompare::readout
