// The paper's readout, whose variance is 1 and whose share of noise is given.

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
  return {responses, first_indices(responses.cols()), stimuli, Indices(stimuli.size()),
          MatrixView(nullptr, 0, 0)};
}

// The covariance of the signal without noise.
MatrixXd pure_signal(const MatrixView& kernel, bool center) {
  return predictive_covariance(kernel, {0, static_cast<double>(kernel.rows()), center}).view();
}

Model as_kernel_model(const MatrixXd& kernel) {
  return {MatrixView(kernel.data(), kernel.rows(), kernel.cols()), true};
}

// y' S^-1 y, for an output of unit length.
double unit_form(const Axes& axes, const Projection& data, Index output, const Array& variances,
                 double noise) {
  const double along = (data.coordinates.col(output).array().square() / variances).sum();
  return along + (axes.values().size() < axes.freedom() ? data.remainder[output] / noise : 0);
}

}  // namespace

MatrixXd log_densities(const std::vector<MatrixView>& kernels, const MatrixView& responses,
                       const Array& noise, bool center, Executor& executor) {
  const Index size = responses.rows(), outputs = responses.cols();
  const Recording recording = single_run(responses, first_indices(size));
  const Design design(recording, false);
  const Summary summary = design.summarise(recording.outputs, executor);
  MatrixXd result(kernels.size(), outputs);
  for (Index k = 0; k < result.rows(); ++k) {
    const MatrixXd covariance = pure_signal(kernels[k], center);
    const Signal signal({as_kernel_model(covariance)}, Array::Ones(1), design, executor);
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

}  // namespace repcompare::readout
