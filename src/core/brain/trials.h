#pragma once

// The readout's linear model of the trials, laid out for many voxels at once and for leaving out
// each run. Trials and patterns have a row per voxel throughout this folder, and the recorded
// trials come run by run.

#include <string>
#include <vector>

#include "linalg/matrix.h"
#include "readout/readout.h"
#include "runtime/executor.h"

namespace repcompare {

// With Z the trials' stimuli and P the projection that removes the nuisance, the information is
// Z'PZ. The inverses have 1/n added to every entry first, which fixes the mean pattern at zero.
struct Run {
  Indices trials;
  Eigen::MatrixXd others_inverse;  // Of the information in all other runs.
  Index others_freedom;            // Of their residuals.
};

struct TrialDesign {
  MatrixView responses;
  Indices usable;            // The recording's outputs, which must rise.
  Index shown;               // The number of stimuli.
  Indices rows, stimuli;     // Each trial's row in the responses, and its stimulus.
  Eigen::MatrixXd nuisance;  // Trials x regressors, orthonormal or zero within each run.
  std::vector<Run> runs{};
  Eigen::MatrixXd inverse{};
};

// The recording numbers its stimuli without gaps. It is refused if one of its runs is needed to
// tell them from the nuisance.
TrialDesign design_trials(const readout::Recording& recording,
                          const std::vector<std::string>& run_names, Executor& executor);

// Those of the `voxels`, columns of the responses, that are usable.
Indices usable_voxels(const TrialDesign& design, Indices voxels);

// The responses of the `voxels`, with the nuisance removed.
Eigen::MatrixXd voxel_trials(const TrialDesign& design, const Indices& voxels);

// The sum of each stimulus's trials, of the `chosen` ones or of all.
Eigen::MatrixXd stimulus_sums(const Eigen::MatrixXd& trials, const TrialDesign& design,
                              const Indices& chosen);
Eigen::MatrixXd stimulus_sums(const Eigen::MatrixXd& trials, const TrialDesign& design);

// What the `patterns` and the nuisance leave of the trials.
Eigen::MatrixXd trial_residuals(Eigen::MatrixXd trials, const Eigen::MatrixXd& patterns,
                                const TrialDesign& design);

}  // namespace repcompare
