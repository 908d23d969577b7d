#include <string>

#include "glue.h"
#include "representation/inspection.h"

// `definiteness` is "skip", "check" or "lowest".
// [[Rcpp::export(rng = false)]]
Rcpp::List core_inspect(const Rcpp::List& kernels, const std::string& definiteness, int threads,
                        const Rcpp::Function& progress) {
  using repcompare::Definiteness;
  using repcompare::KernelFacts;
  const Definiteness work = definiteness == "skip"    ? Definiteness::kSkip
                            : definiteness == "check" ? Definiteness::kCheck
                                                      : Definiteness::kLowest;
  const auto views = view_matrices(kernels);
  std::vector<KernelFacts> facts(views.size());
  repcompare::Executor executor = make_executor(threads, progress);
  const auto size = static_cast<double>(views.empty() ? 0 : views[0].rows());
  executor.for_each_matrix(size, kernels.size(), [&](repcompare::Index k) {
    facts[k] = repcompare::inspect_kernel(views[k], work, executor);
    executor.report_done(1);
  });

  Rcpp::List result;
  const auto add = [&](const char* name, double KernelFacts::*member) {
    Rcpp::NumericVector values(kernels.size());
    for (R_xlen_t k = 0; k < kernels.size(); ++k) values[k] = facts[k].*member;
    result[name] = values;
  };
  add("largest_entry", &KernelFacts::largest_entry);
  add("norm", &KernelFacts::norm);
  add("centred_norm", &KernelFacts::centred_norm);
  add("asymmetry", &KernelFacts::asymmetry);
  add("trace", &KernelFacts::trace);
  add("centred_trace", &KernelFacts::centred_trace);
  add("offset", &KernelFacts::offset);
  add("lowest_eigenvalue", &KernelFacts::lowest_eigenvalue);
  return result;
}
