#include <cmath>

#include "glue.h"
#include "linalg/eigensystem.h"
#include "spectrum/spectrum.h"

namespace {

Rcpp::List to_list(const repcompare::Eigensystem& system) {
  const auto size = static_cast<int>(system.values.size());
  return Rcpp::List::create(
      Rcpp::Named("values") = to_vector(system.values),
      Rcpp::Named("vectors") = Rcpp::NumericMatrix(size, size, system.vectors.data()));
}

}  // namespace

// Like eigen(symmetric = TRUE), but in no particular order.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_eigen(const Rcpp::NumericMatrix& x, int threads, const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  executor.expect_operations(5 * std::pow(x.nrow(), 3));
  return to_list(repcompare::eigensystem(view_matrix(x), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_contrast_eigen(const Rcpp::NumericMatrix& first, const Rcpp::NumericMatrix& second,
                               int threads, const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return to_list(
      repcompare::contrast_eigensystem(view_matrix(first), view_matrix(second), executor));
}
