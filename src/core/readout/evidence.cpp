#include "readout/evidence.h"

#include <cmath>
#include <functional>
#include <utility>

#include "linalg/constants.h"
#include "readout/autocorrelation.h"
#include "readout/axes.h"
#include "readout/maximise.h"
#include "runtime/error.h"

namespace repcompare::readout {
namespace {

// From ratios of signal to noise to the log evidence, ratios x outputs.
using EvidenceCurve = std::function<MatrixXd(const Array&)>;

// A grid comes first because the evidence can have several peaks, and is flat towards no signal.
double most_likely_noise(const EvidenceCurve& curve) {
  const Array grid = Array::LinSpaced(14, -12, 14);
  Index best = 0;
  const double top = curve(grid.exp()).rowwise().sum().maxCoeff(&best);
  const auto pooled = [&](double at) { return curve(Array::Constant(1, std::exp(at))).sum(); };
  const Peak peak = maximise(pooled, {grid[best], top}, grid[best] - 2, grid[best] + 2, 1e-5);
  return peak.value > 1e-6 ? 1 / (1 + std::exp(peak.at)) : 1;
}

void add_verdict(const Verdict& verdict, Index model, Evidence& evidence) {
  evidence.log_evidence.col(model) = verdict.log_evidence;
  evidence.noise[model] = verdict.noise;
}

// With room for the mixture, if that is wanted.
Evidence weigh_each(const Models& models, const Witness& witness, const EvidenceOptions& options,
                    Executor& executor) {
  const Index count = count_of(models) + (options.mixture ? 1 : 0);
  Evidence evidence{MatrixXd(witness.summary.sums.cols(), count), Array(count),
                    witness.design.autocorrelation()};
  for (Index k = 0; k < count_of(models); ++k) {
    MatrixXd factor = model_factor(models[k], witness.design, executor);
    add_verdict(witness.weigh(std::move(factor), options.noise_prior, executor), k, evidence);
    if (std::isnan(evidence.noise[k])) {
      throw Error("zero",
                  text("Kernel ", quote(models[k].name),
                       " predicts no difference between the stimuli of any run."),
                  "Leave it out: noise alone always has a log evidence of 0.");
    }
    executor.report_done(1);
  }
  return evidence;
}

// Whatever the outputs share beyond the leading model counts as dependence. A wrong prior on the
// noise would look like that too, so the share is always the learned one.
double redundancy_under_leader(const Models& models, const Indices& outputs, const Witness& witness,
                               const Evidence& evidence, bool is_learned, Executor& executor) {
  Index leader = 0;
  evidence.log_evidence.leftCols(count_of(models)).colwise().sum().maxCoeff(&leader);
  const MatrixXd factor = model_factor(models[leader], witness.design, executor);
  const double noise =
      is_learned ? evidence.noise[leader] : witness.weigh(factor, {}, executor).noise;
  return redundancy(witness.design, outputs, factor, noise, executor);
}

void add_mixtures(const Models& models, const std::vector<Witness>& subjects,
                  const Array& noise_prior, std::vector<Evidence>& all, Executor& executor) {
  const Terms terms = standardise(models, index_range(0, models[0].values.rows()));
  const MatrixXd weights = weights_from_others(terms, subjects, executor);
  for (Index s = 0; s < count_of(subjects); ++s) {
    all[s].weights = weights.col(s);
    const Signal signal(terms, all[s].weights, subjects[s].design, executor);
    add_verdict(subjects[s].weigh(signal.factor(), noise_prior, executor), count_of(models),
                all[s]);
  }
}

}  // namespace

Verdict Witness::weigh(MatrixXd factor, const Array& noise_prior, Executor& executor) const {
  const Axes axes(std::move(factor), design, summary.sums.cols(), executor);
  Projection data = axes.project(summary.sums, executor);
  MatrixXd& squares = data.coordinates = data.coordinates.cwiseAbs2();
  const EvidenceCurve curve = [&](const Array& ratios) {
    const MatrixXd shrinkage = axes.shrinkage(axes.strengths(ratios));
    return likelihood(shrinkage, squares, data.remainder, axes.freedom(), executor).logs;
  };
  const Array shares =
      noise_prior.size() > 0 ? noise_prior : Array(Array::Constant(1, most_likely_noise(curve)));
  const Odds odds = odds_from_logs(curve((1 - shares) / shares));
  const Array totals = odds.values.colwise().sum();
  const Array noise = odds.values.transpose().lazyProduct(shares.matrix()).array() / totals;
  return {odds.tops + (totals / shares.size()).log(),
          axes.values().size() > 0 ? noise.mean() : kUndefined};
}

std::vector<Evidence> weigh_models(const Models& models, const std::vector<Recording>& subjects,
                                   const EvidenceOptions& options, Executor& executor) {
  const Index passes = options.flips > 0 ? 2 : 1;
  executor.expect_units(count_of(subjects) * (passes * count_of(models) + options.mixture));
  std::vector<Evidence> all;
  std::vector<Witness> kept;
  for (Index s = 0; s < count_of(subjects); ++s) {
    const double autocorrelation =
        std::isnan(options.autocorrelation)
            ? fit_autocorrelation(models, subjects[s], options.noise_prior, executor)
            : options.autocorrelation;
    kept.emplace_back(subjects[s], autocorrelation, executor);
    all.push_back(weigh_each(models, kept.back(), options, executor));
    all[s].redundancy = redundancy_under_leader(models, subjects[s].outputs, kept.back(), all[s],
                                                options.noise_prior.size() == 0, executor);
    if (!options.mixture) kept.clear();
    if (options.flips == 0) continue;
    all[s].scores = flipped_scores(models, subjects[s], options.autocorrelation, options.flips,
                                   static_cast<std::uint64_t>(options.seeds[s]), executor);
  }
  if (options.mixture) add_mixtures(models, kept, options.noise_prior, all, executor);
  return all;
}

}  // namespace repcompare::readout
