// Questions about single kernels and representations. A `member` is a named list of one.

#include "glue.h"

// [[Rcpp::export(rng = false)]]
Eigen::MatrixXd core_features(const Members& member) { return member[0].features->values(); }

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_kernel(const Members& member, Executor& executor) {
  Rcpp::NumericMatrix kernel(member[0].stimuli, member[0].stimuli);
  linear_kernel(*member[0].features, edit_matrix(kernel), executor);
  return kernel;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_steps(const Members& member, bool standardize, int normalize,
                      const std::vector<std::string>& labels, Executor& executor) {
  Features features = *member[0].features;
  executor.run([&] {
    features = normalised(features, standardize, static_cast<Normalize>(normalize), labels);
  });
  return map_list(features.steps, [](const auto& step) {
    return Rcpp::List::create(_["margin"] = step->axis == Axis::kStimuli ? 1 : 2,
                              _["shift"] = step->shift, _["scale"] = step->scale);
  });
}

// `moments` are NULL before the first batch.
// [[Rcpp::export(rng = false)]]
Moments core_add_batch(const Moments& moments, const Members& batch, Executor& executor) {
  return with_stimuli(moments, features_of(batch), executor);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_describe(const Members& member, double limit, Executor& executor) {
  const Description found = describe(member[0], limit, executor);
  return Rcpp::List::create(
      _["mean_share"] = with_na({found.mean_share}), _["top_share"] = with_na({found.top_share}),
      _["effective_rank"] = with_na({found.effective_rank}),
      _["negative_share"] = found.negative_share, _["dominant_share"] = found.dominant_share,
      _["dominant"] = found.dominant, _["spectrum"] = found.spectrum,
      _["cautions"] = found.cautions);
}

// The facts of kernels, unchecked, with their lowest eigenvalue if that is negative.
// [[Rcpp::export(rng = false)]]
std::vector<KernelFacts> core_inspect(const std::vector<MatrixView>& kernels, Executor& executor) {
  return mapped(kernels, [&](auto& kernel) {
    return inspect_kernel(kernel, Definiteness::kCheck, executor);
  });
}

// [[Rcpp::export(rng = false)]]
Eigen::MatrixXd core_covariance(const MatrixView& kernel, double noise, bool center) {
  return predictive_covariance(kernel, {noise, static_cast<double>(kernel.rows()), center}).view();
}

// [[Rcpp::export(rng = false)]]
void core_check_size(double stimuli, double limit, const std::string& way_out) {
  check_kernel_size(stimuli, limit, way_out);
}
