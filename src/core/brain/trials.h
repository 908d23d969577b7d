#pragma once

// The linear model of the trials: a pattern for each stimulus, and in each run a mean and nuisance.
// Trials and patterns have a row per voxel throughout this folder.

#include <vector>

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// With Z the trials' stimuli and P the projection that removes the nuisance, the information is
// Z'PZ. The inverses have 1/n added to every entry first, which fixes the mean pattern at zero.
struct Run {
  Indices trials;
  MatrixView others_inverse;  // Of the information in all other runs.
  double others_freedom;      // Of their residuals.
};

struct TrialDesign {
  Indices stimuli;  // Of each trial.
  std::vector<Run> runs;
  MatrixView nuisance;  // Trials x regressors, orthonormal or zero within each run.
  MatrixView inverse;
};

struct VoxelTrials {
  Indices voxels;
  Eigen::MatrixXd trials;
};

// Those of the `voxels`, columns of `responses` (trials x voxels), that have no missing values and
// more than nuisance, with the nuisance removed.
VoxelTrials usable_voxels(const MatrixView& responses, const TrialDesign& design,
                          const Indices& voxels);

// The sum of each stimulus's trials, in one run or in all.
Eigen::MatrixXd stimulus_sums(const Eigen::MatrixXd& trials, const TrialDesign& design,
                              const Run& run);
Eigen::MatrixXd stimulus_sums(const Eigen::MatrixXd& trials, const TrialDesign& design);

// What the `patterns` and the nuisance leave of the trials.
Eigen::MatrixXd trial_residuals(Eigen::MatrixXd trials, const Eigen::MatrixXd& patterns,
                                const TrialDesign& design);

// Whether more than rounding is left of each voxel's `trials` in its `residuals`.
Eigen::Array<bool, Eigen::Dynamic, 1> varies_beyond_fit(const Eigen::MatrixXd& residuals,
                                                        const Eigen::MatrixXd& trials);

}  // namespace repcompare
