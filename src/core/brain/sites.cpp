#include "brain/sites.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "brain/precision.h"
#include "linalg/constants.h"
#include "linalg/products.h"
#include "runtime/error.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;

// With fewer degrees of freedom, the inverse of an estimated variance has no finite mean.
constexpr Index kLeastResidualFreedom = 3;

// What rounding may leave of a voxel's values when they are fitted exactly.
constexpr double kFitRounding = 1e-13;

void check_residual_freedom(Index freedom) {
  if (freedom >= kLeastResidualFreedom) return;
  throw Error(
      "runs",
      text("The residuals have ", std::max<Index>(freedom, 0),
           freedom == 1 ? " degree" : " degrees", " of freedom, too few to whiten by."),
      "That takes more runs or repeats, or else other residuals or a covariance as `whiten`.");
}

std::optional<Precision> given_precision(const Whitening& whitening, const Indices& voxels,
                                         Executor& executor) {
  const MatrixView& values = whitening.values;
  const Index count = count_of(voxels);
  const auto column = [&](Index k) { return voxels[k] % values.cols(); };
  if (whitening.source == Whitening::Source::kCovariance) {
    const auto entry = [&](Index row, Index col) { return values(column(row), column(col)); };
    return Precision::of_covariance(MatrixXd::NullaryExpr(count, count, entry), executor);
  }
  if (whitening.source != Whitening::Source::kResiduals) return std::nullopt;
  check_residual_freedom(values.rows() - 1);
  MatrixXd residuals = MatrixXd::Zero(count, values.rows());
  for (Index row = 0; row < count; ++row) {
    const Array own = values.col(column(row));
    if (own.allFinite() && own.maxCoeff() > own.minCoeff()) residuals.row(row) = own - own.mean();
  }
  return Precision::of_residuals(std::move(residuals), values.rows() - 1.0, executor);
}

Array voxel_sizes(const MatrixXd& trials) {
  Array sizes = Array::Zero(trials.rows());
  for (Index trial = 0; trial < trials.cols(); ++trial) sizes += trials.col(trial).array().abs();
  return sizes;
}

// Residuals that included `run` would fit its noise, and so bias its product with the others.
Precision precision_without(const Run& run, const MatrixXd& other_sums, const MatrixXd& trials,
                            const TrialDesign& design, Executor& executor) {
  check_residual_freedom(run.others_freedom);
  const MatrixXd patterns = product(other_sums, run.others_inverse, executor);
  MatrixXd residuals = trial_residuals(trials, patterns, design);
  for (const Index trial : run.trials) residuals.col(trial).setZero();
  const Array varies = (voxel_sizes(residuals) > kFitRounding * voxel_sizes(trials)).cast<double>();
  residuals.array().colwise() *= varies;
  return Precision::of_residuals(std::move(residuals), run.others_freedom, executor);
}

// For centred patterns U, a run's sums by stimulus have the expectation G U, where G is that run's
// information. Times the other runs' estimate of U they have G U U', and the G add up.
MatrixXd site_kernel(const Indices& voxels, const TrialDesign& design, const Whitening& whitening,
                     Executor& executor) {
  const Index size = design.shown;
  if (voxels.empty()) return MatrixXd::Constant(size, size, kUndefined);
  std::optional<Precision> precision = given_precision(whitening, voxels, executor);
  const MatrixXd trials = voxel_trials(design, voxels), sums = stimulus_sums(trials, design);
  MatrixXd own, others, crossed(size, size), products = MatrixXd::Zero(size, size);
  for (const Run& run : design.runs) {
    own = stimulus_sums(trials, design, run.trials);
    others = sums - own;
    if (whitening.source == Whitening::Source::kOtherRuns) {
      precision = precision_without(run, others, trials, design, executor);
    }
    if (precision) own = precision->times(own, executor);
    multiply(own.transpose(), others, crossed, executor);
    multiply(crossed, run.others_inverse, products, executor, tuned::Update::kAdd);
    executor.report_done(1);
  }
  multiply(design.inverse, products, crossed, executor);
  crossed /= 2.0 * static_cast<double>(voxels.size());
  return crossed + crossed.transpose();
}

}  // namespace

void site_kernels(const TrialDesign& design, const Whitening& whitening,
                  const std::vector<Indices>& sites, double* kernels, Executor& executor) {
  const Index size = design.shown;
  executor.expect_units(static_cast<double>(sites.size() * design.runs.size()));
  const auto fill = [&](Index site) {
    Eigen::Map<MatrixXd>(kernels + site * size * size, size, size) =
        site_kernel(usable_voxels(design, sites[site]), design, whitening, executor);
  };
  // A single site leaves the threads to its products.
  if (sites.size() == 1) return fill(0);
  executor.for_each(count_of(sites), fill);
}

}  // namespace repcompare
