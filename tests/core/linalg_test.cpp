#include "fixture.h"
#include "linalg/band_reduction.h"
#include "linalg/pivoted_cholesky.h"
#include "linalg/singular_values.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;
using Linalg = CoreTest;

// Around the registers' widths, and large enough for the blocked routes and for threads.
const Indices kMatrixSizes = {1, 2, 3, 7, 8, 9, 17, 25, 50, 97, 210};

TEST_F(Linalg, ProductsMatchPlainLoops) {
  for (const Index size : kMatrixSizes) {
    const MatrixXd a = random_matrix(size, 3 * size + 20), b = random_matrix(a.cols(), 11);
    EXPECT_LT(largest_gap(product(a, b, executor), plain_product(a, b)), 1e-11) << size;
    const MatrixXd square = outer_product(a, executor);
    EXPECT_LT(largest_gap(square, product(a, a.transpose(), executor)), 1e-10) << size;
  }
}

TEST_F(Linalg, CholeskyFactorsWhitenTheirMatrix) {
  for (const Index size : {1, 7, 9, 97, 410}) {
    const MatrixXd identity = MatrixXd::Identity(size, size);
    const MatrixXd matrix = random_kernel(size, 5) + identity;
    PaddedMatrix factor(matrix);
    ASSERT_TRUE(cholesky(factor, executor));
    const MatrixXd inverse = invert_lower(factor, executor).view();
    const MatrixXd whitened =
        product(product(inverse, matrix, executor), inverse.transpose(), executor);
    EXPECT_LT(largest_gap(whitened, identity), 1e-11) << size;
  }
}

TEST_F(Linalg, PivotedFactorsHaveAColumnForEachDimension) {
  for (const Index size : kMatrixSizes) {
    const MatrixXd matrix = random_kernel(size, size / 2 + 1);
    const MatrixXd factor = pivoted_factor(matrix, 1e-9, executor);
    EXPECT_EQ(factor.cols(), size / 2 + 1);
    EXPECT_LT(largest_gap(product(factor, factor.transpose(), executor), matrix), 1e-9) << size;
  }
}

TEST_F(Linalg, EigenvectorsAreOrthonormalAndLeaveNoResidual) {
  for (const Index size : {1, 2, 3, 9, 25, 97, 420}) {
    const MatrixXd matrix = random_kernel(size, size / 2 + 1) - random_kernel(size, 1);
    const auto [values, vectors] = eigensystem(view_of(matrix), executor);
    EXPECT_LT(largest_gap(weighted_outer_product(vectors, values, executor), matrix), 1e-10)
        << size;
    EXPECT_LT(largest_gap(product(vectors.transpose(), vectors, executor),
                          MatrixXd::Identity(size, size)),
              1e-12);
    Executor alone(1, [](double /*done*/) {});
    EXPECT_EQ(largest_gap(eigensystem(view_of(matrix), alone).vectors, vectors), 0) << size;
  }
}

TEST_F(Linalg, TheBandReductionKeepsTheEigenvalues) {
  for (const Index size : kMatrixSizes) {
    const MatrixXd matrix = random_kernel(size, 6);
    PaddedMatrix band(matrix);
    reduce_to_band(band, executor);
    const Array values = eigenvalues(tridiagonalise_band(band, executor));
    EXPECT_NEAR(values.sum() / matrix.trace(), 1, 1e-12) << size;
    EXPECT_NEAR(values.square().sum() / matrix.squaredNorm(), 1, 1e-12) << size;
  }
}

TEST_F(Linalg, SingularValuesSumToTheTraceOfASemiDefiniteMatrix) {
  const MatrixXd matrix = random_kernel(12, 30);
  EXPECT_NEAR(singular_sum(matrix, executor).value / matrix.trace(), 1, 1e-12);
}

}  // namespace
}  // namespace repcompare
