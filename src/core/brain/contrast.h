#pragma once

// The contrast tr(K G): a score that is linear in a measured kernel K, so that noise of any
// structure leaves its expectation at 0. Kernels are symmetric and may hold NaN, on the diagonal
// for a missing stimulus and elsewhere for a pair that is left out.

#include <vector>

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// G: the centred `model` less what the identity and the `controls` explain of it, with unit norm.
// It is zero at whatever the model or a control lacks. A model that sets all stimuli equally far
// apart asks for any difference that the controls do not explain. G is NaN where nothing is left of
// the model.
Eigen::MatrixXd contrast_weights(const MatrixView& model, const std::vector<MatrixView>& controls);

struct ContrastJob {
  std::vector<MatrixView> kernels, models, controls;
  std::vector<Indices> absent;  // The stimuli that each sample leaves out.
};

// Kernels x (models x samples), the models varying fastest. All kernels must lack the same cells.
// A unit of work is one score.
Eigen::MatrixXd contrast_scores(const ContrastJob& job, Executor& executor);

}  // namespace repcompare
