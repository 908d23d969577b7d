#pragma once

// A Bayesian linear readout of a representation, held against measured responses. Progress is in
// per cent throughout.

#include <string>
#include <vector>

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare::readout {

// A kernel, or features with a row per stimulus.
struct Model {
  MatrixView values;
  bool is_kernel;
  std::string name{};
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
// and its entry of `noise`.
Eigen::MatrixXd log_densities(const std::vector<MatrixView>& kernels, const MatrixView& responses,
                              const Array& noise, bool center, Executor& executor);

struct Conditional {
  Eigen::MatrixXd mean, covariance;
  Array baselines{};  // Without `center`, each output's F statistic for a mean of its own.
};

// That distribution for the `targets`, given the responses to the distinct stimuli `observed`. With
// `center` each output has an intercept.
Conditional condition(const MatrixView& kernel, const Indices& observed,
                      const MatrixView& responses, const Indices& targets, double noise,
                      bool center, Executor& executor);

struct EvidenceOptions {
  // Each output draws its noise share from this. If it is empty, they have the share that makes
  // them most likely together.
  Array noise_prior;
  double autocorrelation;  // Fitted if undefined.
  bool mixture;            // Adds the mixture of the models that suits the other subjects best.
  Index flips;             // At most so many distinct flips of signs test against noise alone.
  Array seeds;             // Of each subject's flips.
};

struct Evidence {
  Eigen::MatrixXd log_evidence;  // Outputs x models, relative to noise alone.
  Array noise;                   // Each model's share.
  double autocorrelation;        // Of the noise, from one trial to the next.
  double redundancy = 1;         // So many outputs are worth one that is independent.
  Eigen::MatrixXd scores{};      // Models x flips, standardised, after a column as observed.
  Array weights{};               // In the mixture: shares of the variance between stimuli.
};

// Refuses a model that predicts no difference between a subject's trials.
std::vector<Evidence> weigh_models(const Models& models, const std::vector<Recording>& subjects,
                                   const EvidenceOptions& options, Executor& executor);

// In what follows, each model gives a readout, and `combine` adds one that weighs them all.

// Where the mean and standard deviation of a readout's predictions go: targets x all columns of the
// responses.
struct Forecast {
  Index readout;
  Eigen::Map<Eigen::MatrixXd> mean, sd;
};

struct FitOptions {
  bool combine;
  bool assess;         // Adds the ceiling and, with `folds`, held-out scores.
  Indices folds;       // For each trial, from 0.
  bool classify;       // The outputs indicate classes.
  bool in_time_order;  // The noise may carry over from one trial to the next.
  Indices targets{};
  std::vector<Forecast> forecasts{};
};

// A row for each trial, with means over outputs whose sum of squares within runs is 1. After the
// combined readout's column comes, for each model, that of the others combined.
struct TrialScores {
  Eigen::VectorXd totals, baseline;  // The latter is the loss without a model.
  Eigen::MatrixXd losses;
  Eigen::MatrixXd agreement;  // Prediction times response, which is 0 on average for noise alone.
};

struct HeldOut {
  Eigen::MatrixXd r2;      // Outputs x readouts.
  Eigen::MatrixXd unique;  // Outputs x models: what the combined readout loses without each.
  TrialScores trials;
  Eigen::MatrixXi classes;  // Trials x readouts: the output that is predicted to be largest.
};

// Posterior means, outputs x readouts. `weights` are the models' shares of the combined signal.
struct Fit {
  Eigen::MatrixXd noise, scale, log_evidence, weights;
  Eigen::VectorXd intercepts;
  // The share of each output's variance within runs that repeats of a stimulus have in common.
  // Empty without repeats, and undefined if they leave nothing to estimate the noise from.
  Array ceiling{};
  HeldOut held_out{};
};

Fit fit(const Models& models, const Recording& recording, FitOptions options, Executor& executor);

// Outputs x pairs of readouts, in the order (0, 1), (0, 2), ..., (1, 2), ...
struct Disagreement {
  Eigen::MatrixXd tvd, divergence;
};

// Between the posterior predictions for `targets`. `tvd` is left empty unless it is wanted, and so
// is `divergence`.
Disagreement compare_readouts(const Models& models, const Recording& recording, bool combine,
                              const Indices& targets, bool tvd, bool divergence,
                              Executor& executor);

}  // namespace repcompare::readout
