#pragma once

// The prior of a readout's signal: a weighted sum of models, each less its mean over the trials.

#include <vector>

#include "readout/design.h"

namespace repcompare::readout {

// A model as a part of the signal. `means` are those of its features, or for a kernel what centring
// takes from each stimulus. `amplitude` is the factor on its features, 0 if they do not vary.
struct Term {
  Model model;
  VectorXd means;
  double amplitude;
};
using Terms = std::vector<Term>;

// The models with a mean of 0 and a variance of 1 over `stimuli`, which may repeat.
Terms standardise(const Models& models, const Indices& stimuli);

class Signal {
 public:
  // The `weights` are on the terms' variances. The design must outlive the signal.
  Signal(const Terms& terms, const Array& weights, const Design& design, Executor& executor);

  // Whether features stand in for the kernel, as they do if they are fewer than the stimuli shown.
  bool by_features() const { return by_features_; }

  // For each of `stimuli`, its features or else its covariances with the stimuli shown.
  MatrixXd rows(const Indices& stimuli) const;

  // F, where F F' is the covariance of the stimuli shown.
  MatrixXd factor() const;

  MatrixXd covariance(const Indices& first, const Indices& second) const;
  Array variances(const Indices& stimuli) const;

 private:
  Terms terms_;
  const Indices& shown_;
  Executor& executor_;
  Index width_ = 0;
  bool by_features_ = true;
};

// That of a single model's signal.
MatrixXd model_factor(const Model& model, const Design& design, Executor& executor);

}  // namespace repcompare::readout
