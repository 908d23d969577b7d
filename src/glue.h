#pragma once

#include <Rcpp.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "repcompare.h"

using Rcpp::_;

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

inline repcompare::Array to_array(const Rcpp::NumericVector& values) {
  return Eigen::Map<const repcompare::Array>(values.begin(), values.size());
}

// What the core leaves undefined, R calls NA.
inline Rcpp::NumericVector with_na(Rcpp::NumericVector values) {
  std::replace_if(
      values.begin(), values.end(), [](double value) { return std::isnan(value); }, NA_REAL);
  return values;
}

inline repcompare::Indices zero_based(SEXP positions) {
  if (Rf_isNull(positions)) return {};
  repcompare::Indices indices;
  for (const int position : Rcpp::IntegerVector(positions)) indices.push_back(position - 1);
  return indices;
}

inline Rcpp::IntegerVector one_based(const repcompare::Indices& indices) {
  return {indices.begin(), indices.end(), [](repcompare::Index index) { return index + 1; }};
}

inline repcompare::readout::Recording view_recording(const Rcpp::List& recording) {
  return {view_matrix(recording["responses"]), zero_based(recording["outputs"]),
          zero_based(recording["stimuli"]), zero_based(recording["runs"]),
          view_matrix(recording["nuisance"])};
}

// As list[[name]] in R, which is NULL where there is none.
inline SEXP field(SEXP list, const char* name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t k = 0; k < Rf_xlength(names); ++k) {
    if (std::strcmp(CHAR(STRING_ELT(names, k)), name) == 0) return VECTOR_ELT(list, k);
  }
  return R_NilValue;
}

inline double number(SEXP list, const char* name, double otherwise = NA_REAL) {
  SEXP value = field(list, name);
  return Rf_isNull(value) ? otherwise : Rf_asReal(value);
}

template <class Items, class Convert>
Rcpp::List map_list(Items& items, const Convert& convert) {
  Rcpp::List list(items.size());
  for (R_xlen_t k = 0; k < list.size(); ++k) list[k] = convert(items[k]);
  return list;
}
