#pragma once

// The axes along which a signal varies independently in a design's trials. They are the same at any
// strength of the signal, so one decomposition serves every output and every share of noise.

#include "linalg/products.h"
#include "readout/design.h"

namespace repcompare::readout {

// Outputs of unit length: their `coordinates`, axes x outputs, and the squared length off the axes.
struct Projection {
  MatrixXd coordinates;
  Array remainder;
};

class Axes {
 public:
  // `factor` is that of a Signal. The number of `outputs` to come only decides what is cheapest.
  Axes(MatrixXd factor, const Design& design, Index outputs, Executor& executor);

  // The signal's variance along each axis; none is zero.
  const Array& values() const { return values_; }
  Index freedom() const { return freedom_; }

  Projection project(const MatrixXd& sums, Executor& executor) const;

  // Turns a Signal's rows into the stimuli's covariances with the coordinates.
  MatrixXd loadings(bool by_features, const Design& design, Executor& executor) const;

  // A strength is the factor on the signal's covariance, in units of the noise. This gives the one
  // at which signal and noise have the `ratio` of variances in single trials.
  Array strengths(const Array& ratios) const;

  // Axes x strengths: the noise's share of the variance.
  MatrixXd shrinkage(const Array& strengths) const;

 private:
  // The coordinates are (factor rotation)' sums. If `joined_`, the factor is that product.
  MatrixXd factor_, rotation_;
  Array values_;
  Index freedom_;
  bool joined_;
};

// Axes with a mean for every stimulus, which span all that any signal can reach.
Axes stimulus_axes(const Design& design, Index outputs, Executor& executor);

// With its scale integrated over the prior 1 / sigma, an output y has a density proportional to
// det(S)^(-1/2) (y' S^-1 y)^(-freedom / 2). With S in units of the noise, that is 1 for noise
// alone. Both members are strengths x outputs.
struct Likelihood {
  MatrixXd forms, logs;
};

// `squares` are those of the coordinates.
Likelihood likelihood(const MatrixXd& shrinkage, const MatrixXd& squares, const Array& remainder,
                      Index freedom, Executor& executor);

// Evidence, hypotheses x outputs, relative to each output's exp(top).
struct Odds {
  MatrixXd values;
  Array tops;
};

Odds odds_from_logs(MatrixXd logs);

// What is left to know of new responses once the coordinates are known. `prior` is the covariance
// of their signal, and `patterns` its covariance with the coordinates.
struct Uncertainty {
  // For these factors on the signal's and the noise's variance.
  MatrixXd covariance(double signal, double noise, Executor& executor) const;

  MatrixXd prior, patterns;
  Array values;      // Of the axes.
  double intercept;  // Its variance, in units of the noise.
};

}  // namespace repcompare::readout
