#include "readout/evidence.h"

#include <cmath>
#include <functional>
#include <utility>

#include "linalg/constants.h"
#include "readout/autocorrelation.h"
#include "readout/axes.h"
#include "readout/maximise.h"
#include "readout/signal_prior.h"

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

}  // namespace

Witness::Witness(const Recording& recording, double autocorrelation, Executor& executor)
    : design_(recording, autocorrelation),
      summary_(design_.summarise(recording.outputs, executor)),
      autocorrelation_(autocorrelation) {}

Evidence Witness::weigh(MatrixXd factor, const Array& noise_prior, Executor& executor) const {
  const Axes axes(std::move(factor), design_, sums().cols(), executor);
  Projection data = axes.project(sums(), executor);
  MatrixXd& squares = data.coordinates = data.coordinates.cwiseAbs2();
  const EvidenceCurve curve = [&](const Array& ratios) {
    const MatrixXd shrinkage = axes.shrinkage(axes.strengths(ratios));
    return likelihood(shrinkage, squares, data.remainder, axes.freedom(), executor).logs;
  };
  const Array shares =
      noise_prior.size() > 0 ? noise_prior : Array(Array::Constant(1, most_likely_noise(curve)));
  const MatrixXd logs = curve((1 - shares) / shares);

  Evidence evidence{MatrixXd(1, logs.cols()), Array::Zero(1), autocorrelation_};
  for (Index col = 0; col < logs.cols(); ++col) {
    const double top = logs.col(col).maxCoeff();
    const Array odds = (logs.col(col).array() - top).exp();
    evidence.log_evidence(0, col) = top + std::log(odds.mean());
    evidence.noise[0] += (shares * odds).sum() / odds.sum();
  }
  evidence.noise *= axes.values().size() > 0 ? 1.0 / logs.cols() : kUndefined;
  return evidence;
}

Evidence weigh_models(const Models& models, const Recording& recording, const Array& noise_prior,
                      double autocorrelation, Executor& executor) {
  if (std::isnan(autocorrelation)) {
    autocorrelation = fit_autocorrelation(models, recording, noise_prior, executor);
  }
  const Witness witness(recording, autocorrelation, executor);
  Evidence all{MatrixXd(models.size(), recording.outputs.size()), Array(models.size()),
               autocorrelation};
  for (Index k = 0; k < count_of(models); ++k) {
    const Signal signal(models[k], witness.design(), executor);
    const Evidence one = witness.weigh(signal.factor(), noise_prior, executor);
    all.log_evidence.row(k) = one.log_evidence;
    all.noise[k] = one.noise[0];
    executor.report_done(1);
  }
  return all;
}

}  // namespace repcompare::readout
