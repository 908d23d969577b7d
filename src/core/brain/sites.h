#pragma once

// Cross-validated kernels of many sets of voxels, such as searchlight spheres or time points.

#include <vector>

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

using Indices = std::vector<Index>;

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

// `values` is a covariance, residuals in rows, or empty. Column v of the responses belongs to its
// column v modulo their number, so that one matrix serves the channels at all times.
struct Whitening {
  enum class Source { kNone, kCovariance, kResiduals, kOtherRuns } source;
  MatrixView values;
};

// Writes a stimuli x stimuli kernel for each site, a list of columns of `responses` (trials x
// voxels). Voxels that have missing values or only nuisance are left out, and a site that has no
// others is NaN. A unit of work is one run of one site.
void site_kernels(const MatrixView& responses, const TrialDesign& design,
                  const Whitening& whitening, const std::vector<Indices>& sites, double* kernels,
                  Executor& executor);

}  // namespace repcompare
