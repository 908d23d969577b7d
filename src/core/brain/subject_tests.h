#pragma once

// Tests of one subject's contrasts at many sites. In both, the first draw changes nothing, and
// progress is in per cent.

#include <vector>

#include "brain/clusters.h"
#include "brain/searchlight.h"

namespace repcompare {

// Negates whole runs, which keeps whatever structure the noise has within them. `signs` is groups
// x draws, and run r is in group r modulo their number.
SiteTests test_by_flipping_runs(const Searchlight& searchlight, const MatrixView& signs,
                                const ClusterRule& rule, Executor& executor);

// Draws that shuffle the trials within each run, and negate some of the runs.
struct TrialShuffles {
  std::vector<Indices> orders;  // For each draw, whose responses each trial gets.
  MatrixView signs;             // Runs x draws.
  Index pilots;                 // So many of the last draws only set each site's scale.
};

// For runs that are too few to flip. Shuffling changes how the noise lines up with a model, so each
// draw's contrasts are divided by the spread that its own residuals imply.
SiteTests test_by_shuffling_trials(const Searchlight& searchlight, const TrialShuffles& shuffles,
                                   const ClusterRule& rule, Executor& executor);

}  // namespace repcompare
