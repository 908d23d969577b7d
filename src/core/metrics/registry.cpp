#include "metrics/registry.h"

#include <algorithm>

#include "runtime/error.h"

namespace repcompare {
namespace {

// The paper's sampler can give a negative divergence.
double safe_root(double value) { return std::sqrt(std::max(value, 0.0)); }

// A root has a kink at zero, where the slope is given as zero.
double root_slope(double value) { return value > 0 ? 0.5 / std::sqrt(value) : 0; }

const Transform kRoot{safe_root, root_slope};
const Transform kHellinger{[](double b) { return std::sqrt(-std::expm1(-b)); },
                           [](double b) { return std::exp(-b) * root_slope(-std::expm1(-b)); }};

// From the chord between two unit vectors.
const Transform kOneLessCosine{[](double chord) { return chord * chord / 2; },
                               [](double chord) { return chord; }};
const Transform kAngle{[](double chord) { return 2 * std::asin(std::min(chord / 2, 1.0)); },
                       [](double chord) { return 2 * root_slope(1 - chord * chord / 4); }};
const Transform kOneLessRoot{[](double chord) { return 1 - safe_root(1 - chord * chord / 2); }};

constexpr unsigned kOfPredictions = kPredictive | kFollowsCenter | kFromSpan;
constexpr unsigned kCosine = kTakesIndefinite | kWidens;
constexpr unsigned kCorrelation = kTakesIndefinite | kChanceIsOne;
constexpr unsigned kRotates = kFactorsKernels | kFactorsPairs;

Basis of_spectrum(Quantity quantity) { return {kOfPredictions, {}, {}, {}, quantity}; }

std::vector<Metric> declare_metrics() {
  using namespace measures;
  const Basis transport{kOfPredictions | kRotates, wasserstein, {}, wasserstein_gradients};
  const Basis hat_matrices{kCorrelation | kFromSpan | kFactorsKernels | kReorders, alignment};
  const Basis cka{kCosine | kFromSpan, kernel_chord, kernel_form, kernel_chord_gradients};
  const Basis debiased_cka{kCorrelation | kFromSpan, u_centred_chord, u_centred_form};
  const Basis rdm_cosine{kCosine | kFromSpan, rdm_chord, rdm_form};
  const Basis pearson{kCorrelation | kFromSpan, centred_rdm_chord, centred_rdm_form};
  const Basis spearman{kCorrelation, ranked_rdm_chord};
  const Basis shared_neighbours{kFollowsCenter, mutual_knn};
  const Basis second_order{kFollowsCenter, second_order_cosine};
  const Basis rotated_patterns{kFollowsCenter | kRotates, aligned_cosine};
  return {
      {of_spectrum(Quantity::kTvd), "tvd", "Total variation distance", 1},
      {of_spectrum(Quantity::kDivergence), "jsd", "Jensen-Shannon distance", 1, kRoot},
      {of_spectrum(Quantity::kDivergence), "js_divergence", "Jensen-Shannon divergence", 1},
      {of_spectrum(Quantity::kBhattacharyya), "hellinger", "Hellinger distance", 1, kHellinger},
      {of_spectrum(Quantity::kBhattacharyya), "bhattacharyya", "Bhattacharyya distance"},
      {of_spectrum(Quantity::kSymmetricKl), "symmetric_kl", "Symmetric KL divergence"},
      {transport, "wasserstein", "Wasserstein distance"},
      {hat_matrices, "alignment_distance", "Alignment distance"},
      {cka, "cka_distance", "1 - CKA", 1, kOneLessCosine},
      {cka, "cka_angle", "CKA angle", kPi / 2, kAngle},
      {debiased_cka, "debiased_cka_distance", "1 - debiased CKA", 2, kOneLessCosine},
      {{0, rbf_chord}, "rbf_cka_distance", "1 - RBF CKA", 1, kOneLessCosine, "width", 1},
      {{0, distance_chord}, "dcor_distance", "1 - distance correlation", 1, kOneLessRoot},
      {{kFromSpan | kRotates, procrustes}, "procrustes_angle", "Procrustes angle", kPi / 2, kAngle},
      {{kFromSpan | kFactorsKernels, gulp}, "gulp", "GULP", HUGE_VAL, {}, "lambda", 0.01},
      {rdm_cosine, "rsa_angle", "RSA angle", kPi / 2, kAngle},
      {pearson, "rsa_distance", "1 - RSA correlation", 2, kOneLessCosine},
      {spearman, "rsa_spearman_distance", "1 - RSA rank correlation", 2, kOneLessCosine},
      {{kCorrelation, rho_a}, "rsa_rho_a_distance", "1 - RSA rho-a", 2},
      {{kCorrelation, tau_a}, "rsa_tau_a_distance", "1 - RSA tau-a", 2},
      {shared_neighbours, "mutual_knn_distance", "1 - mutual neighbours", 1, {}, "k", 10},
      {{kFollowsCenter, jaccard}, "jaccard_distance", "Jaccard distance", 1, {}, "k", 10},
      {second_order, "second_order_cosine_distance", "1 - second-order cosine", 1, {}, "k", 10},
      {rotated_patterns, "aligned_cosine_distance", "1 - aligned cosine", 2}};
}

}  // namespace

const std::vector<Metric>& metrics() {
  static const std::vector<Metric> all = declare_metrics();
  return all;
}

const Metric& find_metric(const std::string& name) {
  for (const Metric& metric : metrics()) {
    if (metric.name == name) return metric;
  }
  throw Error("argument", "There is no metric " + quote(name) + ".");
}

}  // namespace repcompare
