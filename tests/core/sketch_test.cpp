#include "fixture.h"
#include "linalg/lowest_eigenvalue.h"
#include "representation/overlaps.h"
#include "representation/thin_products.h"
#include "spectrum/sketched_spectrum.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;

class Sketching : public CoreTest {
 protected:
  static SymmetricOperator diagonal_operator(const Array& values) {
    return [values](const MatrixXd& vectors, Executor& /*executor*/) -> MatrixXd {
      return values.matrix().asDiagonal() * vectors;
    };
  }

  Sketch sketch_of(const Array& eigenvalues, int level) {
    Sketch sketch{MatrixXd(eigenvalues.size(), 0), MatrixXd(eigenvalues.size(), 0)};
    extend_sketch(sketch, {diagonal_operator(eigenvalues), eigenvalues.sum()}, level, 1, executor);
    return sketch;
  }

  static Array power_law(Index size, double exponent) {
    const Array values = Array::LinSpaced(size, 1, size).pow(-exponent);
    return 30 * values / values.sum();
  }

  static MatrixXd centred_kernel(const MatrixXd& features) {
    MatrixXd kernel = plain_product(features, features.transpose());
    double_centre(kernel);
    return kernel / kernel.trace();
  }
};

TEST_F(Sketching, DistancesOfCommutingKernelsLieWithinTheirErrors) {
  const Array first = power_law(301, 1);
  for (const double exponent : {0.6, 1 + 1e-7}) {
    const Array second = power_law(301, exponent),
                contrasts = (second - first) / (2 + first + second);
    const SketchedSpectrum spectrum(sketch_of(first, 0), sketch_of(second, 0), 0, 1, executor);
    EXPECT_TRUE(spectrum.converged());
    for (const Quantity quantity : {Quantity::kTvd, Quantity::kDivergence}) {
      const Estimate found = spectrum.distance(quantity, 3);
      EXPECT_NEAR(found.value, exact_distance(contrasts, quantity, 3), 4 * found.se);
      EXPECT_LT(found.se, 0.02 * found.value);
    }
  }
}

TEST_F(Sketching, NeitherOrderNorHigherLevelsChangeAnEstimate) {
  const Sketch first = sketch_of(power_law(150, 1), 0), second = sketch_of(power_law(150, 2), 0);
  const auto tvd = [&](const Sketch& x, const Sketch& y) {
    return SketchedSpectrum(x, y, 0, 1, executor).distance(Quantity::kTvd, 1).value;
  };
  EXPECT_EQ(tvd(first, second), tvd(second, sketch_of(power_law(150, 1), 1)));
  EXPECT_EQ(tvd(first, first), 0);
}

TEST_F(Sketching, ProductsFindANegativeEigenvalueAndInventNone) {
  Array values = power_law(200, 1);
  values.tail(197) = 0;
  EXPECT_NEAR(lowest_ritz_value(diagonal_operator(values), 200, executor), 0, 1e-12);
  values = power_law(200, 1);
  values[100] = -1;
  EXPECT_NEAR(lowest_ritz_value(diagonal_operator(values), 200, executor), -1, 0.1);
}

TEST_F(Sketching, KernelsFeaturesAndStreamsGiveTheSameProductsAndOverlaps) {
  const MatrixXd x = random_matrix(261, 131).array() + 3, y = random_matrix(261, 5);
  const MatrixXd vectors = random_matrix(261, 7), first = centred_kernel(x),
                 second = centred_kernel(y);
  Features streamed = features_of_matrix(x);
  streamed.concurrent = false;
  const CentredKernel other({"y", 261, {}, features_of_matrix(y)}, {}, executor);
  const std::vector<Representation> members = {
      {"", 261, {}, features_of_matrix(x)},
      {"", 261, {}, streamed},
      {"", 261, {Square::holding(plain_product(x, x.transpose()))}, {}}};
  for (const Representation& member : members) {
    const MatrixXd images = kernel_operator(member, {}, true, 1, executor)(vectors, executor);
    EXPECT_LT(largest_gap(images, plain_product(first, vectors)), 1e-13);
    const CentredKernel kernel(member, {}, executor);
    const Overlaps sums = overlaps_by_kernel_tiles({kernel, other}, {{0, 1}}, executor);
    EXPECT_NEAR(sums.own[0], first.squaredNorm(), 1e-13);
    EXPECT_NEAR(sums.apart[0], (first - second).squaredNorm(), 1e-13);
    if (!member.features) continue;
    EXPECT_NEAR(overlap_by_gram_tiles(*kernel.features(), *other.features(), executor),
                first.cwiseProduct(second).sum(), 1e-13);
  }
}

}  // namespace
}  // namespace repcompare
