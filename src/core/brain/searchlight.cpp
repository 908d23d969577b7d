#include "brain/searchlight.h"

#include <algorithm>

#include "brain/contrast.h"
#include "linalg/column_blocks.h"
#include "linalg/products.h"
#include "runtime/ranges.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;

// A block's trials stay in the cache.
constexpr Index kVoxelsAtOnce = 120;

using GridPlace = Eigen::Array<Index, 3, 1>;

// The steps within `radius` that a grid of `size` has room for.
std::vector<GridPlace> steps_within(double radius, const Eigen::Matrix3d& axes,
                                    const GridPlace& size) {
  // Files hold their axes in single precision.
  const double limit = radius * (1 + 1e-6);
  std::vector<GridPlace> steps;
  for (Index k = 1 - size[2]; k < size[2]; ++k) {
    throw_if_cancelled();
    for (Index j = 1 - size[1]; j < size[1]; ++j) {
      for (Index i = 1 - size[0]; i < size[0]; ++i) {
        const GridPlace step(i, j, k);
        if ((axes * step.cast<double>().matrix()).norm() <= limit) steps.push_back(step);
      }
    }
  }
  return steps;
}

}  // namespace

std::vector<Indices> voxel_spheres(const Indices& usable, const MatrixView& places,
                                   const MatrixView& axes, double radius, Executor& executor) {
  const auto place_of = [&](Index voxel) -> GridPlace { return places.row(voxel).cast<Index>(); };
  const GridPlace size = places.colwise().maxCoeff().array().cast<Index>() + 1;
  const auto cell = [&](const GridPlace& at) {
    return at[0] + size[0] * (at[1] + size[1] * at[2]);
  };
  Indices grid(size.prod(), -1);
  for (const Index voxel : usable) grid[cell(place_of(voxel))] = voxel;
  const std::vector<GridPlace> steps = steps_within(radius, axes, size);
  std::vector<Indices> spheres(places.rows());
  executor.expect_units(static_cast<double>(usable.size()));
  executor.for_each(count_of(usable), [&](Index k) {
    const Index centre = usable[k];
    const GridPlace middle = place_of(centre);
    for (const GridPlace& step : steps) {
      const GridPlace at = middle + step;
      if ((at >= 0 && at < size).all() && grid[cell(at)] >= 0) {
        spheres[centre].push_back(grid[cell(at)]);
      }
    }
    executor.report_done(1);
  });
  return spheres;
}

// This is the trace of G times site_kernel()'s sum over runs.
std::vector<RunWeights> run_weights(const Searchlight& searchlight, Executor& executor) {
  const TrialDesign& design = searchlight.design;
  return mapped(searchlight.models, [&](const MatrixView& model) {
    const MatrixXd half =
        product(design.inverse, contrast_weights(model, searchlight.controls), executor);
    return mapped(design.runs,
                  [&](auto& run) { return product(half, run.others_inverse, executor); });
  });
}

MatrixXd voxel_contrasts(const MatrixXd& trials, const TrialDesign& design,
                         const std::vector<RunWeights>& models, Executor& executor) {
  const MatrixXd all = stimulus_sums(trials, design);
  MatrixXd contrasts = MatrixXd::Zero(trials.rows(), count_of(models));
  MatrixXd weighted(all.rows(), all.cols());
  for (std::size_t run = 0; run < design.runs.size(); ++run) {
    const MatrixXd own = stimulus_sums(trials, design, design.runs[run].trials);
    for (Index model = 0; model < contrasts.cols(); ++model) {
      multiply(own, models[model][run], weighted, executor);
      for (Index k = 0; k < all.cols(); ++k) {
        contrasts.col(model) += weighted.col(k).cwiseProduct(all.col(k) - own.col(k));
      }
    }
  }
  return contrasts;
}

MatrixXd site_means(const Searchlight& searchlight, Index count, const VoxelMeasure& measure,
                    double work, Executor& executor) {
  const TrialDesign& design = searchlight.design;
  const Index usable = count_of(design.usable);
  // The last row counts the usable voxels.
  MatrixXd values = MatrixXd::Zero(count + 1, design.responses.cols());
  for_blocks(usable, kVoxelsAtOnce, executor, [&](Index first, Index size) {
    const Indices voxels(design.usable.begin() + first, design.usable.begin() + first + size);
    const MatrixXd found = measure(voxel_trials(design, voxels));
    for (Index row = 0; row < size; ++row) values.col(voxels[row]) << found.row(row).transpose(), 1;
    executor.report_done(work * size / usable);
  });
  MatrixXd means(count_of(searchlight.sites), count);
  executor.for_each(means.rows(), [&](Index site) {
    Eigen::VectorXd sums = Eigen::VectorXd::Zero(count + 1);
    for (const Index voxel : searchlight.sites[site]) sums += values.col(voxel);
    means.row(site) = sums.head(count) / sums[count];
  });
  return means;
}

MatrixXd site_contrasts(const Searchlight& searchlight, Executor& executor) {
  const std::vector<RunWeights> models = run_weights(searchlight, executor);
  const auto measure = [&](const MatrixXd& trials) {
    return voxel_contrasts(trials, searchlight.design, models, executor);
  };
  return site_means(searchlight, count_of(models), measure, 100, executor);
}

}  // namespace repcompare
