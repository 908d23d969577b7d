#include "brain/trials.h"

#include <algorithm>
#include <utility>

#include "linalg/products.h"
#include "linalg/triangular.h"
#include "readout/design.h"
#include "runtime/error.h"
#include "runtime/ranges.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;

// A pattern's variance, in those of a single trial, beyond which it is lost in the nuisance.
constexpr double kLostVariance = 1e10;

// The directions that the `model` takes out of each run are its first coordinates there.
MatrixXd nuisance_basis(const readout::Design& model, Index regressors) {
  MatrixXd basis = MatrixXd::Zero(model.size(), regressors);
  for (const auto& run : model.runs()) basis.block(run.start, 0, run.rank, run.rank).setIdentity();
  for (Index k = 0; k < regressors; ++k) basis.col(k) = model.from_coordinates(basis.col(k));
  return basis;
}

MatrixXd information_in(const Indices& trials, const TrialDesign& design, Executor& executor) {
  const MatrixXd loadings = stimulus_sums(design.nuisance.transpose(), design, trials);
  MatrixXd information = -product(loadings.transpose(), loadings, executor);
  for (const Index trial : trials) information.diagonal()[design.stimuli[trial]] += 1;
  return information;
}

// Empty if the information is singular.
MatrixXd invert_information(const MatrixXd& information, Executor& executor) {
  PaddedMatrix factor((information.array() + 1.0 / information.rows()).matrix());
  if (!cholesky(factor, executor)) return {};
  return outer_product(invert_lower(factor, executor).view().transpose(), executor);
}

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

}  // namespace

TrialDesign design_trials(const readout::Recording& recording,
                          const std::vector<std::string>& run_names, Executor& executor) {
  const readout::Design model(recording);
  const Index shown = count_of(model.shown());
  MatrixXd nuisance = nuisance_basis(model, 1 + recording.nuisance.cols());
  TrialDesign design{recording.responses, recording.outputs, shown,
                     model.trials(),      model.stimuli(),   std::move(nuisance)};
  MatrixXd information = MatrixXd::Zero(shown, shown);
  for (const auto& run : model.runs()) {
    information += information_in(index_range(run.start, run.size), design, executor);
  }
  for (const auto& run : model.runs()) {
    const Indices trials = index_range(run.start, run.size);
    MatrixXd inverse =
        invert_information(information - information_in(trials, design, executor), executor);
    if (inverse.size() == 0 || inverse.maxCoeff() > kLostVariance) {
      throw Error("nuisance",
                  text("Without run ", quote(run_names[recording.runs[design.rows[run.start]]]),
                       ", some difference between the stimuli cannot be told from `nuisance`."),
                  "Leave out regressors that follow the stimuli, or use fewer of them.");
    }
    const Index others_freedom = model.freedom() - (run.size - run.rank) - (shown - 1);
    design.runs.push_back({trials, std::move(inverse), others_freedom});
  }
  design.inverse = invert_information(information, executor);
  return design;
}

Indices usable_voxels(const TrialDesign& design, Indices voxels) {
  return filtered(std::move(voxels), [&](Index voxel) {
    return std::binary_search(design.usable.begin(), design.usable.end(), voxel);
  });
}

MatrixXd voxel_trials(const TrialDesign& design, const Indices& voxels) {
  MatrixXd trials(voxels.size(), design.rows.size());
  for (Index row = 0; row < trials.rows(); ++row) {
    const auto own = design.responses.col(voxels[row]);
    for (Index trial = 0; trial < trials.cols(); ++trial)
      trials(row, trial) = own[design.rows[trial]];
  }
  remove_nuisance(design, trials);
  return trials;
}

MatrixXd stimulus_sums(const MatrixXd& trials, const TrialDesign& design, const Indices& chosen) {
  MatrixXd sums = MatrixXd::Zero(trials.rows(), design.shown);
  for (const Index trial : chosen) sums.col(design.stimuli[trial]) += trials.col(trial);
  return sums;
}

MatrixXd stimulus_sums(const MatrixXd& trials, const TrialDesign& design) {
  return stimulus_sums(trials, design, index_range(0, trials.cols()));
}

MatrixXd trial_residuals(MatrixXd trials, const MatrixXd& patterns, const TrialDesign& design) {
  for (Index trial = 0; trial < trials.cols(); ++trial) {
    trials.col(trial) -= patterns.col(design.stimuli[trial]);
  }
  remove_nuisance(design, trials);
  return trials;
}

}  // namespace repcompare
