#include <string>

#include "fixture.h"

namespace repcompare {
namespace {

using Eigen::MatrixXd;

class Engine : public CoreTest {
 protected:
  static Representation as_features(const MatrixXd& values) {
    return {"features", values.rows(), {}, features_of_matrix(values)};
  }

  static Representation as_kernel(const MatrixXd& values) {
    return {
        "kernel", values.rows(), {Square::holding(plain_product(values, values.transpose()))}, {}};
  }

  static Sample sample_of(Index stimuli, const Indices& rows = {}, bool leaves_out = false,
                          const Indices& other_rows = {}) {
    return {rows, leaves_out, other_rows, {0.4, static_cast<double>(stimuli), false}, 1};
  }

  Comparison prepared(const Representation& x, const Representation& y,
                      const std::vector<Request>& requests, double limit = 20000) {
    Comparison comparison{{x, y}, {{0, 1}}, requests, {Method::kExact, 300, false, limit}};
    prepare(comparison, x.stimuli, 0.4, executor);
    return comparison;
  }

  // Samples x requests.
  MatrixXd estimates(const Comparison& comparison, const std::vector<Sample>& samples) {
    MatrixXd estimate(samples.size(), comparison.requests.size()), se = estimate;
    compare(comparison, samples, {estimate.data(), se.data()}, executor);
    return estimate;
  }

  template <class Chosen>
  static std::vector<Request> requests_for(const Chosen& chosen) {
    std::vector<Request> requests;
    for (const Metric& metric : metrics()) {
      if (chosen(metric)) requests.push_back({metric});
    }
    return requests;
  }
};

TEST_F(Engine, EveryMetricIgnoresScaleAndTheOrderOfStimuliAndOfThePair) {
  for (const Index size : {12, 17, 40}) {
    const MatrixXd x = random_matrix(size, size + 2), y = random_matrix(size, 3);
    const auto all = requests_for([](const Metric& /*metric*/) { return true; });
    const MatrixXd expected =
        estimates(prepared(as_kernel(x), as_kernel(y), all), {sample_of(size)});
    Indices order = index_range(0, size);
    std::shuffle(order.begin(), order.end(), random);
    const MatrixXd scaled = 3 * x;
    const MatrixXd found = estimates(prepared(as_features(y), as_features(scaled), all),
                                     std::vector(12, sample_of(size, order)));
    EXPECT_LT(largest_gap(found, expected.replicate(12, 1)), 1e-8) << size;
  }
}

TEST_F(Engine, MomentsGiveTheValuesOfKernelsOnEveryKindOfSample) {
  const MatrixXd x = random_matrix(30, 3).array() + 1, y = random_matrix(30, 4);
  const auto spanned = requests_for([](const Metric& metric) { return metric.has(kFromSpan); });
  const Comparison by_moments = prepared(as_features(x), as_features(y), spanned, 20);
  const Comparison by_kernels = prepared(as_kernel(x), as_kernel(y), spanned);
  ASSERT_EQ(by_moments.route, Route::kJointMoments);
  Indices order = index_range(0, 30);
  std::shuffle(order.begin(), order.end(), random);
  for (const Sample& sample :
       {sample_of(30), sample_of(28, {3, 7}, true), sample_of(19, index_range(5, 19)),
        sample_of(30, {}, false, order)}) {
    const std::vector samples(12, sample);
    EXPECT_LT(largest_gap(estimates(by_moments, samples), estimates(by_kernels, samples)), 1e-7);
  }
}

TEST_F(Engine, ThreadsShareOneLargePair) {
  const MatrixXd x = random_matrix(605, 3), y = random_matrix(605, 4);
  const std::vector<Request> requests = {{find_metric("tvd")}, {find_metric("hellinger")}};
  EXPECT_LT(
      largest_gap(estimates(prepared(as_kernel(x), as_kernel(y), requests), {sample_of(605)}),
                  estimates(prepared(as_features(x), as_features(y), requests), {sample_of(605)})),
      1e-7);
}

TEST_F(Engine, GradientsMatchCentralDifferencesOnBothRoutes) {
  const MatrixXd x = random_matrix(14, 3), y = random_matrix(14, 2),
                 change = 1e-5 * random_matrix(14, 3);
  for (const Request& request :
       requests_for([](const Metric& metric) { return metric.differentiable(); })) {
    const auto distance = [&](const MatrixXd& at) {
      return estimates(prepared(as_kernel(at), as_kernel(y), {request}), {sample_of(14)})(0);
    };
    for (const double limit : {10, 100}) {
      const Gradients found = gradient(prepared(as_features(x), as_features(y), {request}, limit),
                                       sample_of(14), executor);
      EXPECT_NEAR(found.estimate.value, distance(x), 1e-7) << request.metric.name;
      EXPECT_NEAR(2 * found.first.cwiseProduct(change).sum(),
                  distance(x + change) - distance(x - change), 1e-9)
          << request.metric.name;
    }
  }
}

TEST_F(Engine, ExplanationsAndDescriptionsDoNotDependOnTheRoute) {
  const MatrixXd x = random_matrix(14, 3).array() + 1, y = random_matrix(14, 2);
  const auto influence = [&](double limit) {
    return explain(prepared(as_features(x), as_features(y), {{find_metric("tvd")}}, limit),
                   sample_of(14).readout, executor)
        .influence;
  };
  EXPECT_LT(largest_gap(influence(10), influence(100)), 1e-9);
  for (const Representation& member : {as_features(x), as_kernel(x)}) {
    EXPECT_NEAR(describe(member, 100, executor).mean_share,
                14 * x.colwise().mean().squaredNorm() / x.squaredNorm(), 1e-12);
  }
}

TEST_F(Engine, RefusalsNameTheirKindAndTheMember) {
  Representation indefinite{
      "a\nb", 3, {Square::holding(Eigen::Vector3d(2, 1, -1).asDiagonal())}, {}};
  try {
    prepared(indefinite, as_kernel(random_matrix(3, 3)), {{find_metric("tvd")}});
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(std::string(error.what()).rfind("indefinite\nKernel \"a\\nb\" is not positive", 0),
              0U);
  }
}

}  // namespace
}  // namespace repcompare
