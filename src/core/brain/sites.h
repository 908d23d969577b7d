#pragma once

// Cross-validated kernels of many sets of voxels, such as searchlight spheres or time points.

#include <vector>

#include "brain/trials.h"

namespace repcompare {

// `values` is a covariance, residuals in rows, or empty. Column v of the responses belongs to its
// column v modulo their number, so that one matrix serves the channels at all times.
struct Whitening {
  enum class Source { kNone, kCovariance, kResiduals, kOtherRuns } source;
  MatrixView values;
};

// Writes a stimuli x stimuli kernel for each site, a list of columns of the responses. A site
// without a usable voxel is NaN. Progress is in per cent.
void site_kernels(const TrialDesign& design, const Whitening& whitening,
                  const std::vector<Indices>& sites, double* kernels, Executor& executor);

}  // namespace repcompare
