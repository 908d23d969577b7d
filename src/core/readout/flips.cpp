// A test against noise alone. A model's score is the slope of its pooled log evidence at no signal:
// the sum over pairs of trials of the model's covariance times the outputs'. Only pairs from
// different runs count, so the score is 0 on average whatever the noise does within runs. Flipping
// the signs of whole runs then gives its exact distribution. Where runs are too few for that,
// stretches of whitened trials are flipped, and in a single run these take the place of runs.

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>
#include <vector>

#include "readout/autocorrelation.h"
#include "readout/axes.h"
#include "readout/signal_prior.h"

namespace repcompare::readout {
namespace {

// Fewer runs cannot reach p < 0.05.
constexpr Index kRunsToFlip = 6;

// Enough for p < 0.001. Longer stretches keep more of what whitening has missed.
constexpr Index kStretches = 12;

using Flip = std::vector<bool>;

// For each trial, the `unit` that flips with it, and its `group`, within which pairs do not count.
struct FlipPlan {
  Indices units, groups;
  Index count;
};

FlipPlan plan_flips(const Recording& recording, const Design& design) {
  const Indices& trials = design.trials();
  // A run of a single stimulus adds nothing to any score.
  std::map<Index, Index> informative;
  for (Index t = 1; t < design.size(); ++t) {
    const Index run = recording.runs[trials[t]];
    if (run == recording.runs[trials[t - 1]] && design.slots()[t] != design.slots()[t - 1]) {
      informative.emplace(run, count_of(informative));
    }
  }
  const Index count = count_of(informative);
  Indices runs;
  for (const Index trial : trials) runs.push_back(informative[recording.runs[trial]]);
  if (count >= kRunsToFlip) return {runs, runs, count};
  Indices stretches;
  const Index wanted = std::min(kStretches, design.size());
  for (Index t = 0; t < design.size(); ++t) stretches.push_back(t * wanted / design.size());
  return {stretches, count > 1 ? runs : stretches, wanted};
}

// The first flips nothing. Flipping everything changes no score, so the first unit always stays.
std::vector<Flip> draw_flips(Index units, Index count, std::uint64_t seed) {
  const double wanted = std::min(count + 1.0, std::pow(2.0, units - 1));
  std::vector<Flip> flips{Flip(units)};
  std::set<Flip> seen(flips.begin(), flips.end());
  std::mt19937_64 generator(seed);
  while (count_of(flips) < wanted) {
    throw_if_cancelled();
    Flip flip(units);
    for (Index unit = 1; unit < units; ++unit) flip[unit] = generator() >> 63;
    if (seen.insert(flip).second) flips.push_back(flip);
  }
  return flips;
}

MatrixXd gram_of_trials(const MatrixXd& coordinates, Executor& executor) {
  MatrixXd gram(coordinates.rows(), coordinates.rows());
  outer_product(coordinates, gram, executor);
  return gram;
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

VectorXd scores_under(const std::vector<Flip>& flips, const MatrixXd& terms, Executor& executor) {
  constexpr Index kFlipsPerBlock = 1024;
  VectorXd scores(flips.size());
  for (Index first = 0; first < scores.size(); first += kFlipsPerBlock) {
    MatrixXd signs(terms.rows(), std::min(kFlipsPerBlock, scores.size() - first));
    for (Index col = 0; col < signs.cols(); ++col) {
      for (Index unit = 0; unit < signs.rows(); ++unit) {
        signs(unit, col) = flips[first + col][unit] ? -1 : 1;
      }
    }
    scores.segment(first, signs.cols()) =
        product(terms, signs, executor).cwiseProduct(signs).colwise().sum();
  }
  return scores;
}

}  // namespace

MatrixXd flipped_scores(const Models& models, const Recording& recording, double autocorrelation,
                        Index count, std::uint64_t seed, Executor& executor) {
  // Fitted to noise alone, it is the same for every flip of the runs.
  if (std::isnan(autocorrelation)) autocorrelation = noise_autocorrelation(recording, executor).at;
  const Design design(recording, autocorrelation);
  const FlipPlan plan = plan_flips(recording, design);
  const std::vector<Flip> flips = draw_flips(plan.count, count, seed);
  const MatrixXd outputs =
      gram_of_trials(design.output_coordinates(recording.outputs, executor), executor);
  MatrixXd scores(models.size(), flips.size());
  for (Index k = 0; k < scores.rows(); ++k) {
    const MatrixXd factor = Signal(models[k], design, executor).factor();
    const MatrixXd terms =
        score_terms(gram_of_trials(design.signal_coordinates(factor), executor), outputs, plan);
    scores.row(k) = scores_under(flips, terms, executor);
    executor.report_done(1);
  }
  return scores;
}

}  // namespace repcompare::readout
