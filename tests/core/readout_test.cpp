#include <cmath>

#include "fixture.h"
#include "spectrum/contour_integrals.h"

namespace repcompare::readout {
namespace {

using Eigen::MatrixXd;

// 20 stimuli in each of 3 runs. The outputs read out the first model, with a fifth of noise.
class ReadoutCore : public CoreTest {
 protected:
  ReadoutCore() {
    const MatrixXd signal = plain_product(features, random_matrix(4, responses.cols()));
    for (Index trial = 0; trial < 60; ++trial) {
      recording.stimuli.push_back(trial % 20);
      recording.runs.push_back(trial / 20);
      responses.row(trial) += signal.row(trial % 20);
    }
  }

  const MatrixXd features = random_matrix(24, 4), kernel = random_kernel(24, 30);
  const Models models{{view_of(features), false}, {view_of(kernel), true}};
  MatrixXd responses = random_matrix(60, 600);
  Recording recording{view_of(responses), index_range(0, 600), {}, {}, {nullptr, 60, 0}};
};

TEST_F(ReadoutCore, TheEvidenceFindsTheModelAndItsNoise) {
  const EvidenceOptions options{{}, NAN, true, 19, Array::Ones(2)};
  const Evidence evidence = weigh_models(models, {recording, recording}, options, executor)[0];
  EXPECT_GT(evidence.log_evidence.col(0).sum(), evidence.log_evidence.col(1).sum());
  EXPECT_NEAR(evidence.noise[0], 0.22, 0.1);
  EXPECT_NEAR(evidence.autocorrelation, 0, 0.03);
  EXPECT_EQ(evidence.scores(0, 0), evidence.scores.row(0).maxCoeff());
  EXPECT_GT(evidence.weights[0], 0.95);
}

TEST_F(ReadoutCore, CopiesOfOutputsAreRedundant) {
  const EvidenceOptions options{{}, 0, false, 0, {}};
  EXPECT_EQ(weigh_models(models, {recording}, options, executor)[0].redundancy, 1);
  for (Index& output : recording.outputs) output %= 100;
  EXPECT_NEAR(weigh_models(models, {recording}, options, executor)[0].redundancy, 6, 0.6);
}

TEST_F(ReadoutCore, HeldOutScoresNearTheCeiling) {
  Indices folds;
  for (const Index stimulus : recording.stimuli) folds.push_back(stimulus % 5);
  const Fit result = fit(models, recording, {true, true, folds, false, true}, executor);
  const double r2 = result.held_out.r2.col(2).mean();
  EXPECT_NEAR(r2, result.ceiling.mean() - 0.07, 0.07);
  EXPECT_NEAR(result.held_out.trials.losses.col(2).sum(), 1 - r2, 1e-12);
  EXPECT_NEAR(result.held_out.trials.totals.sum(), 1, 1e-12);
  const Fit probe = fit(models, recording, {false, true, folds, true, false}, executor);
  EXPECT_GE(probe.held_out.classes.minCoeff(), 0);
}

TEST_F(ReadoutCore, AModelAgreesWithItsKernel) {
  const MatrixXd own = plain_product(features, features.transpose());
  const Models twins{models[0], {view_of(own), true}};
  recording.outputs.resize(5);
  const Disagreement gaps =
      compare_readouts(twins, recording, false, {20, 23}, true, true, executor);
  EXPECT_LT(gaps.tvd.maxCoeff(), 1e-6);
  MatrixXd mean = MatrixXd::Zero(1, 600), sd = mean;
  FitOptions options{};
  options.targets = {21};
  options.forecasts.push_back({1, {mean.data(), 1, 600}, {sd.data(), 1, 600}});
  const Fit estimates = fit(twins, recording, options, executor);
  EXPECT_LT(largest_gap(estimates.noise.col(0), estimates.noise.col(1)), 1e-9);
  EXPECT_NEAR(sd.leftCols(5).mean(), 1.05, 0.2);
}

TEST_F(ReadoutCore, AShiftAloneHasTheNormalDistance) {
  for (const double gap : {1e-6, 0.5, 8.0}) {
    const double tvd = exact_tvd(Array::Zero(2), 1, Array::Constant(2, gap * gap / 4));
    EXPECT_NEAR(tvd / std::erf(gap / std::sqrt(8.0)), 1, 1e-9) << gap;
  }
}

}  // namespace
}  // namespace repcompare::readout
