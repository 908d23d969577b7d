#include <algorithm>

#include "core/tuned.h"
#include "glue.h"

// crossprod(x, y) on threads, at a speed that does not depend on the user's BLAS.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_crossprod(const Rcpp::NumericMatrix& x, const Rcpp::NumericMatrix& y,
                                   int threads, const Rcpp::Function& progress) {
  using repcompare::Index;
  using repcompare::MatrixView;
  using repcompare::PaddedMatrix;
  constexpr Index kColumnsPerTask = 128;
  if (x.nrow() != y.nrow()) Rcpp::stop("The matrices differ in their numbers of rows.");

  const Index rows = x.ncol(), cols = y.ncol(), depth = x.nrow();
  Rcpp::NumericMatrix result(x.ncol(), y.ncol());
  Eigen::Map<Eigen::MatrixXd> product(result.begin(), rows, cols);
  const MatrixView right(y.begin(), depth, cols);
  PaddedMatrix left(rows, depth);
  left.view() = MatrixView(x.begin(), depth, rows).transpose();

  repcompare::Executor executor = make_executor(threads, progress);
  executor.for_each((cols + kColumnsPerTask - 1) / kColumnsPerTask, [&](Index task) {
    const Index first = task * kColumnsPerTask;
    const Index width = std::min(kColumnsPerTask, cols - first);
    PaddedMatrix block(depth, width), part(rows, width);
    block.view() = right.middleCols(first, width);
    repcompare::tuned::routines().multiply({rows, width, depth, left.at(0, 0), left.stride(),
                                            block.at(0, 0), 1, block.stride(), part.at(0, 0),
                                            part.stride()});
    product.middleCols(first, width) = part.view();
  });
  return result;
}
