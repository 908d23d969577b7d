#include <string>

#include "core/contour_integrals.h"
#include "core/sampling.h"
#include "core/spectrum.h"
#include "glue.h"

namespace {

using repcompare::Array;

Array to_array(const Rcpp::NumericVector& values) {
  return Eigen::Map<const Array>(values.begin(), values.size());
}

}  // namespace

// The contrasts of two kernels' predictions, by falling magnitude and up to their common sign.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_contrasts(const Rcpp::List& kernels, double noise, bool center,
                                   const Rcpp::Function& progress) {
  const auto views = view_matrices(kernels);
  const repcompare::Readout readout{noise, static_cast<double>(views[0].rows()), center};
  repcompare::Executor executor = make_executor(1, progress);
  return to_vector(repcompare::contrasts({views[0], readout, executor},
                                         {views[1], readout, executor}, std::nullopt, executor));
}

// TVD or the divergence of a spectrum, with its standard error and, if asked, its derivatives.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_spectrum_distance(const Rcpp::NumericVector& contrasts, bool of_divergence,
                                  const Rcpp::List& settings, double seed, bool with_gradient,
                                  const Rcpp::Function& progress) {
  using namespace repcompare;
  const Array spectrum = to_array(contrasts);
  const std::string method = settings["method"];
  const double readouts = settings["readouts"];
  const Sampler sampler{method == "paper",
                        static_cast<std::int64_t>(Rcpp::as<double>(settings["draws"])), readouts,
                        static_cast<std::uint64_t>(seed)};
  Estimate estimate{0, 0};
  Array gradient;
  Executor executor = make_executor(1, progress);
  executor.run([&] {
    if (method == "exact") {
      estimate.value = (of_divergence ? exact_divergence : exact_tvd)(spectrum, readouts);
      if (!with_gradient) return;
      gradient =
          (of_divergence ? exact_divergence_gradient : exact_tvd_gradient)(spectrum, readouts);
    } else {
      const SampledDistances both = sample_distances({spectrum}, sampler, executor).front();
      estimate = of_divergence ? both.divergence : both.tvd;
      if (with_gradient) gradient = sample_gradient(spectrum, sampler, of_divergence);
    }
  });
  return Rcpp::List::create(Rcpp::Named("estimate") = estimate.value,
                            Rcpp::Named("se") = estimate.se,
                            Rcpp::Named("gradient") = to_vector(gradient));
}
