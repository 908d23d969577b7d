#include "fixture.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;

// Two stimuli in each of four runs, in a row of voxels that fills two blocks.
class Sites : public CoreTest {
 protected:
  static constexpr Index kRuns = 4, kVoxels = 130;

  Searchlight searchlight() {
    const Indices voxels = index_range(0, kVoxels);
    const readout::Recording recording{view_of(responses),
                                       voxels,
                                       {0, 1, 0, 1, 0, 1, 0, 1},
                                       {0, 0, 1, 1, 2, 2, 3, 3},
                                       view_of(nuisance)};
    MatrixXd places = MatrixXd::Zero(kVoxels, 3);
    places.col(1).setLinSpaced(0, kVoxels - 1);
    const MatrixXd axes = 2 * MatrixXd::Identity(3, 3);
    return {design_trials(recording, {"a", "b", "c", "d"}, executor),
            voxel_spheres(voxels, view_of(places), view_of(axes), 2, executor),
            {view_of(model)},
            {}};
  }

  MatrixXd responses = random_matrix(2 * kRuns, kVoxels), model = MatrixXd::Identity(2, 2);
  MatrixXd nuisance = MatrixXd::Zero(2 * kRuns, 0);
  ClusterRule rule{std::vector<Indices>(kVoxels), Array::Ones(kVoxels)};
};

TEST_F(Sites, ContrastsAreMeanProductsOfDifferentRuns) {
  const Searchlight job = searchlight();
  ASSERT_EQ(job.sites[120], (Indices{119, 120, 121}));
  double products = 0;
  for (const Index voxel : job.sites[120]) {
    const MatrixView trials(responses.col(voxel).data(), 2, kRuns);
    const Array differences = trials.row(0) - trials.row(1);
    products += differences.sum() * differences.sum() - differences.square().sum();
  }
  const double contrast = products / (2 * 3 * kRuns * (kRuns - 1));
  EXPECT_NEAR(site_contrasts(job, executor)(120, 0), contrast, 1e-12);

  MatrixXd kernel(2, 2);
  const Whitening none{Whitening::Source::kNone, view_of(model)};
  site_kernels(job.design, none, {job.sites[120]}, kernel.data(), executor);
  EXPECT_NEAR(kernel(0, 0) - kernel(0, 1), contrast, 1e-12);
}

TEST_F(Sites, OnlyDrawsThatKeepAStrongEffectReachIt) {
  for (Index run = 0; run < kRuns; ++run) responses.row(2 * run).array() += 100;
  MatrixXd signs(kRuns, 40);
  for (Index draw = 0; draw < signs.cols(); ++draw) {
    for (Index run = 0; run < kRuns; ++run) signs(run, draw) = (draw >> run) % 2 == 0 ? 1 : -1;
  }
  // Of the first 32 draws, 4 give all runs one sign.
  const Searchlight job = searchlight();
  const MatrixXd tested = signs.leftCols(32);
  const SiteTests flipped = test_by_flipping_runs(job, view_of(tested), rule, executor);
  EXPECT_EQ(flipped.p_adjusted.maxCoeff(), 4.0 / 32);
  const TrialShuffles unshuffled{{40, index_range(0, 2 * kRuns)}, view_of(signs), 8};
  EXPECT_EQ(test_by_shuffling_trials(job, unshuffled, rule, executor).p_value.maxCoeff(), 4.0 / 32);
}

}  // namespace
}  // namespace repcompare
