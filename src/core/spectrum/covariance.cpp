#include "spectrum/covariance.h"

#include <utility>

#include "linalg/constants.h"

namespace repcompare {
namespace {

// The kernel, centred if need be, in a `unit` that keeps sums from overflowing. `gain` turns it
// into the signal's covariance.
struct Signal {
  PaddedMatrix shape;
  double unit, gain;
};

Signal signal_of(const MatrixView& kernel, const Readout& readout) {
  const double unit = kernel.diagonal().maxCoeff();
  Signal signal{PaddedMatrix(kernel * (1 / unit)), unit, kUndefined};
  const double rounding = kRounding * signal.shape.view().trace();
  if (readout.center) double_centre(signal.shape.view());
  const double trace = signal.shape.view().trace();
  if (trace > rounding) signal.gain = (1 - readout.noise) * readout.stimuli / trace;
  return signal;
}

}  // namespace

PaddedMatrix predictive_covariance(const MatrixView& kernel, const Readout& readout) {
  Signal signal = signal_of(kernel, readout);
  signal.shape.view() *= signal.gain;
  signal.shape.view().diagonal().array() += readout.noise;
  return std::move(signal.shape);
}

PaddedMatrix kernel_gradient(const MatrixView& covariance_gradient, const MatrixView& kernel,
                             const Readout& readout) {
  const Signal signal = signal_of(kernel, readout);
  const auto shape = signal.shape.view();
  PaddedMatrix gradient(covariance_gradient);
  gradient.view().diagonal().array() -=
      covariance_gradient.cwiseProduct(shape).sum() / shape.trace();
  if (readout.center) double_centre(gradient.view());
  gradient.view() = gradient.view() * signal.gain / signal.unit;
  return gradient;
}

}  // namespace repcompare
