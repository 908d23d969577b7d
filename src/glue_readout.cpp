#include <vector>

#include "glue.h"

namespace {

namespace readout = repcompare::readout;
using Rcpp::List;

readout::Models view_models(const List& models) {
  readout::Models views;
  for (const List model : models)
    views.push_back({view_matrix(model["values"]), model["is_kernel"]});
  return views;
}

List evidence_list(const readout::Evidence& evidence) {
  return List::create(_["log_evidence"] = to_matrix(evidence.log_evidence),
                      _["noise"] = to_vector(evidence.noise),
                      _["autocorrelation"] = evidence.autocorrelation);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_residual_lengths(const Rcpp::List& recording, int threads,
                                          const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return to_vector(readout::residual_lengths(view_recording(recording), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_log_densities(const Rcpp::List& kernels, SEXP responses,
                                       const Rcpp::NumericVector& noise, bool center, int threads,
                                       const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return to_matrix(readout::log_densities(view_matrices(kernels), view_matrix(responses),
                                          to_array(noise), center, executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_condition(SEXP kernel, const Rcpp::IntegerVector& observed, SEXP responses,
                          const Rcpp::IntegerVector& targets, double noise, bool center,
                          int threads, const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  const readout::Conditional result =
      readout::condition(view_matrix(kernel), zero_based(observed), view_matrix(responses),
                         zero_based(targets), noise, center, executor);
  return List::create(_["mean"] = to_matrix(result.mean),
                      _["covariance"] = to_matrix(result.covariance),
                      _["baselines"] = to_vector(result.baselines));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_evidence(const Rcpp::List& models, const Rcpp::List& recording,
                         const Rcpp::NumericVector& noise_prior, double autocorrelation,
                         int threads, const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return evidence_list(readout::weigh_models(view_models(models), view_recording(recording),
                                             to_array(noise_prior), autocorrelation, executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_flipped_scores(const Rcpp::List& models, const Rcpp::List& recording,
                                        double autocorrelation, int count, double seed, int threads,
                                        const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return to_matrix(readout::flipped_scores(view_models(models), view_recording(recording),
                                           autocorrelation, count, static_cast<std::uint64_t>(seed),
                                           executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_mixture_evidence(const Rcpp::List& models, const Rcpp::List& recordings,
                                 const Rcpp::NumericVector& noise_prior,
                                 const Rcpp::NumericVector& autocorrelations, int threads,
                                 const Rcpp::Function& progress) {
  std::vector<readout::Recording> subjects;
  for (const List recording : recordings) subjects.push_back(view_recording(recording));
  repcompare::Executor executor = make_executor(threads, progress);
  const readout::MixtureEvidence result = readout::weigh_mixture(
      view_models(models), subjects, to_array(noise_prior), to_array(autocorrelations), executor);
  return List::create(_["weights"] = to_matrix(result.weights),
                      _["subjects"] = map_list(result.subjects, evidence_list));
}

// The readouts `predicted` get `forecasts` for the `targets`, with NA for outputs that are not
// used.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit(const Rcpp::List& models, const Rcpp::List& recording, bool combine,
                    const Rcpp::IntegerVector& targets, const Rcpp::IntegerVector& predicted,
                    int threads, const Rcpp::Function& progress) {
  const readout::Recording trials = view_recording(recording);
  List tables;
  std::vector<readout::Forecast> forecasts;
  for (const repcompare::Index index : zero_based(predicted)) {
    Rcpp::NumericMatrix mean = new_matrix(targets.size(), trials.responses.cols());
    Rcpp::NumericMatrix sd = new_matrix(targets.size(), trials.responses.cols());
    mean.fill(NA_REAL);
    sd.fill(NA_REAL);
    tables.push_back(List::create(_["mean"] = mean, _["sd"] = sd));
    forecasts.push_back({index, edit_matrix(mean), edit_matrix(sd)});
  }
  repcompare::Executor executor = make_executor(threads, progress);
  const readout::Estimates result =
      readout::fit(view_models(models), trials, combine, zero_based(targets), forecasts, executor);
  return List::create(_["noise"] = to_matrix(result.noise), _["scale"] = to_matrix(result.scale),
                      _["log_evidence"] = to_matrix(result.log_evidence),
                      _["weights"] = to_matrix(result.weights),
                      _["intercept"] = to_vector(result.intercepts), _["forecasts"] = tables);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_cross_validate(const Rcpp::List& models, const Rcpp::List& recording,
                               const Rcpp::IntegerVector& folds, bool combine, bool classify,
                               bool in_time_order, int threads, const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  const readout::HeldOut result =
      readout::cross_validate(view_models(models), view_recording(recording),
                              {zero_based(folds), combine, classify, in_time_order}, executor);
  return List::create(
      _["errors"] = to_matrix(result.errors), _["totals"] = to_vector(result.totals),
      _["losses"] = to_matrix(result.losses), _["agreement"] = to_matrix(result.agreement),
      _["classes"] = to_matrix((result.classes.cast<double>().array() + 1).matrix()));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_repeatable_shares(const Rcpp::List& recording, int threads,
                                           const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return to_vector(readout::repeatable_shares(view_recording(recording), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_compare_readouts(const Rcpp::List& models, const Rcpp::List& recording,
                                 bool combine, const Rcpp::IntegerVector& targets, bool tvd,
                                 bool divergence, int threads, const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  const readout::Disagreement result =
      readout::compare_readouts(view_models(models), view_recording(recording), combine,
                                zero_based(targets), tvd, divergence, executor);
  return List::create(_["tvd"] = to_matrix(result.tvd),
                      _["js_divergence"] = to_matrix(result.divergence));
}
