#include <algorithm>
#include <utility>

#include "linalg/constants.h"
#include "readout/ensemble.h"
#include "readout/held_out.h"

namespace repcompare::readout {
namespace {

void record_estimates(const Posterior& posterior, const OutputBlock& block, Index freedom,
                      Index readout, Fit& fit) {
  const Index width = count_of(block.places), models = posterior.parts[0].mixture.weights.size();
  Array noise = Array::Zero(width), variance = noise;
  MatrixXd shares = MatrixXd::Zero(width, models);
  for (const auto& [mixture, weighed, weights] : posterior.parts) {
    const Array totals = 1 + mixture.ratios;
    noise += (weights.array().colwise() / totals).colwise().sum();
    variance += (weights.cwiseProduct(weighed.forms).array().colwise() * totals).colwise().sum();
    shares += weights.colwise().sum().transpose() * mixture.weights.matrix().transpose();
  }
  set_rows(fit.noise.col(readout), block.places, noise);
  set_rows(fit.scale.col(readout), block.places, block.lengths * (variance / freedom).sqrt());
  set_rows(fit.log_evidence.col(readout), block.places, posterior.log_evidence);
  set_rows(fit.intercepts, block.places, block.means);
  if (fit.weights.size() > 0 && readout == models) set_rows(fit.weights, block.places, shares);
}

void record_forecast(const Prediction& prediction, const OutputBlock& block, Forecast& forecast) {
  for (Index col = 0; col < count_of(block.outputs); ++col) {
    forecast.mean.col(block.outputs[col]) =
        block.means[col] + block.lengths[col] * prediction.mean.col(col).array();
    forecast.sd.col(block.outputs[col]) =
        block.lengths[col] * prediction.variance.col(col).cwiseMax(0).cwiseSqrt();
  }
}

// With the roles of stimuli and runs exchanged, the large factor is the one that costs nothing.
Array repeatable_shares(const Recording& recording, Executor& executor) {
  const Design design(recording);
  if (count_of(design.shown()) == design.size()) return {};
  Recording exchanged = recording;
  std::swap(exchanged.stimuli, exchanged.runs);
  for (Index trial = 0; trial < count_of(recording.stimuli); ++trial) {
    if (recording.stimuli[trial] < 0) exchanged.stimuli[trial] = -1;
  }
  const Design within_stimuli(exchanged);
  const Axes runs = stimulus_axes(within_stimuli, count_of(recording.outputs), executor);
  const Index left = within_stimuli.freedom() - runs.values().size();
  if (left < 1) return Array::Constant(count_of(recording.outputs), kUndefined);
  const Summary summary = within_stimuli.summarise(recording.outputs, executor);
  const Array unexplained =
      runs.project(summary.sums, executor).remainder *
      (summary.lengths / design.lengths(recording.outputs, executor)).square();
  return 1 - unexplained * design.freedom() / left;
}

}  // namespace

Fit fit(const Models& models, const Recording& recording, FitOptions options, Executor& executor) {
  const Scope scope = options.combine ? Scope::kCombined : Scope::kEachModel;
  Index folds = 0;
  for (const Index fold : options.folds) folds = std::max(folds, fold + 1);
  executor.expect_units((options.assess ? 1 + folds : 1) * count_ensembles(models, scope));

  const Index outputs = count_of(recording.outputs);
  const MatrixXd each(outputs, count_of(models) + (options.combine ? 1 : 0));
  Fit result{each, each, each, MatrixXd(outputs, options.combine ? count_of(models) : 0),
             VectorXd(outputs)};
  for_each_ensemble(models, recording, scope, executor, [&](Ensemble& ensemble, Index before) {
    if (!options.forecasts.empty()) ensemble.aim_at(options.targets);
    ensemble.for_each_block([&](const OutputBlock& block) {
      for (Index readout = 0; readout < ensemble.readouts(); ++readout) {
        const Posterior posterior = ensemble.posterior(block, readout);
        record_estimates(posterior, block, ensemble.design().freedom(), before + readout, result);
        for (Forecast& forecast : options.forecasts) {
          if (forecast.readout != before + readout) continue;
          record_forecast(ensemble.predict(posterior), block, forecast);
        }
      }
    });
  });
  if (!options.assess) return result;
  if (folds > 0) result.held_out = cross_validate(models, recording, options, folds, executor);
  if (!options.classify) result.ceiling = repeatable_shares(recording, executor);
  return result;
}

}  // namespace repcompare::readout
