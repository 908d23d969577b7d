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
  const Evidence evidence = weigh_models(models, recording, {}, NAN, executor);
  EXPECT_GT(evidence.log_evidence.row(0).sum(), evidence.log_evidence.row(1).sum());
  EXPECT_NEAR(evidence.noise[0], 0.22, 0.1);
  EXPECT_NEAR(evidence.autocorrelation, 0, 0.03);
  const MatrixXd scores = flipped_scores(models, recording, NAN, 19, 1, executor);
  EXPECT_EQ(scores(0, 0), scores.row(0).maxCoeff());
  const MixtureEvidence mixed =
      weigh_mixture(models, {recording, recording}, {}, Array::Zero(2), executor);
  EXPECT_GT(mixed.weights(0, 0), 0.95);
}

TEST_F(ReadoutCore, HeldOutScoresNearTheCeiling) {
  Indices folds;
  for (const Index stimulus : recording.stimuli) folds.push_back(stimulus % 5);
  const HeldOut scores = cross_validate(models, recording, {folds, true, true, true}, executor);
  const double ceiling = repeatable_shares(recording, executor).mean();
  EXPECT_NEAR(1 - scores.errors.col(2).mean(), ceiling - 0.07, 0.07);
  EXPECT_NEAR(scores.losses.col(2).sum(), scores.errors.col(2).mean(), 1e-12);
  EXPECT_NEAR(scores.totals.sum(), 1, 1e-12);
}

TEST_F(ReadoutCore, AModelAgreesWithItsKernel) {
  const MatrixXd own = plain_product(features, features.transpose());
  const Models twins{models[0], {view_of(own), true}};
  recording.outputs.resize(5);
  const Disagreement gaps =
      compare_readouts(twins, recording, false, {20, 23}, true, true, executor);
  EXPECT_LT(gaps.tvd.maxCoeff(), 1e-6);
  MatrixXd mean = MatrixXd::Zero(1, 600), sd = mean;
  std::vector<Forecast> forecasts{{1, {mean.data(), 1, 600}, {sd.data(), 1, 600}}};
  const Estimates estimates = fit(twins, recording, false, {21}, forecasts, executor);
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
