#include "readout/ensemble.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "readout/candidates.h"
#include "runtime/ranges.h"

namespace repcompare::readout {
namespace {

constexpr Index kRatios = 48;
constexpr Index kOutputsPerBlock = 256;

// A block takes outputs from all over, so this many are a fair and ample sample of them.
constexpr Index kPilotBlocks = 16;

// Beyond this many values, the pilot's coordinates are computed again rather than kept.
constexpr Index kKeptCoordinates = Index{1} << 26;

// The rest of a fit's progress is for its blocks.
constexpr double kProgressOfPriors = 0.4;

// A mixture that is as good as `wanted`, and uses no other model.
Index find_or_add(std::vector<Array>& known, const Array& wanted) {
  const auto serves = [&](const Array& weights) {
    return (weights - wanted).abs().maxCoeff() < 0.02 && (wanted > 0 || weights == 0).all();
  };
  const Index found = std::find_if(known.begin(), known.end(), serves) - known.begin();
  if (found == count_of(known)) known.push_back(wanted);
  return found;
}

// The grid, which starts at no signal. Steps are finest where signal and noise are alike, which is
// where the evidence is sharpest.
Array signal_ratios() {
  Array ratios = (3 * Array::LinSpaced(kRatios, -2.1, 2.6).sinh()).exp();
  ratios[0] = 0;
  return ratios;
}

// Of each mixture's ratios in turn.
Odds joint_odds(const OutputBlock& block, const Indices& mixtures) {
  Odds joint{MatrixXd(kRatios * count_of(mixtures), block.places.size()),
             block.mixtures[mixtures[0]].odds.tops};
  for (const Index mixture : mixtures)
    joint.tops = joint.tops.max(block.mixtures[mixture].odds.tops);
  for (Index i = 0; i < count_of(mixtures); ++i) {
    const Odds& own = block.mixtures[mixtures[i]].odds;
    const VectorXd scales = (own.tops - joint.tops).max(-200.0).exp();
    joint.values.middleRows(i * kRatios, kRatios) = own.values * scales.asDiagonal();
  }
  return joint;
}

// Duplicated stimuli, or means that were taken out beforehand, leave a few dimensions in which
// neither the model nor an output varies. These would pass for proof that there is no noise, so
// they are not counted. Where such dimensions are many, the output does follow the model exactly.
void ignore_empty_dimensions(const Mixture& mixture, const MatrixXd& squares,
                             const Array& remainder, Likelihood& found) {
  const Array& values = mixture.axes.values();
  const double freedom = mixture.axes.freedom();
  const VectorXd faint = (values * freedom < 1e-5 * values.sum()).cast<double>();
  const double empty = freedom - values.size() + faint.sum();
  if (empty <= 0 || 3 * empty > freedom || freedom - empty < 3) return;
  const Array volumes = (mixture.shrinkage.array().log().colwise() * faint.array()).colwise().sum();
  for (Index col = 0; col < squares.cols(); ++col) {
    if (remainder[col] + faint.dot(squares.col(col)) > 1e-7 * empty / freedom) continue;
    found.logs.col(col).array() += (empty * found.forms.col(col).array().log() - volumes) / 2;
    found.forms.col(col) *= (freedom - 2) / (freedom - empty - 2);
  }
}

Weighed weigh_outputs(const Mixture& mixture, const Summary& summary, Executor& executor) {
  Projection data = mixture.axes.project(summary.sums, executor);
  // An output that is constant in the training trials speaks for no hypothesis.
  data.remainder = (summary.lengths > 0).select(data.remainder, 1);
  const MatrixXd squares = data.coordinates.cwiseAbs2();
  Likelihood found =
      likelihood(mixture.shrinkage, squares, data.remainder, mixture.axes.freedom(), executor);
  ignore_empty_dimensions(mixture, squares, data.remainder, found);
  for (Index col = 0; col < found.logs.cols(); ++col) {
    if (summary.lengths[col] == 0) found.logs.col(col).setZero();
  }
  return {std::move(data.coordinates), std::move(found.forms),
          odds_from_logs(std::move(found.logs))};
}

}  // namespace

Mixture::Mixture(const Terms& terms, Array shares, const Design& design, Index outputs,
                 Executor& executor)
    : weights(std::move(shares)),
      signal(terms, weights, design, executor),
      axes(signal.factor(), design, outputs, executor),
      ratios(signal_ratios() * (axes.values().size() > 0 ? 1 : 0)),
      strengths(axes.strengths(ratios)),
      shrinkage(axes.shrinkage(strengths)) {}

Ensemble::Ensemble(const Models& models, const Recording& recording, Scope scope,
                   Executor& executor)
    : outputs_(recording.outputs),
      executor_(executor),
      design_(recording),
      terms_(standardise(models, design_.stimuli())),
      blocks_(count_blocks(count_of(outputs_), kOutputsPerBlock)) {
  for (Index index = 0; index < std::min(blocks_, kPilotBlocks); ++index) {
    pilot_.push_back(new_block(index));
  }
  const Index count = count_of(models);
  std::vector<std::vector<Array>> candidates;
  for (Index k = 0; k < count; ++k) candidates.push_back({single_model(k, count)});
  add_readouts(candidates);
  if (scope != Scope::kEachModel) {
    Array alone(count);
    for (Index k = 0; k < count; ++k) alone[k] = readouts_[k].signal_share;
    candidates.clear();
    for (Index left_out = -1; left_out < (scope == Scope::kCombined ? 0 : count); ++left_out) {
      candidates.push_back(candidate_mixtures(alone, left_out));
    }
    add_readouts(candidates);
  }
  executor.report_done(kProgressOfPriors);
}

void Ensemble::add_readouts(const std::vector<std::vector<Array>>& candidates) {
  const Index old_mixtures = count_of(mixtures_), old_readouts = readouts();
  std::vector<Array> known = mapped(mixtures_, &Mixture::weights);
  for (const std::vector<Array>& own : candidates) {
    Indices& chosen = readouts_.emplace_back().mixtures;
    for (const Array& weights : own) {
      const Index found = find_or_add(known, weights);
      if (std::find(chosen.begin(), chosen.end(), found) == chosen.end()) chosen.push_back(found);
    }
  }
  mixtures_.resize(known.size());
  executor_.for_each_matrix(
      count_of(design_.shown()), count_of(known) - old_mixtures, [&](Index task) {
        mixtures_[old_mixtures + task] = std::make_unique<Mixture>(
            terms_, known[old_mixtures + task], design_, count_of(outputs_), executor_);
      });

  Index axes = 0;
  for (const auto& mixture : mixtures_) axes += mixture->axes.values().size();
  share_blocks(count_of(pilot_), [&](Index index) {
    OutputBlock& block = pilot_[index];
    weigh(block, old_mixtures);
    block.is_whole = (index + 1) * kOutputsPerBlock * axes <= kKeptCoordinates;
    if (block.is_whole) return;
    for (Weighed& weighed : block.mixtures) weighed.coordinates = MatrixXd();
  });
  executor_.share(2e4 * count_of(outputs_) * count_of(known), readouts() - old_readouts,
                  [&](Index task) { learn_prior(readouts_[old_readouts + task]); });
}

OutputBlock Ensemble::new_block(Index index) const {
  OutputBlock block{index};
  for (Index place = index; place < count_of(outputs_); place += blocks_) {
    block.places.push_back(place);
    block.outputs.push_back(outputs_[place]);
  }
  return block;
}

void Ensemble::weigh(OutputBlock& block, Index first_mixture) const {
  const Summary summary = design_.summarise(block.outputs, executor_);
  block.lengths = summary.lengths;
  block.means = summary.means;
  block.mixtures.resize(mixtures_.size());
  for (Index index = first_mixture; index < count_of(mixtures_); ++index) {
    block.mixtures[index] = weigh_outputs(*mixtures_[index], summary, executor_);
  }
}

// Expectation-maximisation. One imaginary output with a flat posterior keeps every hypothesis
// within reach, and keeps a few outputs from claiming a prior that they cannot know.
void Ensemble::learn_prior(Hypotheses& readout) const {
  constexpr int kIterations = 40;
  // Any exponent below 2 converges, and this one takes about half the iterations of 1.
  constexpr double kOverRelaxation = 1.8;
  const Index size = kRatios * count_of(readout.mixtures);
  const auto tables =
      mapped(pilot_, [&](auto& one) { return joint_odds(one, readout.mixtures).values; });
  VectorXd prior = VectorXd::Constant(size, 1.0 / size), counts(size);
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    throw_if_cancelled();
    counts.setZero();
    for (const MatrixXd& odds : tables) {
      for (Index col = 0; col < odds.cols(); ++col) {
        counts += odds.col(col) * (1 / prior.dot(odds.col(col)));
      }
    }
    counts.array() *= prior.array();
    const Array plain = (counts.array() + 1.0 / size) / (counts.sum() + 1);
    // The first steps are too long to stretch, and the last gives the floor back.
    const bool stretch = iteration > 3 && iteration + 1 < kIterations;
    prior.array() *= (plain / prior.array()).pow(stretch ? kOverRelaxation : 1);
    prior /= prior.sum();
  }
  const Array& ratios = mixtures_[readout.mixtures[0]]->ratios;
  readout.signal_share =
      (counts.array().head(kRatios) * ratios / (1 + ratios)).sum() / counts.sum();
  readout.prior = std::move(prior);
}

// A single block uses the threads within its products instead.
void Ensemble::share_blocks(Index count, const Executor::Task& task) const {
  executor_.share(100.0 * design_.size() * count_of(outputs_), count, task);
}

void Ensemble::aim_at(const std::function<MatrixXd(const Signal&)>& rows) {
  for (const auto& own : mixtures_) {
    const MatrixXd loadings = own->axes.loadings(own->signal.by_features(), design_, executor_);
    own->patterns = product(rows(own->signal), loadings, executor_);
  }
}

void Ensemble::aim_at(const Indices& stimuli) {
  aim_at([&](const Signal& signal) { return signal.rows(stimuli); });
  for (const auto& own : mixtures_) {
    const Array prior = own->signal.variances(stimuli);
    const MatrixXd squares = own->patterns.cwiseAbs2();
    own->variances = product(squares, own->shrinkage, executor_);
    for (Index ratio = 0; ratio < kRatios; ++ratio) {
      const double strength = own->strengths[ratio];
      auto column = own->variances.col(ratio).array();
      column = 1 + 1.0 / design_.size() + strength * (prior - strength * column).max(0.0);
    }
  }
}

void Ensemble::for_each_block(const std::function<void(const OutputBlock&)>& visit) {
  share_blocks(blocks_, [&](Index index) {
    OutputBlock block = index < count_of(pilot_) ? std::move(pilot_[index]) : new_block(index);
    if (!block.is_whole) weigh(block, 0);
    visit(block);
    executor_.report_done((1 - kProgressOfPriors) / blocks_);
  });
}

Posterior Ensemble::posterior(const OutputBlock& block, Index readout) const {
  const Hypotheses& own = readouts_[readout];
  Odds joint = joint_odds(block, own.mixtures);
  joint.values = own.prior.asDiagonal() * joint.values;
  const Array totals = joint.values.colwise().sum();
  joint.values.array().rowwise() /= totals.transpose();
  Posterior result{{}, joint.tops + totals.log()};
  for (const Index mixture : own.mixtures) {
    result.parts.push_back({*mixtures_[mixture], block.mixtures[mixture],
                            joint.values.middleRows(count_of(result.parts) * kRatios, kRatios)});
  }
  return result;
}

// The variance counts how the mixtures' means differ. How one mixture's mean moves with the ratio
// is left out, since that would take a product for each ratio and adds little.
Prediction Ensemble::predict(const Posterior& posterior) const {
  const Index targets = mixtures_[0]->patterns.rows(), width = posterior.log_evidence.size();
  const bool with_variance = mixtures_[0]->variances.size() > 0;
  Prediction result{MatrixXd::Zero(targets, width),
                    MatrixXd::Zero(targets, with_variance ? width : 0)};
  for (const auto& [own, weighed, weights] : posterior.parts) {
    const MatrixXd strengths = own.strengths.matrix().asDiagonal() * weights;
    MatrixXd shrunk = product(own.shrinkage, strengths, executor_);
    shrunk.array() *= weighed.coordinates.array();
    const MatrixXd part = product(own.patterns, shrunk, executor_);
    result.mean += part;
    if (!with_variance) continue;
    const MatrixXd noise = weights.cwiseProduct(weighed.forms) / (design_.freedom() - 2);
    multiply(own.variances, noise, result.variance, executor_, Update::kAdd);
    result.variance.array() += part.array().square().rowwise() / weights.colwise().sum().array();
  }
  if (with_variance) result.variance -= result.mean.cwiseAbs2();
  return result;
}

void for_each_ensemble(const Models& models, const Recording& recording, Scope scope,
                       Executor& executor, const std::function<void(Ensemble&, Index)>& visit) {
  for (Index k = 0; k < count_ensembles(models, scope); ++k) {
    const Models own = scope == Scope::kEachModel ? Models{models[k]} : models;
    Ensemble ensemble(own, recording, scope, executor);
    visit(ensemble, k);
  }
}

}  // namespace repcompare::readout
