// The evidence and the fitted readout.

#include "glue.h"

template <>
readout::Models Rcpp::as(SEXP models) {
  SEXP names = Rf_getAttrib(models, R_NamesSymbol);
  readout::Models views;
  for (const List model : List(models)) {
    const std::string name = Rf_translateCharUTF8(STRING_ELT(names, views.size()));
    views.push_back({model["values"], model["is_kernel"], name});
  }
  return views;
}

template <>
readout::Recording Rcpp::as(SEXP recording) {
  const List parts(recording);
  return {parts["responses"], parts["outputs"], parts["stimuli"], parts["runs"], parts["nuisance"]};
}

// [[Rcpp::export(rng = false)]]
Array core_residual_lengths(const readout::Recording& recording, Executor& executor) {
  return residual_lengths(recording, executor);
}

// [[Rcpp::export(rng = false)]]
Eigen::MatrixXd core_log_densities(const std::vector<MatrixView>& kernels,
                                   const MatrixView& responses, const Array& noise, bool center,
                                   Executor& executor) {
  return readout::log_densities(kernels, responses, noise, center, executor);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_condition(const MatrixView& kernel, const Indices& observed,
                          const MatrixView& responses, const Indices& targets, double noise,
                          bool center, Executor& executor) {
  const auto [mean, covariance, baselines] =
      readout::condition(kernel, observed, responses, targets, noise, center, executor);
  return Rcpp::List::create(_["mean"] = mean, _["covariance"] = covariance,
                            _["baselines"] = baselines);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_evidence(const Rcpp::List& recordings, const readout::Models& models,
                         const Rcpp::List& options, Executor& executor) {
  const std::vector<readout::Recording> subjects(recordings.begin(), recordings.end());
  const readout::EvidenceOptions wanted{options["noise_prior"], options["autocorrelation"],
                                        options["mixture"], options["flips"], options["seeds"]};
  return map_list(weigh_models(models, subjects, wanted, executor), [](const auto& one) {
    return Rcpp::List::create(_["log_evidence"] = one.log_evidence, _["noise"] = one.noise,
                              _["autocorrelation"] = one.autocorrelation, _["scores"] = one.scores,
                              _["redundancy"] = one.redundancy, _["weights"] = one.weights);
  });
}

// The readouts `predicted` get `forecasts` for the `targets`, with NA for unused outputs.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit(const Rcpp::List& recording, const readout::Models& models, bool combine,
                    bool assess, const Indices& targets, const Indices& predicted,
                    Executor& executor) {
  const auto trials = Rcpp::as<readout::Recording>(recording);
  const bool classify = !Rf_isNull(recording["classes"]), in_order = recording["in_time_order"];
  readout::FitOptions options{combine, assess, recording["folds"], classify, in_order, targets};
  const Rcpp::List forecasts = map_list(predicted, [&](Index readout) {
    Rcpp::NumericMatrix mean(targets.size(), trials.responses.cols());
    mean.fill(NA_REAL);
    Rcpp::NumericMatrix sd = Rcpp::clone(mean);
    options.forecasts.push_back({readout, edit_matrix(mean), edit_matrix(sd)});
    return Rcpp::List::create(_["mean"] = mean, _["sd"] = sd);
  });
  const readout::Fit fit = readout::fit(models, trials, options, executor);
  const auto& [r2, unique, scores, classes] = fit.held_out;
  const Rcpp::List by_trial =
      Rcpp::List::create(_["totals"] = Array(scores.totals), _["baseline"] = Array(scores.baseline),
                         _["losses"] = scores.losses, _["agreement"] = scores.agreement,
                         _["classes"] = Eigen::MatrixXd(classes.cast<double>().array() + 1));
  return Rcpp::List::create(_["noise"] = fit.noise, _["scale"] = fit.scale,
                            _["log_evidence"] = fit.log_evidence, _["weights"] = fit.weights,
                            _["intercept"] = Array(fit.intercepts), _["ceiling"] = fit.ceiling,
                            _["r2"] = r2, _["unique"] = unique, _["trials"] = by_trial,
                            _["forecasts"] = forecasts);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_compare_readouts(const readout::Recording& recording, const readout::Models& models,
                                 bool combine, const Indices& targets, bool tvd, bool divergence,
                                 Executor& executor) {
  const auto found =
      compare_readouts(models, recording, combine, targets, tvd, divergence, executor);
  return Rcpp::List::create(_["tvd"] = found.tvd, _["js_divergence"] = found.divergence);
}
