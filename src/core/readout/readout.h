#pragma once

// A Bayesian linear readout of a representation, held against measured responses.

#include <cstdint>
#include <vector>

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare::readout {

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

struct Conditional {
  Eigen::MatrixXd mean, covariance;
  Array baselines;  // Without `center`, each output's F statistic for a mean of its own.
};

// That distribution for the `targets`, given the responses to the distinct stimuli `observed`. With
// `center` each output has an intercept.
Conditional condition(const MatrixView& kernel, const Indices& observed,
                      const MatrixView& responses, const Indices& targets, double noise,
                      bool center, Executor& executor);

struct Evidence {
  Eigen::MatrixXd log_evidence;  // Models x outputs, relative to noise alone.
  Array noise;                   // Each model's share; undefined if it predicts no difference.
  double autocorrelation;        // Of the noise, from one trial to the next.
};

// Each output draws its noise share from `noise_prior`. If that is empty, they have the share that
// makes them most likely together. An undefined `autocorrelation` is fitted. Progress is in models.
Evidence weigh_models(const Models& models, const Recording& recording, const Array& noise_prior,
                      double autocorrelation, Executor& executor);

// Each model's standardised score against noise alone: as observed in the first column, and in the
// others under at most `count` distinct flips of signs. Progress is in models.
Eigen::MatrixXd flipped_scores(const Models& models, const Recording& recording,
                               double autocorrelation, Index count, std::uint64_t seed,
                               Executor& executor);

struct MixtureEvidence {
  Eigen::MatrixXd weights;  // Subjects x models: shares of the variance between stimuli.
  std::vector<Evidence> subjects;
};

// Weighs each subject under the mixture of the models that suits the other subjects best. Progress
// is in subjects.
MixtureEvidence weigh_mixture(const Models& models, const std::vector<Recording>& subjects,
                              const Array& noise_prior, const Array& autocorrelations,
                              Executor& executor);

// In what follows, each model gives a readout, and `combine` adds one that weighs them all.
// Progress is in fits, of which each fold takes one with `combine`, and one per model without.

// Where the mean and standard deviation of a readout's predictions go: targets x all columns of the
// responses.
struct Forecast {
  Index readout;
  Eigen::Map<Eigen::MatrixXd> mean, sd;
};

// Posterior means, outputs x readouts. `weights` are the models' shares of the combined signal.
struct Estimates {
  Eigen::MatrixXd noise, scale, log_evidence, weights;
  Array intercepts;
};

Estimates fit(const Models& models, const Recording& recording, bool combine,
              const Indices& targets, std::vector<Forecast>& forecasts, Executor& executor);

struct Validation {
  Indices folds;  // For each trial, from 0.
  bool combine;   // Also adds, for each model, the combination of the others.
  bool classify;  // The outputs indicate classes.
  bool in_time_order;
};

// Squares are shares of an output's sum of squares within runs. The last column of `errors` and of
// `losses` is for predicting without a model.
struct HeldOut {
  Eigen::MatrixXd errors;  // Outputs x readouts.
  // These have a row for each stimulus shown, by rising index, and are means over the outputs.
  Array totals;
  Eigen::MatrixXd losses;
  Eigen::MatrixXd agreement;  // Prediction times response, which is 0 on average for noise alone.
  Eigen::MatrixXi classes;    // Trials x readouts: the output that is predicted to be largest.
};

HeldOut cross_validate(const Models& models, const Recording& recording,
                       const Validation& validation, Executor& executor);

// For each output, the share of its variance within runs that repeats of a stimulus have in common.
// Undefined if the repeats leave nothing to estimate the noise from.
Array repeatable_shares(const Recording& recording, Executor& executor);

// Outputs x pairs of readouts, in the order (0, 1), (0, 2), ..., (1, 2), ...
struct Disagreement {
  Eigen::MatrixXd tvd, divergence;
};

// Between the posterior predictions for `targets`. `tvd` is left empty unless it is wanted, and so
// is `divergence`. Each pair counts as a fit in the progress.
Disagreement compare_readouts(const Models& models, const Recording& recording, bool combine,
                              const Indices& targets, bool tvd, bool divergence,
                              Executor& executor);

}  // namespace repcompare::readout
