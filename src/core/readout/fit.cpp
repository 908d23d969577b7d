#include <cmath>
#include <utility>
#include <vector>

#include "linalg/constants.h"
#include "readout/ensemble.h"

namespace repcompare::readout {
namespace {

void record_estimates(const Ensemble& ensemble, const OutputBlock& block,
                      const Posterior& posterior, Index column, Estimates& estimates) {
  const VectorXd totals = 1 + signal_ratios(), shares = totals.cwiseInverse();
  const bool is_combined = estimates.weights.size() > 0 && column == estimates.weights.cols();
  for (Index col = 0; col < count_of(block.places); ++col) {
    const Index place = block.places[col];
    double noise = 0, variance = 0;
    for (Index i = 0; i < count_of(posterior.mixtures); ++i) {
      const Index mixture = posterior.mixtures[i];
      const auto weights = posterior.weights[i].col(col);
      const Mixture& own = ensemble.mixture(mixture);
      // A model that does not vary has no signal at any ratio.
      const bool varies = own.axes.values().size() > 0;
      const VectorXd forms = weights.cwiseProduct(block.mixtures[mixture].forms.col(col));
      noise += varies ? weights.dot(shares) : weights.sum();
      variance += varies ? forms.dot(totals) : forms.sum();
      if (is_combined) estimates.weights.row(place) += weights.sum() * own.weights.matrix();
    }
    estimates.noise(place, column) = noise;
    estimates.scale(place, column) =
        block.lengths[col] * std::sqrt(variance / ensemble.design().freedom());
    estimates.log_evidence(place, column) = posterior.log_evidence[col];
    estimates.intercepts[place] = block.means[col];
  }
}

void record_forecast(const Prediction& prediction, const OutputBlock& block, const Indices& outputs,
                     Forecast& forecast) {
  for (Index col = 0; col < count_of(block.places); ++col) {
    const Index output = outputs[block.places[col]];
    forecast.mean.col(output) =
        block.means[col] + block.lengths[col] * prediction.mean.col(col).array();
    forecast.sd.col(output) =
        block.lengths[col] * prediction.variance.col(col).cwiseMax(0).cwiseSqrt();
  }
}

}  // namespace

Estimates fit(const Models& models, const Recording& recording, bool combine,
              const Indices& targets, std::vector<Forecast>& forecasts, Executor& executor) {
  const Scope scope = combine ? Scope::kCombined : Scope::kEachModel;
  const Index outputs = count_of(recording.outputs);
  const MatrixXd each(outputs, count_readouts(models, scope));
  Estimates estimates{each, each, each, MatrixXd::Zero(outputs, combine ? count_of(models) : 0),
                      Array(outputs)};
  for_each_ensemble(models, recording, scope, executor, [&](Ensemble& ensemble, Index before) {
    if (!forecasts.empty()) ensemble.aim_at(targets);
    ensemble.for_each_block([&](const OutputBlock& block) {
      for (Index readout = 0; readout < ensemble.readouts(); ++readout) {
        const Posterior posterior = ensemble.posterior(block, readout);
        record_estimates(ensemble, block, posterior, before + readout, estimates);
        for (Forecast& forecast : forecasts) {
          if (forecast.readout != before + readout) continue;
          record_forecast(ensemble.predict(block, posterior), block, recording.outputs, forecast);
        }
      }
    });
  });
  return estimates;
}

// With the roles of stimuli and runs exchanged, the large factor is the one that costs nothing.
Array repeatable_shares(const Recording& recording, Executor& executor) {
  Recording exchanged = recording;
  std::swap(exchanged.stimuli, exchanged.runs);
  for (Index trial = 0; trial < count_of(recording.stimuli); ++trial) {
    if (recording.stimuli[trial] < 0) exchanged.stimuli[trial] = -1;
  }
  const Design design(recording), within_stimuli(exchanged);
  const Axes runs = stimulus_axes(within_stimuli, count_of(recording.outputs), executor);
  const Index left = within_stimuli.freedom() - runs.values().size();
  if (left < 1) return Array::Constant(count_of(recording.outputs), kUndefined);
  const Summary summary = within_stimuli.summarise(recording.outputs, executor);
  const Array unexplained =
      runs.project(summary.sums, executor).remainder *
      (summary.lengths / design.lengths(recording.outputs, executor)).square();
  return 1 - unexplained * design.freedom() / left;
}

}  // namespace repcompare::readout
