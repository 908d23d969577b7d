// How far readouts' posterior predictions differ. An output's prediction is a mixture over its
// hypotheses. It is taken as the Gaussian with the mixture's mean and total variance, and with the
// shape of its most typical hypothesis, so that outputs with the same two shapes share their axes.

#include <algorithm>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "linalg/constants.h"
#include "readout/ensemble.h"
#include "spectrum/contour_integrals.h"
#include "spectrum/spectrum.h"

namespace repcompare::readout {
namespace {

// A mixture's uncertainty about the targets, and the strength of its signal.
using PredictionShape = std::pair<std::shared_ptr<const Uncertainty>, double>;

// A readout's predictions, for outputs of unit length.
struct Belief {
  MatrixXd means;
  Array variances;  // The mean over the targets.
  std::vector<PredictionShape> shapes;
};

// The most probable mixture, and the strength at its median ratio.
std::pair<const Mixture*, double> typical_hypothesis(const Posterior& posterior, Index col) {
  const auto less_probable = [&](const Posterior::Part& left, const Posterior::Part& right) {
    return left.weights.col(col).sum() < right.weights.col(col).sum();
  };
  const auto best = std::max_element(posterior.parts.begin(), posterior.parts.end(), less_probable);
  const auto weights = best->weights.col(col);
  Index ratio = 0;
  for (double left = weights.sum() / 2; left > weights[ratio];) left -= weights[ratio++];
  return {&best->mixture, best->mixture.strengths[ratio]};
}

void add_beliefs(Ensemble& ensemble, const Indices& targets, Index outputs,
                 std::vector<Belief>& beliefs) {
  ensemble.aim_at(targets);
  std::map<const Mixture*, std::shared_ptr<const Uncertainty>> uncertainties;
  for (const auto& mixture : ensemble.mixtures()) {
    uncertainties[mixture.get()] = std::make_shared<Uncertainty>(
        Uncertainty{mixture->signal.covariance(targets, targets), mixture->patterns,
                    mixture->axes.values(), 1.0 / ensemble.design().size()});
  }
  const Index before = count_of(beliefs);
  beliefs.resize(before + ensemble.readouts(), {MatrixXd(targets.size(), outputs), Array(outputs),
                                                std::vector<PredictionShape>(outputs)});
  ensemble.for_each_block([&](const OutputBlock& block) {
    for (Index readout = 0; readout < ensemble.readouts(); ++readout) {
      const Posterior posterior = ensemble.posterior(block, readout);
      const Prediction prediction = ensemble.predict(posterior);
      Belief& belief = beliefs[before + readout];
      for (Index col = 0; col < count_of(block.places); ++col) {
        const auto [mixture, strength] = typical_hypothesis(posterior, col);
        const Index place = block.places[col];
        belief.means.col(place) = prediction.mean.col(col);
        belief.variances[place] = prediction.variance.col(col).mean();
        belief.shapes[place] = {uncertainties.at(mixture), strength};
      }
    }
  });
}

// With a mean variance of 1.
MatrixXd unit_covariance(const PredictionShape& shape, Executor& executor) {
  MatrixXd covariance = shape.first->covariance(shape.second, 1, executor);
  return covariance /= covariance.diagonal().mean();
}

// Fills in the outputs `places` of the column `pair`.
void compare_alike(const Belief& first, const Belief& second, const Indices& places, Index pair,
                   Disagreement& result, Executor& executor) {
  const Index size = first.means.rows();
  const MatrixXd one = unit_covariance(first.shapes[places[0]], executor);
  const MatrixXd other = unit_covariance(second.shapes[places[0]], executor);
  const Eigensystem system = contrast_eigensystem(view_of(one), view_of(other), executor);
  MatrixXd gaps(size, places.size());
  for (Index col = 0; col < gaps.cols(); ++col) {
    gaps.col(col) = second.means.col(places[col]) - first.means.col(places[col]);
  }
  gaps = product(system.vectors.transpose(), gaps, executor);
  executor.share(1e5 * gaps.size(), gaps.cols(), [&](Index col) {
    const Index place = places[col];
    const Array below = first.variances[place] * (1 - system.values).max(kEpsilon) / 2;
    const Array above = second.variances[place] * (1 + system.values).max(kEpsilon) / 2;
    const Array contrasts = ((above - below) / (above + below)).min(1 - kEpsilon).max(kEpsilon - 1);
    const Array shifts = gaps.col(col).array().square() / (above + below);
    if (result.tvd.size() > 0) result.tvd(place, pair) = exact_tvd(contrasts, 1, shifts);
    if (result.divergence.size() > 0) {
      result.divergence(place, pair) = exact_divergence(contrasts, 1, shifts);
    }
  });
}

void compare_beliefs(const Belief& first, const Belief& second, Index pair, Disagreement& result,
                     Executor& executor) {
  std::map<std::pair<PredictionShape, PredictionShape>, Indices> groups;
  for (Index place = 0; place < count_of(first.shapes); ++place) {
    groups[{first.shapes[place], second.shapes[place]}].push_back(place);
  }
  for (const auto& [shapes, places] : groups) {
    compare_alike(first, second, places, pair, result, executor);
    executor.report_done(static_cast<double>(places.size()) / first.shapes.size());
  }
}

}  // namespace

Disagreement compare_readouts(const Models& models, const Recording& recording, bool combine,
                              const Indices& targets, bool tvd, bool divergence,
                              Executor& executor) {
  const Scope scope = combine ? Scope::kCombined : Scope::kEachModel;
  const Index outputs = count_of(recording.outputs);
  const Index count = count_of(models) + (combine ? 1 : 0), pairs = count * (count - 1) / 2;
  executor.expect_units(count_ensembles(models, scope) + pairs);
  std::vector<Belief> beliefs;
  for_each_ensemble(models, recording, scope, executor, [&](Ensemble& ensemble, Index /*before*/) {
    add_beliefs(ensemble, targets, outputs, beliefs);
  });
  Disagreement result{MatrixXd(outputs, tvd ? pairs : 0),
                      MatrixXd(outputs, divergence ? pairs : 0)};
  for (Index first = 0, pair = 0; first < count; ++first) {
    for (Index second = first + 1; second < count; ++second) {
      compare_beliefs(beliefs[first], beliefs[second], pair++, result, executor);
    }
  }
  return result;
}

}  // namespace repcompare::readout
