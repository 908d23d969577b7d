#pragma once

// The linear model of the trials: a signal for each stimulus, and in each run a mean and nuisance.
// Below, Z says which stimulus each trial shows, and P projects the means and nuisance out. Where
// the noise is autocorrelated, all of these are whitened first.

#include <utility>
#include <vector>

#include "readout/columns.h"
#include "readout/readout.h"

namespace repcompare::readout {

// All that a readout needs of some outputs y.
struct Summary {
  MatrixXd sums;  // Z'Py, stimuli shown x outputs, for Py of unit length.
  Array lengths;  // Of Py, as residual_lengths() gives them.
  Array means;
};

class Design {
 public:
  // The run's first `rank` coordinates belong to its mean and nuisance.
  struct Run {
    Index start, size, rank;
  };

  // The `coordinates` of Py have unit length, or are zero.
  struct Output {
    VectorXd coordinates;
    double length, mean;
  };

  // The noise of trials k apart in a run correlates by `autocorrelation` to the power of k. Without
  // `means`, the responses are taken to have none.
  explicit Design(const Recording& recording, double autocorrelation = 0, bool means = true);

  // The trials run by run, which is the order of every vector over trials here.
  const Indices& trials() const { return trials_; }
  const std::vector<Run>& runs() const { return runs_; }
  Index size() const { return count_of(trials_); }

  // Each trial's stimulus, and those that occur by rising index.
  const Indices& stimuli() const { return stimuli_; }
  const Indices& shown() const { return shown_; }

  double autocorrelation() const { return autocorrelation_; }

  // The rank of P.
  Index freedom() const { return freedom_; }

  // Orthonormal coordinates of Py for a column of the responses, and of PZ times a value for each
  // stimulus shown. Each stays close to the trial in its place, and a run's first ones are zero.
  Output read(Index output) const;
  VectorXd signal_coordinates(const Eigen::Ref<const VectorXd>& signal) const;

  // Without autocorrelation, this gives Py itself. With it, it is the transpose of the way there.
  VectorXd from_coordinates(VectorXd values) const;

  // Applies P to a value for each trial, where there is no autocorrelation.
  VectorXd project(VectorXd values) const {
    return from_coordinates(to_coordinates(std::move(values)));
  }

  Summary summarise(const Indices& outputs, Executor& executor) const;
  Array lengths(const Indices& outputs, Executor& executor) const;

  // Z'PZ times `signals`, which has a row for each stimulus shown.
  MatrixXd inform(const MatrixXd& signals, Executor& executor) const;

  // The restricted log likelihood of noise alone, for outputs of these lengths and any scales.
  Array noise_likelihood(const Array& lengths) const {
    return -log_volume_ - freedom_ * lengths.log();
  }

 private:
  void add_regressor(VectorXd values);
  VectorXd to_coordinates(VectorXd values) const;
  VectorXd sum_by_stimulus(VectorXd coordinates) const;

  MatrixView responses_;
  Indices trials_, stimuli_, shown_;
  Indices slots_;  // Each trial's place among the stimuli shown.
  std::vector<Run> runs_;
  MatrixXd mirrors_;  // In each run's rows, the reflections I - u u' that give its coordinates.
  Index freedom_;
  double autocorrelation_, log_volume_;
};

}  // namespace repcompare::readout
