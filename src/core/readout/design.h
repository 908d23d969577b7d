#pragma once

// The linear model of the trials: a signal for each stimulus, and in each run a mean and nuisance.
// Below, Z says which stimulus each trial shows, and P projects the means and nuisance out. Where
// the noise is autocorrelated, all of these are whitened first.

#include "linalg/matrix.h"
#include "readout/readout.h"
#include "runtime/executor.h"

namespace repcompare::readout {

using Eigen::MatrixXd;
using Eigen::VectorXd;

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

  // The noise of trials k apart in a run correlates by `autocorrelation` to the power of k. Without
  // `means`, the responses are taken to have none.
  explicit Design(const Recording& recording, double autocorrelation = 0, bool means = true);

  // The trials run by run, which is the order of every vector over trials here.
  const Indices& trials() const { return trials_; }
  const std::vector<Run>& runs() const { return runs_; }
  Index size() const { return static_cast<Index>(trials_.size()); }

  // The stimuli that occur, and each trial's place among them.
  const Indices& shown() const { return shown_; }
  const Indices& slots() const { return slots_; }

  // The weights of the stimuli shown in the mean of the trials; zero without `means`.
  const VectorXd& centre() const { return centre_; }

  // The rank of P.
  Index freedom() const { return freedom_; }

  // The restricted log likelihood of noise alone, for outputs of these lengths and any scales.
  double noise_likelihood(const Array& lengths) const;

  Summary summarise(const Indices& outputs, Executor& executor) const;
  Array lengths(const Indices& outputs, Executor& executor) const;

  // Z'PZ times `signals`, which has a row for each stimulus shown.
  MatrixXd inform(const MatrixXd& signals, Executor& executor) const;

  // Orthonormal coordinates of Py at unit length, and of PZ times `signals`. Each stays close to
  // the trial in its place, and a run's first ones are zero.
  MatrixXd output_coordinates(const Indices& outputs, Executor& executor) const;
  MatrixXd signal_coordinates(const MatrixXd& signals) const;

  // Without autocorrelation, this gives Py itself. With it, it is the transpose of the way there.
  VectorXd from_coordinates(VectorXd values) const;

  // Applies P to a value for each trial, where there is no autocorrelation.
  void project(VectorXd& values) const;

 private:
  struct Size {
    double length, mean;
  };

  void add_regressor(VectorXd values);
  void to_coordinates(VectorXd& values) const;
  void sum_by_stimulus(VectorXd& coordinates, Eigen::Ref<VectorXd> sums) const;
  Size read_output(Index output, VectorXd& coordinates) const;

  MatrixView responses_;
  Indices trials_, shown_, slots_;
  std::vector<Run> runs_;
  MatrixXd mirrors_;  // In each run's rows, the reflections I - u u' that give its coordinates.
  VectorXd centre_;
  Index freedom_;
  double autocorrelation_, log_volume_;
};

// At most `count` of the recording's outputs, evenly spread.
Recording with_fewer_outputs(Recording recording, Index count);

template <class Values>
Index count_of(const Values& values) {
  return static_cast<Index>(values.size());
}

}  // namespace repcompare::readout
