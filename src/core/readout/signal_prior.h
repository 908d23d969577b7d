#pragma once

// The prior of a readout's signal: a weighted sum of models, less its mean over a design's trials.

#include <vector>

#include "readout/design.h"

namespace repcompare::readout {

// For each model, the factor on its features that gives them a variance of 1 between `stimuli`,
// which have the weights `shares`. It is 0 for a model that does not vary.
Array unit_amplitudes(const Models& models, const Indices& stimuli, const VectorXd& shares);

class Signal {
 public:
  // The design must outlive the signal.
  Signal(const Models& models, const Array& amplitudes, const Design& design, Executor& executor);

  // A single model at unit variance.
  Signal(const Model& model, const Design& design, Executor& executor);

  // Whether features stand in for the kernel, as they do if they are fewer than the stimuli shown.
  bool by_features() const { return by_features_; }

  // For each of `stimuli`, its features or else its covariances with the stimuli shown.
  MatrixXd rows(const Indices& stimuli) const;

  // F, where F F' is the covariance of the stimuli shown.
  MatrixXd factor() const;

  MatrixXd covariance(const Indices& first, const Indices& second) const;
  Array variances(const Indices& stimuli) const;

 private:
  // `means` are those of the features, or for a kernel what centring takes from each stimulus.
  struct Term {
    Model model;
    double amplitude;
    VectorXd means;
  };

  static MatrixXd features_of(const Term& term, const Indices& stimuli);

  std::vector<Term> terms_;
  const Indices& shown_;
  Executor& executor_;
  Index width_ = 0;
  bool by_features_ = true;
};

}  // namespace repcompare::readout
