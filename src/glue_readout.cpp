#include <vector>

#include "glue.h"

namespace {

namespace readout = repcompare::readout;
using Rcpp::List;

readout::Models view_models(const List& models) {
  SEXP names = models.names();
  readout::Models views;
  for (const List model : models) {
    views.push_back({view_matrix(model["values"]), model["is_kernel"],
                     Rf_translateCharUTF8(STRING_ELT(names, views.size()))});
  }
  return views;
}

List evidence_list(const readout::Evidence& evidence) {
  return List::create(
      _["log_evidence"] = to_matrix(evidence.log_evidence), _["noise"] = to_vector(evidence.noise),
      _["autocorrelation"] = evidence.autocorrelation, _["scores"] = to_matrix(evidence.scores),
      _["weights"] = to_vector(evidence.weights));
}

List trial_list(const readout::HeldOut& held_out) {
  const readout::TrialScores& trials = held_out.trials;
  return List::create(
      _["totals"] = to_vector(trials.totals), _["baseline"] = to_vector(trials.baseline),
      _["losses"] = to_matrix(trials.losses), _["agreement"] = to_matrix(trials.agreement),
      _["classes"] = to_matrix((held_out.classes.cast<double>().array() + 1).matrix()));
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
Rcpp::List core_evidence(const Rcpp::List& recordings, const Rcpp::List& models,
                         const Rcpp::NumericVector& noise_prior, double autocorrelation,
                         bool mixture, int flips, const Rcpp::NumericVector& seeds, int threads,
                         const Rcpp::Function& progress) {
  std::vector<readout::Recording> subjects;
  for (const List recording : recordings) subjects.push_back(view_recording(recording));
  repcompare::Executor executor = make_executor(threads, progress);
  const std::vector<readout::Evidence> all = readout::weigh_models(
      view_models(models), subjects,
      {to_array(noise_prior), autocorrelation, mixture, flips, to_array(seeds)}, executor);
  return map_list(all, evidence_list);
}

// The readouts `predicted` get `forecasts` for the `targets`, with NA for unused outputs.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit(const Rcpp::List& recording, const Rcpp::List& models, bool combine,
                    bool assess, SEXP targets, SEXP predicted, int threads,
                    const Rcpp::Function& progress) {
  const readout::Recording trials = view_recording(recording);
  readout::FitOptions options{combine,
                              assess,
                              zero_based(recording["folds"]),
                              !Rf_isNull(recording["classes"]),
                              recording["in_time_order"],
                              zero_based(targets)};
  List tables;
  for (const repcompare::Index index : zero_based(predicted)) {
    Rcpp::NumericMatrix mean = new_matrix(Rf_length(targets), trials.responses.cols());
    mean.fill(NA_REAL);
    Rcpp::NumericMatrix sd = Rcpp::clone(mean);
    tables.push_back(List::create(_["mean"] = mean, _["sd"] = sd));
    options.forecasts.push_back({index, edit_matrix(mean), edit_matrix(sd)});
  }
  repcompare::Executor executor = make_executor(threads, progress);
  const readout::Fit fit = readout::fit(view_models(models), trials, options, executor);
  return List::create(
      _["noise"] = to_matrix(fit.noise), _["scale"] = to_matrix(fit.scale),
      _["log_evidence"] = to_matrix(fit.log_evidence), _["weights"] = to_matrix(fit.weights),
      _["intercept"] = to_vector(fit.intercepts), _["ceiling"] = to_vector(fit.ceiling),
      _["r2"] = to_matrix(fit.held_out.r2), _["unique"] = to_matrix(fit.held_out.unique),
      _["trials"] = trial_list(fit.held_out), _["forecasts"] = tables);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_compare_readouts(const Rcpp::List& recording, const Rcpp::List& models,
                                 bool combine, const Rcpp::IntegerVector& targets, bool tvd,
                                 bool divergence, int threads, const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  const readout::Disagreement result =
      readout::compare_readouts(view_models(models), view_recording(recording), combine,
                                zero_based(targets), tvd, divergence, executor);
  return List::create(_["tvd"] = to_matrix(result.tvd),
                      _["js_divergence"] = to_matrix(result.divergence));
}
