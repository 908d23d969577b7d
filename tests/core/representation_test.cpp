#include "fixture.h"
#include "representation/span.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;
using Representations = CoreTest;

TEST_F(Representations, InspectionMeasuresAKernel) {
  for (const Index size : {5, 33, 200}) {
    const MatrixXd symmetric = random_kernel(size, 3) - 0.5 * MatrixXd::Identity(size, size);
    MatrixXd centred = symmetric;
    double_centre(centred);
    const KernelFacts facts = inspect_kernel(view_of(symmetric), Definiteness::kLowest, executor);
    const double unit = facts.largest_entry;
    EXPECT_EQ(unit, symmetric.cwiseAbs().maxCoeff());
    EXPECT_NEAR(facts.norm * unit, symmetric.norm(), 1e-9);
    EXPECT_NEAR(facts.centred_norm * unit, centred.norm(), 1e-9);
    EXPECT_NEAR(facts.centred_trace * unit, centred.trace(), 1e-9);
    EXPECT_NEAR(facts.offset * unit, symmetric.rowwise().sum().norm() / std::sqrt(size), 1e-9);
    EXPECT_NEAR(facts.lowest_eigenvalue * unit, -0.5, 1e-9);
  }
}

TEST_F(Representations, ASingularKernelPassesByItsFactorAndAConstantOneDoesNotVary) {
  const MatrixXd singular = random_kernel(200, 5), constant = MatrixXd::Constant(200, 200, 0.1);
  EXPECT_EQ(inspect_kernel(view_of(singular), Definiteness::kCheck, executor).lowest_eigenvalue, 0);
  EXPECT_EQ(inspect_kernel(view_of(constant), Definiteness::kSkip, executor).centred_norm, 0);
}

TEST_F(Representations, InspectionSeesASingleOddEntryWhereverItLies) {
  for (Index place = 0; place < Index{19} * 19; ++place) {
    MatrixXd kernel = MatrixXd::Ones(19, 19);
    kernel(place) = -4;
    const KernelFacts facts = inspect_kernel(view_of(kernel), Definiteness::kSkip, executor);
    EXPECT_NEAR(4 * facts.asymmetry, place % 20 == 0 ? 0 : 5 / std::sqrt(2), 1e-12);
    kernel(place) = -HUGE_VAL;
    EXPECT_TRUE(
        std::isnan(inspect_kernel(view_of(kernel), Definiteness::kSkip, executor).largest_entry));
  }
}

TEST_F(Representations, MomentsAndPassesGiveTheFactsOfTheKernel) {
  const MatrixXd values = random_matrix(60, 5).array() + 2;
  const Features features = features_of_matrix(values);
  const KernelFacts expected =
      inspect_kernel(form_kernels(features, executor).view(false), Definiteness::kSkip, executor);
  const KernelFacts found = inspect_moments(with_stimuli({}, {features}, executor), 0, false);
  for (const auto fact : {&KernelFacts::norm, &KernelFacts::centred_norm,
                          &KernelFacts::centred_trace, &KernelFacts::offset}) {
    EXPECT_NEAR(found.*fact / found.trace, expected.*fact / expected.trace, 1e-12);
  }
  const KernelFacts summed = inspect_features(features, false, executor);
  EXPECT_NEAR(summed.centred_trace / summed.trace, expected.centred_trace / expected.trace, 1e-12);
}

TEST_F(Representations, ASpanRebuildsItsFeaturesWhateverTheirScalesAndRank) {
  MatrixXd x = random_matrix(700, 4).array() + 3, y = random_matrix(700, 3);
  x.col(1) *= 1e-9;
  x.col(2) = x.col(0);
  y.col(0) = x.col(3);
  const std::vector<Features> members = {features_of_matrix(x), features_of_matrix(y)};
  const Moments moments = with_stimuli({}, members, executor);
  const Span span(moments, {0, 1}, false, executor);
  const MatrixXd rebuilt = plain_product(span.basis(members, executor), span.features(0, false));
  EXPECT_LT(largest_gap(rebuilt / moments.parts[0].scale, x), 1e-7);
  EXPECT_LT(largest_gap(rebuilt.col(1) / moments.parts[0].scale, x.col(1)), 1e-16);
}

TEST_F(Representations, CorrelationPatternsHaveNoMeanAndUnitLength) {
  const MatrixXd values = random_matrix(9, 20);
  const MatrixXd patterns =
      normalised(features_of_matrix(values), true, Normalize::kCorrelation, {}).values();
  EXPECT_LT(patterns.rowwise().sum().norm(), 1e-13);
  EXPECT_LT(largest_gap(patterns.rowwise().norm(), MatrixXd::Ones(9, 1)), 1e-13);
}

}  // namespace
}  // namespace repcompare
