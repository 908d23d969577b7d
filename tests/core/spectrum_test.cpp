#include "spectrum/spectrum.h"

#include "fixture.h"
#include "spectrum/contour_integrals.h"
#include "spectrum/grid_integrals.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;
using Spectra = CoreTest;

Array array_of(const std::vector<double>& values) {
  return Eigen::Map<const Array>(values.data(), static_cast<Index>(values.size()));
}

// For an even number of degrees of freedom.
double chi_square_tail(double value, int freedom) {
  double term = std::exp(-value / 2), sum = 0;
  for (int k = 1; k <= freedom / 2; ++k) {
    sum += term;
    term *= value / 2 / k;
  }
  return sum;
}

// Between N(0, I) and N(0, lambda I), whose densities cross on a sphere.
double scaled_tvd(double lambda, int size) {
  const double radius = size * std::log(lambda) / (1 - 1 / lambda);
  return std::abs(chi_square_tail(radius / lambda, size) - chi_square_tail(radius, size));
}

// The same in one dimension, by the trapezoid rule over log |x|.
double scaled_divergence(double lambda) {
  constexpr double kStep = 0.005;
  double sum = 0;
  for (int node = -6000; node < 1200; ++node) {
    const double x = std::exp(node * kStep);
    const double p = std::exp(-x * x / 2), q = std::exp(-x * x / (2 * lambda)) / std::sqrt(lambda);
    for (const double own : {p, q}) sum += own > 0 ? x * own * std::log2(2 * own / (p + q)) : 0;
  }
  return sum * kStep / std::sqrt(2 * kPi);
}

TEST_F(Spectra, TheIntegralsMatchScaledGaussians) {
  for (const double lambda : {0.02, 0.9, 1.001, 3.0, 400.0}) {
    const Array contrast = Array::Constant(1, (lambda - 1) / (lambda + 1));
    EXPECT_NEAR(exact_divergence(contrast, 1), scaled_divergence(lambda), 1e-10) << lambda;
    for (const int size : {2, 8, 150}) {
      EXPECT_NEAR(exact_tvd(Array::Constant(size, contrast[0]), 1), scaled_tvd(lambda, size),
                  1e-10);
      EXPECT_NEAR(exact_tvd(contrast, size), scaled_tvd(lambda, size), 1e-10);
    }
  }
}

TEST_F(Spectra, TheRouteWithoutEigenvaluesAgreesWithTheOneThroughThem) {
  for (const Index size : {3, 8, 9, 17, 64, 131}) {
    const MatrixXd x = random_kernel(size, size + 3), y = x + random_kernel(size, size);
    const Readout readout{0.2, static_cast<double>(size), false};
    const Predictive first(view_of(x), readout, executor), second(view_of(y), readout, executor);
    GridIntegrals grid(Whitener().whiten(first, second, executor).value(), 1);
    const Array spectrum = contrasts_by_sum(view_of(x), view_of(y), readout, executor);
    EXPECT_NEAR(grid.divergence(), exact_divergence(spectrum, 1), 1e-9) << size;
    if (size > 20) {
      EXPECT_NEAR(grid.tvd().value(), exact_tvd(spectrum, 1), 1e-9) << size;
    }
  }
}

TEST_F(Spectra, ExactSlopesMatchCentralDifferences) {
  Array lopsided = Array::Constant(61, -0.01);
  lopsided[0] = 0.8;
  for (const Array& at :
       {array_of({0.3}), array_of({0.999, -0.9}), lopsided, array_of({0.2, 0.2, 0.2}),
        array_of({0.5, -0.5, 0, 0}), array_of({3e-7, 2e-7, 1e-7})}) {
    const Array change = Array::LinSpaced(at.size(), 1, at.size()).cos() * 1e-4 *
                         (at.abs() * (1 - at.abs())).maxCoeff();
    for (const double readouts : {1, 3}) {
      const double tvd = exact_tvd(at + change, readouts) - exact_tvd(at - change, readouts);
      const double divergence =
          exact_divergence(at + change, readouts) - exact_divergence(at - change, readouts);
      EXPECT_NEAR(2 * (exact_tvd_gradient(at, readouts) * change).sum() / tvd, 1, 1e-5);
      EXPECT_NEAR(2 * (exact_divergence_gradient(at, readouts) * change).sum() / divergence, 1,
                  1e-5);
    }
  }
}

TEST_F(Spectra, SamplersAgreeWithTheIntegrals) {
  const Array contrasts = array_of({0.6, -0.3, 0.2, 0.05});
  for (const Sampler& sampler : {Sampler{false, 3000, 1, 7}, Sampler{true, 3000, 3, 7}}) {
    const auto [tvd, divergence] = sample_distances({contrasts}, sampler, executor)[0];
    EXPECT_NEAR(tvd.value, exact_tvd(contrasts, sampler.readouts), 4 * tvd.se);
    EXPECT_NEAR(divergence.value, exact_divergence(contrasts, sampler.readouts), 4 * divergence.se);
  }
}

TEST_F(Spectra, SampledSlopesConvergeWhereTheSamplerLeavesTheMidpoint) {
  const Array contrasts = array_of({0.99, 0.98, 0.95, -0.2});
  for (const bool of_divergence : {false, true}) {
    const double readouts = of_divergence ? 1 : 4;
    const Array exact =
        (of_divergence ? exact_divergence_gradient : exact_tvd_gradient)(contrasts, readouts);
    const Array sampled = sample_gradient(contrasts, {false, 100000, readouts, 1}, of_divergence);
    EXPECT_LT(largest_gap(sampled, exact), 0.05 * exact.maxCoeff());
  }
}

TEST_F(Spectra, ContrastVectorsDiagonaliseBothCovariances) {
  for (const Index size : {1, 7, 40}) {
    const MatrixXd first = random_kernel(size, 2 * size), second = first + random_kernel(size, 2);
    const Eigensystem axes = contrast_eigensystem(view_of(first), view_of(second), executor);
    const auto in_basis = [&](const MatrixXd& x) {
      return plain_product(axes.vectors.transpose(), plain_product(x, axes.vectors));
    };
    EXPECT_LT(largest_gap(in_basis(first + second), MatrixXd::Identity(size, size)), 1e-12);
    EXPECT_LT(largest_gap(in_basis(second - first), axes.values.matrix().asDiagonal()), 1e-12);
  }
}

}  // namespace
}  // namespace repcompare
