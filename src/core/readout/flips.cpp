// A test against noise alone. A model's score is the slope of its pooled log evidence at no signal:
// the sum over pairs of trials of the model's covariance times the outputs'. Only pairs from
// different runs count, so the score is 0 on average whatever the noise does within runs. Flipping
// the signs of whole runs then gives its exact distribution. Where runs are too few for that,
// stretches of whitened trials are flipped, and in a single run these take the place of runs.

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <vector>

#include "linalg/products.h"
#include "readout/autocorrelation.h"
#include "readout/evidence.h"

namespace repcompare::readout {
namespace {

// Fewer runs cannot reach p < 0.05.
constexpr Index kRunsToFlip = 6;

// Enough for p < 0.001. Longer stretches keep more of what whitening has missed.
constexpr Index kStretches = 12;

// Units x flips.
using FlipSigns = Eigen::Matrix<signed char, Eigen::Dynamic, Eigen::Dynamic>;

// For each trial, the `unit` that flips with it, and its `group`, within which pairs do not count.
struct FlipPlan {
  Indices units, groups;
  Index count;
};

FlipPlan plan_flips(const Design& design) {
  Indices runs(design.size());
  Index count = 0;
  for (const Design::Run& run : design.runs()) {
    const auto first = design.stimuli().begin() + run.start;
    // A run of a single stimulus adds nothing to any score.
    if (std::count(first, first + run.size, *first) == run.size) continue;
    std::fill_n(runs.begin() + run.start, run.size, count++);
  }
  if (count >= kRunsToFlip) return {runs, runs, count};
  Indices stretches;
  const Index wanted = std::min(kStretches, design.size());
  for (Index t = 0; t < design.size(); ++t) stretches.push_back(t * wanted / design.size());
  return {stretches, count > 1 ? runs : stretches, wanted};
}

// The first flips nothing. Flipping everything changes no score, so the first unit always stays.
FlipSigns draw_flips(Index units, Index count, std::uint64_t seed) {
  const auto wanted = static_cast<Index>(std::min(count + 1.0, std::pow(2.0, units - 1)));
  FlipSigns flips = FlipSigns::Ones(units, wanted);
  std::set<std::vector<signed char>> seen;
  std::mt19937_64 generator(seed);
  for (Index col = 0; col < wanted; ++col) {
    signed char* signs = flips.col(col).data();
    while (!seen.emplace(signs, signs + units).second) {
      throw_if_cancelled();
      std::generate(signs + 1, signs + units, [&] { return generator() >> 63 ? -1 : 1; });
    }
  }
  return flips;
}

// Trials x trials, of `count` vectors of which `coordinates` gives each in turn.
template <class Coordinates>
MatrixXd gram_of_trials(Index trials, Index count, Executor& executor,
                        const Coordinates& coordinates) {
  MatrixXd columns(trials, count);
  for_each_column(trials, count, executor, [&](Index col) { columns.col(col) = coordinates(col); });
  return outer_product(columns, executor);
}

// The score's terms for each pair of units, scaled so that it has a variance of 1 over all flips.
MatrixXd score_terms(const MatrixXd& model, const MatrixXd& outputs, const FlipPlan& plan) {
  MatrixXd terms = MatrixXd::Zero(plan.count, plan.count);
  for (Index j = 0; j < model.cols(); ++j) {
    for (Index i = 0; i < model.rows(); ++i) {
      if (plan.groups[i] == plan.groups[j]) continue;
      terms(plan.units[i], plan.units[j]) += model(i, j) * outputs(i, j);
    }
  }
  terms.diagonal().setZero();
  const double spread = std::sqrt(2.0) * terms.norm();
  const bool is_rounding = spread <= 1e-10 * model.diagonal().dot(outputs.diagonal());
  return terms *= is_rounding ? 0 : 1 / spread;
}

}  // namespace

MatrixXd flipped_scores(const Models& models, const Recording& recording, double autocorrelation,
                        Index count, std::uint64_t seed, Executor& executor) {
  // Fitted to noise alone, it is the same for every flip of the runs.
  if (std::isnan(autocorrelation)) autocorrelation = noise_autocorrelation(recording, executor).at;
  const Design design(recording, autocorrelation);
  const FlipPlan plan = plan_flips(design);
  const FlipSigns flips = draw_flips(plan.count, count, seed);
  const MatrixXd outputs =
      gram_of_trials(design.size(), count_of(recording.outputs), executor,
                     [&](Index col) { return design.read(recording.outputs[col]).coordinates; });
  MatrixXd scores(models.size(), flips.cols());
  for (Index k = 0; k < scores.rows(); ++k) {
    const MatrixXd factor = model_factor(models[k], design, executor);
    const auto signal = [&](Index col) { return design.signal_coordinates(factor.col(col)); };
    const MatrixXd terms =
        score_terms(gram_of_trials(design.size(), factor.cols(), executor, signal), outputs, plan);
    for_column_blocks(terms.size(), flips.cols(), executor, [&](Index first, Index width) {
      const MatrixXd signs = flips.middleCols(first, width).cast<double>();
      scores.row(k).segment(first, width) =
          product(terms, signs, executor).cwiseProduct(signs).colwise().sum();
    });
    executor.report_done(1);
  }
  return scores;
}

}  // namespace repcompare::readout
