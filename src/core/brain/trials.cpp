#include "brain/trials.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;

// What rounding may leave of a voxel's values when they are fitted exactly.
constexpr double kFitRounding = 1e-13;

void remove_nuisance(const TrialDesign& design, MatrixXd& trials) {
  Eigen::VectorXd fit(trials.rows());
  for (const Run& run : design.runs) {
    throw_if_cancelled();
    for (Index regressor = 0; regressor < design.nuisance.cols(); ++regressor) {
      const auto values = design.nuisance.col(regressor);
      fit.setZero();
      for (const Index trial : run.trials) fit += values[trial] * trials.col(trial);
      for (const Index trial : run.trials) trials.col(trial) -= values[trial] * fit;
    }
  }
}

Array voxel_sizes(const MatrixXd& trials) {
  Array sizes = Array::Zero(trials.rows());
  for (Index trial = 0; trial < trials.cols(); ++trial) sizes += trials.col(trial).array().abs();
  return sizes;
}

}  // namespace

VoxelTrials usable_voxels(const MatrixView& responses, const TrialDesign& design,
                          const Indices& voxels) {
  const auto count = static_cast<Index>(voxels.size());
  VoxelTrials usable{{}, MatrixXd(count, responses.rows())};
  for (Index row = 0; row < count; ++row) usable.trials.row(row) = responses.col(voxels[row]);
  const Array before = voxel_sizes(usable.trials);
  remove_nuisance(design, usable.trials);
  const Array after = voxel_sizes(usable.trials);
  Index kept = 0;
  for (Index row = 0; row < count; ++row) {
    if (!(after[row] > kFitRounding * before[row])) continue;
    if (kept < row) usable.trials.row(kept) = usable.trials.row(row);
    usable.voxels.push_back(voxels[row]);
    ++kept;
  }
  usable.trials.conservativeResize(kept, Eigen::NoChange);
  return usable;
}

MatrixXd stimulus_sums(const MatrixXd& trials, const TrialDesign& design, const Run& run) {
  MatrixXd sums = MatrixXd::Zero(trials.rows(), design.inverse.rows());
  for (const Index trial : run.trials) sums.col(design.stimuli[trial]) += trials.col(trial);
  return sums;
}

MatrixXd stimulus_sums(const MatrixXd& trials, const TrialDesign& design) {
  MatrixXd sums = MatrixXd::Zero(trials.rows(), design.inverse.rows());
  for (Index trial = 0; trial < trials.cols(); ++trial) {
    sums.col(design.stimuli[trial]) += trials.col(trial);
  }
  return sums;
}

MatrixXd trial_residuals(MatrixXd trials, const MatrixXd& patterns, const TrialDesign& design) {
  for (Index trial = 0; trial < trials.cols(); ++trial) {
    trials.col(trial) -= patterns.col(design.stimuli[trial]);
  }
  remove_nuisance(design, trials);
  return trials;
}

Eigen::Array<bool, Eigen::Dynamic, 1> varies_beyond_fit(const MatrixXd& residuals,
                                                        const MatrixXd& trials) {
  return voxel_sizes(residuals) > kFitRounding * voxel_sizes(trials);
}

}  // namespace repcompare
