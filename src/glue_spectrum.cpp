#include <algorithm>
#include <string>

#include "glue_job.h"
#include "linalg/constants.h"
#include "spectrum/contour_integrals.h"
#include "spectrum/sampling.h"
#include "spectrum/spectrum.h"

namespace {

using repcompare::Array;
using repcompare::Executor;
using repcompare::Index;
using repcompare::Predictive;

// Positive where `to` has the larger variance.
Array signed_contrasts(const Predictive& from, const Predictive& to, Index size,
                       Executor& executor) {
  if (!from.defined() || !to.defined()) return Array::Constant(size, repcompare::kUndefined);
  if (to.precedes(from)) return -signed_contrasts(to, from, size, executor);
  return contrasts(from, to, repcompare::Whitener().whiten(from, to, executor), executor);
}

// A vector is a single column.
std::vector<Array> columns_of(const Rcpp::NumericVector& values) {
  const Index size = Rf_nrows(values);
  std::vector<Array> columns;
  for (Index start = 0; start < values.size(); start += size) {
    columns.emplace_back(Eigen::Map<const Array>(values.begin() + start, size));
  }
  return columns;
}

repcompare::Sampler parse_sampler(const Rcpp::List& settings, double seed) {
  return {Rcpp::as<std::string>(settings["method"]) == "paper",
          static_cast<std::int64_t>(Rcpp::as<double>(settings["draws"])), settings["readouts"],
          static_cast<std::uint64_t>(seed)};
}

bool is_exact(const Rcpp::List& settings) {
  return Rcpp::as<std::string>(settings["method"]) == "exact";
}

}  // namespace

// For a job on all stimuli, a column per pair with its contrasts by falling magnitude.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_spectra(const Rcpp::List& job, const Rcpp::List& settings,
                                 const Rcpp::Function& progress) {
  const repcompare::Job parsed = parse_job(job);
  const repcompare::Readout readout = parse_samples(job, settings["center"]).front().readout;
  const Index size = parsed.kernels.front().rows(), pairs = static_cast<Index>(parsed.pairs.size());
  Executor executor = make_executor(settings["threads"], progress);
  std::vector<std::optional<Predictive>> predictives(parsed.kernels.size());
  executor.for_each_matrix(size, static_cast<Index>(predictives.size()), [&](Index k) {
    predictives[k].emplace(parsed.kernels[k], readout, executor);
  });
  Rcpp::NumericMatrix result = new_matrix(size, pairs);
  auto spectra = edit_matrix(result);
  executor.for_each_matrix(size, pairs, [&](Index pair) {
    const auto [from, to] = parsed.pairs[pair];
    spectra.col(pair) = signed_contrasts(*predictives[from], *predictives[to], size, executor);
    executor.report_done(1);
  });
  return result;
}

// TVD or the divergence of each column of `contrasts`, with its standard error.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_spectrum_distance(const Rcpp::NumericVector& contrasts, bool of_divergence,
                                  const Rcpp::List& settings, double seed,
                                  const Rcpp::Function& progress) {
  const std::vector<Array> spectra = columns_of(contrasts);
  const auto count = static_cast<Index>(spectra.size());
  const repcompare::Sampler sampler = parse_sampler(settings, seed);
  Array estimates = Array::Zero(count), errors = estimates;
  Executor executor = make_executor(settings["threads"], progress);
  if (is_exact(settings)) {
    const auto exact = of_divergence ? repcompare::exact_divergence : repcompare::exact_tvd;
    executor.for_each(count, [&](Index k) { estimates[k] = exact(spectra[k], sampler.readouts); });
  } else {
    constexpr Index kSharingDraws = 512;
    for (Index begin = 0; begin < count; begin += kSharingDraws) {
      const auto end = spectra.begin() + std::min(begin + kSharingDraws, count);
      Index k = begin;
      for (const auto& both : sample_distances({spectra.begin() + begin, end}, sampler, executor)) {
        const repcompare::Estimate& chosen = of_divergence ? both.divergence : both.tvd;
        estimates[k] = chosen.value;
        errors[k++] = chosen.se;
      }
    }
  }
  return Rcpp::List::create(Rcpp::Named("estimate") = to_vector(estimates),
                            Rcpp::Named("se") = to_vector(errors));
}

// The derivatives of that estimate with respect to the contrasts of one pair.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_spectrum_slopes(const Rcpp::NumericVector& contrasts, bool of_divergence,
                                         const Rcpp::List& settings, double seed,
                                         const Rcpp::Function& progress) {
  using namespace repcompare;
  const Array spectrum = columns_of(contrasts).front();
  const Sampler sampler = parse_sampler(settings, seed);
  const bool exact = is_exact(settings);
  const auto integrated = of_divergence ? exact_divergence_gradient : exact_tvd_gradient;
  Array slopes;
  make_executor(1, progress).run([&] {
    slopes = exact ? integrated(spectrum, sampler.readouts)
                   : sample_gradient(spectrum, sampler, of_divergence);
  });
  return to_vector(slopes);
}
