#include "brain/sites.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "brain/precision.h"
#include "linalg/constants.h"
#include "linalg/products.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;

std::optional<Precision> given_precision(const Whitening& whitening, const Indices& voxels,
                                         Executor& executor) {
  const MatrixView& values = whitening.values;
  const auto count = static_cast<Index>(voxels.size());
  const auto column = [&](Index k) { return voxels[k] % values.cols(); };
  if (whitening.source == Whitening::Source::kCovariance) {
    const auto entry = [&](Index row, Index col) { return values(column(row), column(col)); };
    return Precision::of_covariance(MatrixXd::NullaryExpr(count, count, entry), executor);
  }
  if (whitening.source != Whitening::Source::kResiduals) return std::nullopt;
  MatrixXd residuals = MatrixXd::Zero(count, values.rows());
  for (Index row = 0; row < count; ++row) {
    const Array own = values.col(column(row));
    if (own.allFinite() && own.maxCoeff() > own.minCoeff()) residuals.row(row) = own - own.mean();
  }
  return Precision::of_residuals(std::move(residuals), values.rows() - 1.0, executor);
}

// Residuals that included `run` would fit its noise, and so bias its product with the others.
Precision precision_without(const Run& run, const MatrixXd& other_sums, const VoxelTrials& site,
                            const TrialDesign& design, Executor& executor) {
  MatrixXd patterns(other_sums.rows(), other_sums.cols());
  multiply(other_sums, run.others_inverse, patterns, executor);
  MatrixXd residuals = trial_residuals(site.trials, patterns, design);
  for (const Index trial : run.trials) residuals.col(trial).setZero();
  const Array varies = varies_beyond_fit(residuals, site.trials).cast<double>();
  residuals.array().colwise() *= varies;
  return Precision::of_residuals(std::move(residuals), run.others_freedom, executor);
}

// For centred patterns U, a run's sums by stimulus have the expectation G U, where G is that run's
// information. Times the other runs' estimate of U they have G U U', and the G add up.
MatrixXd site_kernel(const VoxelTrials& site, const TrialDesign& design, const Whitening& whitening,
                     Executor& executor) {
  const Index size = design.inverse.rows(), voxels = site.trials.rows();
  std::optional<Precision> precision = given_precision(whitening, site.voxels, executor);
  const MatrixXd sums = stimulus_sums(site.trials, design);
  MatrixXd own, others, crossed(size, size), products = MatrixXd::Zero(size, size);
  for (const Run& run : design.runs) {
    own = stimulus_sums(site.trials, design, run);
    others = sums - own;
    if (whitening.source == Whitening::Source::kOtherRuns) {
      precision = precision_without(run, others, site, design, executor);
    }
    if (precision) own = precision->times(own, executor);
    multiply(own.transpose(), others, crossed, executor);
    multiply(crossed, run.others_inverse, products, executor, tuned::Update::kAdd);
    executor.report_done(1);
  }
  multiply(design.inverse, products, crossed, executor);
  crossed /= 2.0 * static_cast<double>(voxels);
  return crossed + crossed.transpose();
}

}  // namespace

void site_kernels(const MatrixView& responses, const TrialDesign& design,
                  const Whitening& whitening, const std::vector<Indices>& sites, double* kernels,
                  Executor& executor) {
  const Index size = design.inverse.rows();
  const auto fill = [&](Index index) {
    Eigen::Map<MatrixXd> kernel(kernels + index * size * size, size, size);
    const VoxelTrials site = usable_voxels(responses, design, sites[index]);
    if (site.voxels.empty()) {
      kernel.setConstant(kUndefined);
    } else {
      kernel = site_kernel(site, design, whitening, executor);
    }
  };
  // A single site leaves the threads to its products.
  if (sites.size() == 1) return fill(0);
  executor.for_each(static_cast<Index>(sites.size()), fill);
}

}  // namespace repcompare
