#include "core/inspection.h"
#include "glue.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List core_inspect(const Rcpp::List& kernels, bool always_lowest, int threads,
                        const Rcpp::Function& progress) {
  using repcompare::KernelFacts;
  const auto views = view_matrices(kernels);
  std::vector<KernelFacts> facts(views.size());
  repcompare::Executor executor = make_executor(threads, progress);
  executor.for_each(kernels.size(), [&](repcompare::Index k) {
    facts[k] = repcompare::inspect_kernel(views[k], always_lowest);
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
  add("asymmetry", &KernelFacts::asymmetry);
  add("trace", &KernelFacts::trace);
  add("centred_trace", &KernelFacts::centred_trace);
  add("offset", &KernelFacts::offset);
  add("lowest_eigenvalue", &KernelFacts::lowest_eigenvalue);
  return result;
}
