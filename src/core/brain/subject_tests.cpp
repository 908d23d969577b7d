#include "brain/subject_tests.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/column_blocks.h"
#include "linalg/order.h"
#include "linalg/products.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;

// Enough to learn the noise's structure to a few per cent. A prime keeps the picks from falling in
// step with the channels of a time course.
constexpr Index kNoiseVoxels = 2039;

std::vector<std::pair<Index, Index>> pairs_among(Index count) {
  std::vector<std::pair<Index, Index>> pairs;
  for (Index second = 1; second < count; ++second) {
    for (Index first = 0; first < second; ++first) pairs.emplace_back(first, second);
  }
  return pairs;
}

// Voxels x pairs of groups: the part of the contrast that multiplies those two groups' runs.
MatrixXd products_of_groups(const MatrixXd& trials, const TrialDesign& design,
                            const RunWeights& weights, Index groups, Executor& executor) {
  std::vector<MatrixXd> sums(groups, MatrixXd::Zero(trials.rows(), design.shown));
  std::vector<MatrixXd> weighted = sums;
  for (std::size_t run = 0; run < design.runs.size(); ++run) {
    const MatrixXd own = stimulus_sums(trials, design, design.runs[run].trials);
    sums[run % groups] += own;
    multiply(own, weights[run], weighted[run % groups], executor, Update::kAdd);
  }
  MatrixXd products = MatrixXd::Zero(trials.rows(), groups * (groups - 1) / 2);
  Index pair = 0;
  for (const auto& [first, second] : pairs_among(groups)) {
    for (Index k = 0; k < design.shown; ++k) {
      products.col(pair) += weighted[first].col(k).cwiseProduct(sums[second].col(k)) +
                            weighted[second].col(k).cwiseProduct(sums[first].col(k));
    }
    ++pair;
  }
  return products;
}

MatrixXd shuffled_trials(const MatrixXd& trials, const TrialDesign& design,
                         const TrialShuffles& shuffles, Index draw) {
  MatrixXd shuffled(trials.rows(), trials.cols());
  for (Index run = 0; run < shuffles.signs.rows(); ++run) {
    for (const Index trial : design.runs[run].trials) {
      shuffled.col(trial) = shuffles.signs(run, draw) * trials.col(shuffles.orders[draw][trial]);
    }
  }
  return shuffled;
}

MatrixXd sample_of_voxels(const Searchlight& searchlight) {
  Indices used;
  for (const Indices& site : searchlight.sites) used.insert(used.end(), site.begin(), site.end());
  const Indices picked = thinned(distinct(std::move(used)), kNoiseVoxels);
  return voxel_trials(searchlight.design, usable_voxels(searchlight.design, picked));
}

// For each run, the covariance of its stimulus_sums() of noise, up to one factor. Each voxel's
// residuals have unit length, so that neither its units nor its signal matter.
std::vector<MatrixXd> noise_of_runs(const MatrixXd& trials, const TrialDesign& design,
                                    Executor& executor) {
  const MatrixXd patterns = product(stimulus_sums(trials, design), design.inverse, executor);
  MatrixXd residuals = trial_residuals(trials, patterns, design);
  const Array norms = residuals.rowwise().norm();
  residuals.array().colwise() *= (norms > 0).select(norms.inverse(), 0).eval();
  return mapped(design.runs, [&](const Run& run) {
    const MatrixXd sums = stimulus_sums(residuals, design, run.trials);
    return product(sums.transpose(), sums, executor);
  });
}

// The standard deviation of a voxel's contrast under that noise.
double contrast_spread(const RunWeights& weights, const std::vector<MatrixXd>& noise,
                       Executor& executor) {
  double variance = 0;
  for (const auto& [first, second] : pairs_among(count_of(noise))) {
    const MatrixXd both = weights[first] + weights[second].transpose();
    const MatrixXd left = product(noise[first], both, executor);
    variance += left.cwiseProduct(product(both, noise[second], executor)).sum();
  }
  // Trials that are fitted exactly have no noise.
  return std::sqrt(std::max(variance, 1e-60));
}

}  // namespace

SiteTests test_by_flipping_runs(const Searchlight& searchlight, const MatrixView& signs,
                                const ClusterRule& rule, Executor& executor) {
  const auto pairs = pairs_among(signs.rows());
  const Index count = count_of(pairs);
  const Index sites = count_of(searchlight.sites);
  MatrixXd pair_signs(count, signs.cols());
  for (Index k = 0; k < count; ++k) {
    pair_signs.row(k) = signs.row(pairs[k].first).cwiseProduct(signs.row(pairs[k].second));
  }
  MatrixXd terms(rule.thresholds.size(), count);
  Index first = 0;
  for (const RunWeights& weights : run_weights(searchlight, executor)) {
    const auto measure = [&](const MatrixXd& trials) {
      return products_of_groups(trials, searchlight.design, weights, signs.rows(), executor);
    };
    terms.middleRows(first, sites) = site_means(searchlight, count, measure, 0, executor);
    first += sites;
  }
  return test_signs(std::move(terms), pair_signs, rule, executor);
}

SiteTests test_by_shuffling_trials(const Searchlight& searchlight, const TrialShuffles& shuffles,
                                   const ClusterRule& rule, Executor& executor) {
  const TrialDesign& design = searchlight.design;
  const std::vector<RunWeights> weights = run_weights(searchlight, executor);
  const Index models = count_of(weights);
  const MatrixXd sample = sample_of_voxels(searchlight);
  executor.expect_units(static_cast<double>(shuffles.orders.size()));

  const auto studentised = [&](Index first, Index count) {
    const auto measure = [&](const MatrixXd& trials) {
      MatrixXd contrasts(trials.rows(), models * count);
      for (Index k = 0; k < count; ++k) {
        contrasts.middleCols(k * models, models) = voxel_contrasts(
            shuffled_trials(trials, design, shuffles, first + k), design, weights, executor);
      }
      return contrasts;
    };
    MatrixXd means =
        site_means(searchlight, models * count, measure, static_cast<double>(count), executor);
    for (Index k = 0; k < count; ++k) {
      const std::vector<MatrixXd> noise =
          noise_of_runs(shuffled_trials(sample, design, shuffles, first + k), design, executor);
      for (Index model = 0; model < models; ++model) {
        means.col(k * models + model) /= contrast_spread(weights[model], noise, executor);
      }
    }
    means.resize(means.rows() * models, count);  // The entries stay where they are.
    return means;
  };

  // Draws of their own set the scales, so that the observed draw and the tested ones stay alike.
  const Index draws = shuffles.signs.cols() - shuffles.pilots;
  MatrixXd squares(rule.thresholds.size(), count_blocks(shuffles.pilots, kDrawsAtOnce));
  for_blocks(shuffles.pilots, kDrawsAtOnce, executor, [&](Index first, Index count) {
    squares.col(first / kDrawsAtOnce) = studentised(draws + first, count).rowwise().squaredNorm();
  });
  const Array scales = (squares.rowwise().sum() / static_cast<double>(shuffles.pilots)).cwiseSqrt();
  const auto scaled = [&](Index first, Index count) -> MatrixXd {
    return studentised(first, count).array().colwise() / scales;
  };
  return test_draws(scaled, draws, rule, executor);
}

}  // namespace repcompare
