#include "readout/autocorrelation.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "linalg/order.h"
#include "readout/axes.h"
#include "readout/evidence.h"
#include "readout/signal_prior.h"

namespace repcompare::readout {
namespace {

// In nats. Independent noise gains more in about one study of 70.
constexpr double kClearGain = 3;

// These pin the autocorrelation down to about 0.02 / sqrt(trials).
constexpr Index kOutputsForAutocorrelation = 2048;

Peak best_autocorrelation(const std::function<double(double)>& log_likelihood) {
  const double independent = log_likelihood(0);
  const auto gain = [&](double at) { return log_likelihood(at) - independent; };
  return maximise(gain, {0, 0}, -0.95, 0.95, 2e-4);
}

double likelihood_with_means(const Witness& witness, Executor& executor) {
  const auto& [design, summary] = witness;
  const Axes axes = stimulus_axes(design, summary.sums.cols(), executor);
  const Array remainders = axes.project(summary.sums, executor).remainder;
  const Index means = axes.values().size();
  const Array logs = design.noise_likelihood(summary.lengths) - axes.values().log().sum() / 2 +
                     means * summary.lengths.log() -
                     (design.freedom() - means) * remainders.log() / 2;
  // An output without noise says nothing about it.
  return (remainders < 1e-10).select(0, logs).sum();
}

MatrixXd leading_factor(const Models& models, const Witness& witness, const Array& noise_prior,
                        Executor& executor) {
  MatrixXd leader;
  double best = -HUGE_VAL;
  for (const Model& model : models) {
    const MatrixXd factor = model_factor(model, witness.design, executor);
    const double total = witness.weigh(factor, noise_prior, executor).log_evidence.sum();
    if (total <= best) continue;
    best = total;
    leader = factor;
  }
  return leader;
}

}  // namespace

Recording with_sample_of_outputs(Recording recording) {
  recording.outputs = thinned(recording.outputs, kOutputsForAutocorrelation);
  return recording;
}

Peak noise_autocorrelation(const Recording& recording, Executor& executor) {
  return best_autocorrelation([&](double at) {
    const Design design(recording, at);
    return design.noise_likelihood(design.lengths(recording.outputs, executor)).sum();
  });
}

double fit_autocorrelation(const Models& models, const Recording& recording,
                           const Array& noise_prior, Executor& executor) {
  const Recording sample = with_sample_of_outputs(recording);
  if (noise_autocorrelation(sample, executor).value < kClearGain) return 0;
  const Design design(sample);
  const Index spare = design.freedom() - (count_of(design.shown()) - 1);
  const bool has_repeats = spare >= 4 && 4 * spare >= design.freedom();
  MatrixXd leader;
  if (!has_repeats) leader = leading_factor(models, {sample, 0, executor}, noise_prior, executor);
  const Peak peak = best_autocorrelation([&](double at) {
    const Witness witness(sample, at, executor);
    if (has_repeats) return likelihood_with_means(witness, executor);
    return witness.design.noise_likelihood(witness.summary.lengths).sum() +
           witness.weigh(leader, noise_prior, executor).log_evidence.sum();
  });
  return peak.value < kClearGain ? 0 : peak.at;
}

}  // namespace repcompare::readout
