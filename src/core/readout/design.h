#pragma once

// The linear model of the trials: a signal for each stimulus, and in each run a mean and nuisance.
// Below, Z says which stimulus each trial shows, and P projects the means and nuisance out.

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
  // Without `means`, the responses are taken to have none.
  explicit Design(const Recording& recording, bool means = true);

  // The trials run by run, which is the order of every vector over trials here.
  const Indices& trials() const { return trials_; }
  Index size() const { return static_cast<Index>(trials_.size()); }

  // The stimuli that occur, and each trial's place among them.
  const Indices& shown() const { return shown_; }
  const Indices& slots() const { return slots_; }

  // The weights of the stimuli shown in the mean of the trials; zero without `means`.
  const VectorXd& centre() const { return centre_; }

  // The rank of P.
  Index freedom() const { return freedom_; }

  Summary summarise(const Indices& outputs, Executor& executor) const;
  Array lengths(const Indices& outputs, Executor& executor) const;

  // Z'PZ times `signals`, which has a row for each stimulus shown.
  MatrixXd inform(const MatrixXd& signals, Executor& executor) const;

 private:
  // The run's first `rank` coordinates belong to its mean and nuisance.
  struct Run {
    Index start, size, rank;
  };
  struct Size {
    double length, mean;
  };

  void add_regressor(VectorXd values);
  void to_coordinates(VectorXd& values) const;
  void from_coordinates(VectorXd& values) const;
  void sum_by_stimulus(VectorXd& coordinates, Eigen::Ref<VectorXd> sums) const;
  Size read_output(Index output, VectorXd& coordinates) const;

  MatrixView responses_;
  Indices trials_, shown_, slots_;
  std::vector<Run> runs_;
  MatrixXd mirrors_;  // In each run's rows, the reflections I - u u' that give its coordinates.
  VectorXd centre_;
  Index freedom_;
};

// 0, 1, ..., count - 1
Indices first_indices(Index count);

template <class Values>
Index count_of(const Values& values) {
  return static_cast<Index>(values.size());
}

}  // namespace repcompare::readout
