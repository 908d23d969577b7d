#pragma once

// What a linear readout of a representation predicts, and how that changes with its kernel.

#include "linalg/matrix.h"

namespace repcompare {

// How a kernel K becomes the covariance (1 - noise) * stimuli * K / trace(K) + noise * I.
struct Readout {
  double noise;
  double stimuli;  // More than the kernel's size if that was reduced to the span of its features.
  bool center;
};

// Undefined throughout for a kernel without variance.
PaddedMatrix predictive_covariance(const MatrixView& kernel, const Readout& readout);

// Turns a gradient with respect to the covariance into one with respect to the kernel.
PaddedMatrix kernel_gradient(const MatrixView& covariance_gradient, const MatrixView& kernel,
                             const Readout& readout);

}  // namespace repcompare
