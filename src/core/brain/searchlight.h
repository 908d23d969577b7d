#pragma once

// The contrast at many sites, straight from the trials. It is linear in a site's kernel, which is
// a mean over voxels. So each voxel is scored once, a block at a time, and no kernel is formed.

#include <functional>
#include <vector>

#include "brain/trials.h"

namespace repcompare {

struct Searchlight {
  TrialDesign design;
  std::vector<Indices> sites;  // Columns of the responses.
  std::vector<MatrixView> models, controls;
};

// Sites x models, as contrast_scores() gives for site_kernels() without whitening. Progress is in
// per cent.
Eigen::MatrixXd site_contrasts(const Searchlight& searchlight, Executor& executor);

// For each voxel, the `usable` ones within `radius` of it, or none if it is not usable itself.
// `places` (voxels x 3) counts steps on a grid from 0, and the columns of `axes` are those steps in
// the radius's units. Progress is in per cent.
std::vector<Indices> voxel_spheres(const Indices& usable, const MatrixView& places,
                                   const MatrixView& axes, double radius, Executor& executor);

// A voxel's contrast is the sum of x_r' W_r x_q over all runs r and q that differ, where x holds a
// run's stimulus_sums(). This is W for each run of one model.
using RunWeights = std::vector<Eigen::MatrixXd>;
std::vector<RunWeights> run_weights(const Searchlight& searchlight, Executor& executor);

// Voxels x models.
Eigen::MatrixXd voxel_contrasts(const Eigen::MatrixXd& trials, const TrialDesign& design,
                                const std::vector<RunWeights>& models, Executor& executor);

// Sites x `count`: the means over each site's usable voxels of what `measure` gives (voxels x
// count) for their trials. NaN where there are none. The whole is `work` units.
using VoxelMeasure = std::function<Eigen::MatrixXd(const Eigen::MatrixXd& trials)>;
Eigen::MatrixXd site_means(const Searchlight& searchlight, Index count, const VoxelMeasure& measure,
                           double work, Executor& executor);

}  // namespace repcompare
