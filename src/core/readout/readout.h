#pragma once

// A Bayesian linear readout of a representation, held against measured responses.

#include <cstdint>
#include <vector>

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare::readout {

using Indices = std::vector<Index>;

// A kernel, or features with a row per stimulus.
struct Model {
  MatrixView values;
  bool is_kernel;
};
using Models = std::vector<Model>;

// One subject's trials. Each run has a mean, and weights for the `nuisance`, of its own.
struct Recording {
  MatrixView responses;  // Trials x outputs, in the order of measurement within each run.
  Indices outputs;       // The columns to use. Results have an entry for each of these.
  Indices stimuli;       // For each trial; negative for one to leave out.
  Indices runs;
  MatrixView nuisance;  // Trials x regressors.
};

// The length of each output without the runs' means and the nuisance: 0 if nothing is left, and
// undefined if a value is not finite. The other functions need outputs of positive length.
Array residual_lengths(const Recording& recording, Executor& executor);

// Models x outputs: log N(y; 0, (1 - noise) n K / tr K + noise I) for each column y of `responses`
// and its entry of `noise`. Progress is in models.
Eigen::MatrixXd log_densities(const std::vector<MatrixView>& kernels, const MatrixView& responses,
                              const Array& noise, bool center, Executor& executor);

struct Evidence {
  Eigen::MatrixXd log_evidence;  // Models x outputs, relative to noise alone.
  Array noise;                   // Each model's share; undefined if it predicts no difference.
};

// Each output draws its noise share from `noise_prior`. If that is empty, they have the share that
// makes them most likely together. Progress is in models.
Evidence weigh_models(const Models& models, const Recording& recording, const Array& noise_prior,
                      Executor& executor);

struct MixtureEvidence {
  Eigen::MatrixXd weights;  // Subjects x models: shares of the variance between stimuli.
  std::vector<Evidence> subjects;
};

// Weighs each subject under the mixture of the models that suits the other subjects best. Progress
// is in subjects.
MixtureEvidence weigh_mixture(const Models& models, const std::vector<Recording>& subjects,
                              const Array& noise_prior, Executor& executor);

}  // namespace repcompare::readout
