#include "metrics/registry.h"

#include <algorithm>
#include <utility>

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

// Spells out a Metric, one fact after another.
struct Declare : Metric {
  Declare(const char* its_name, const char* its_label, Quantity its_quantity, double its_upper,
          Transform its_transform = {})
      : Metric{its_name, its_label, its_quantity, nullptr, nullptr, kNeither, its_transform} {
    upper = its_upper;
    of_predictions();
  }
  Declare(const char* its_name, const char* its_label, measures::Prepare* its_measure,
          double its_upper, Transform its_transform = {})
      : Metric{its_name, its_label, Quantity::kNone, its_measure,
               nullptr,  kNeither,  its_transform} {
    upper = its_upper;
  }

  template <class Field, class Value>
  Declare& set(Field Metric::*field, Value value) {
    this->*field = value;
    return *this;
  }
  Declare& spanned() { return set(&Metric::from_span, true); }
  Declare& centrable() { return set(&Metric::follows_center, true); }
  Declare& of_predictions() { return set(&Metric::predictive, true).centrable().spanned(); }
  Declare& any_kernel(double its_upper = kUndefined) {
    return set(&Metric::takes_indefinite, true).set(&Metric::indefinite_upper, its_upper);
  }
  Declare& correlation() { return any_kernel().set(&Metric::chance, 1); }
  Declare& factors(unsigned steps) { return set(&Metric::factoring, steps); }
  Declare& with(measures::Differentiate* its_gradient) {
    return set(&Metric::gradient, its_gradient);
  }
  Declare& with(measures::Form* its_form) { return set(&Metric::form, its_form); }
  Declare& with(const char* its_name, double value) {
    return set(&Metric::parameter_name, its_name).set(&Metric::parameter, value);
  }
};

std::vector<Metric> declare_metrics() {
  using namespace measures;
  constexpr double kNoEnd = HUGE_VAL;
  const std::vector<Declare> all = {
      Declare("tvd", "Total variation distance", Quantity::kTvd, 1),
      Declare("jsd", "Jensen-Shannon distance", Quantity::kDivergence, 1, kRoot),
      Declare("js_divergence", "Jensen-Shannon divergence", Quantity::kDivergence, 1),
      Declare("hellinger", "Hellinger distance", Quantity::kBhattacharyya, 1, kHellinger),
      Declare("bhattacharyya", "Bhattacharyya distance", Quantity::kBhattacharyya, kNoEnd),
      Declare("symmetric_kl", "Symmetric KL divergence", Quantity::kSymmetricKl, kNoEnd),
      Declare("wasserstein", "Wasserstein distance", wasserstein, kNoEnd)
          .of_predictions()
          .factors(kKernels | kPairs)
          .with(wasserstein_gradients),

      Declare("alignment_distance", "Alignment distance", alignment, kNoEnd)
          .correlation()
          .spanned()
          .factors(kKernels)
          .set(&Metric::reorders, true),
      Declare("cka_distance", "1 - CKA", kernel_chord, 1, kOneLessCosine)
          .any_kernel(2)
          .spanned()
          .with(kernel_form)
          .with(kernel_chord_gradients),
      Declare("cka_angle", "CKA angle", kernel_chord, kPi / 2, kAngle)
          .any_kernel(kPi)
          .spanned()
          .with(kernel_form)
          .with(kernel_chord_gradients),
      Declare("debiased_cka_distance", "1 - debiased CKA", u_centred_chord, 2, kOneLessCosine)
          .with(u_centred_form)
          .correlation()
          .spanned(),
      Declare("rbf_cka_distance", "1 - RBF CKA", rbf_chord, 1, kOneLessCosine).with("width", 1),
      Declare("dcor_distance", "1 - distance correlation", distance_chord, 1, kOneLessRoot),
      Declare("procrustes_angle", "Procrustes angle", procrustes_chord, kPi / 2, kAngle)
          .spanned()
          .factors(kKernels | kPairs),
      Declare("gulp", "GULP", gulp, kNoEnd).spanned().factors(kKernels).with("lambda", 0.01),

      Declare("rsa_angle", "RSA angle", rdm_chord, kPi / 2, kAngle)
          .with(rdm_form)
          .any_kernel(kPi)
          .spanned(),
      Declare("rsa_distance", "1 - RSA correlation", centred_rdm_chord, 2, kOneLessCosine)
          .with(centred_rdm_form)
          .correlation()
          .spanned(),
      Declare("rsa_spearman_distance", "1 - RSA rank correlation", ranked_rdm_chord, 2,
              kOneLessCosine)
          .correlation(),
      Declare("rsa_rho_a_distance", "1 - RSA rho-a", rho_a, 2).correlation(),
      Declare("rsa_tau_a_distance", "1 - RSA tau-a", tau_a, 2).correlation(),

      Declare("mutual_knn_distance", "1 - mutual neighbours", mutual_knn, 1)
          .centrable()
          .with("k", 10),
      Declare("jaccard_distance", "Jaccard distance", jaccard, 1).centrable().with("k", 10),
      Declare("second_order_cosine_distance", "1 - second-order cosine", second_order_cosine, 1)
          .centrable()
          .with("k", 10),
      Declare("aligned_cosine_distance", "1 - aligned cosine", aligned_cosine, 2)
          .centrable()
          .factors(kKernels | kPairs)};
  return {all.begin(), all.end()};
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
