#include "core/cross_product.h"
#include "glue.h"

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_crossprod(const Rcpp::NumericMatrix& x, const Rcpp::NumericMatrix& y,
                                   int threads, const Rcpp::Function& progress) {
  if (x.nrow() != y.nrow()) Rcpp::stop("The matrices differ in their numbers of rows.");
  Rcpp::NumericMatrix result(x.ncol(), y.ncol());
  repcompare::Executor executor = make_executor(threads, progress);
  repcompare::cross_product(view_matrix(x), view_matrix(y), {result.begin(), x.ncol(), y.ncol()},
                            executor);
  return result;
}
