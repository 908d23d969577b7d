#pragma once

#include <Rcpp.h>

#include <vector>

#include "linalg/matrix.h"
#include "runtime/executor.h"

// An executor that honours Ctrl-C and passes the units of work done to the R function `progress`.
// R's own unwinding travels as a C++ exception, so the threads are stopped and joined on the way.
inline repcompare::Executor make_executor(int threads, const Rcpp::Function& progress) {
  return {threads, [progress](double done) {
            Rcpp::unwindProtect(
                [](void* /*data*/) {
                  R_CheckUserInterrupt();
                  return R_NilValue;
                },
                nullptr);
            progress(done);
          }};
}

// A view of a double matrix. Read-only access never makes R copy one.
inline repcompare::MatrixView view_matrix(SEXP matrix) {
  return {REAL_RO(matrix), Rf_nrows(matrix), Rf_ncols(matrix)};
}

inline std::vector<repcompare::MatrixView> view_matrices(const Rcpp::List& matrices) {
  std::vector<repcompare::MatrixView> views;
  for (SEXP matrix : matrices) views.push_back(view_matrix(matrix));
  return views;
}

inline Rcpp::NumericVector to_vector(const repcompare::Array& values) {
  return {values.data(), values.data() + values.size()};
}

// Its entries are not set.
inline Rcpp::NumericMatrix new_matrix(repcompare::Index rows, repcompare::Index cols) {
  return Rcpp::no_init(static_cast<int>(rows), static_cast<int>(cols));
}

inline Eigen::Map<Eigen::MatrixXd> edit_matrix(Rcpp::NumericMatrix& matrix) {
  return {matrix.begin(), matrix.nrow(), matrix.ncol()};
}

template <class Values>
Rcpp::NumericMatrix to_matrix(const Eigen::MatrixBase<Values>& values) {
  Rcpp::NumericMatrix matrix = new_matrix(values.rows(), values.cols());
  edit_matrix(matrix) = values;
  return matrix;
}
