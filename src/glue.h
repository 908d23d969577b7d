#pragma once

// How R's values and the core's stand for each other, so that a routine of the glue can take and
// return the core's own types. Positions count from 1 in R, and what is undefined is NA there.

#include <Rcpp.h>

#include <vector>

#include "repcompare.h"

using Rcpp::_;
using namespace repcompare;
using Members = std::vector<Representation>;

namespace Rcpp {

// clang-format off

// glue_values.cpp. An executor comes from in_core(). Matrices are viewed, and never copied.
template <> Executor as(SEXP runner);
template <> Array as(SEXP values);
template <> Indices as(SEXP positions);
template <> MatrixView as(SEXP matrix);
template <> std::vector<MatrixView> as(SEXP matrices);
template <> SEXP wrap(const Array& values);
template <> SEXP wrap(const Indices& positions);
template <> SEXP wrap(const Eigen::MatrixXd& values);
template <> SEXP wrap(const Error& caution);

// glue_members.cpp
template <> Members as(SEXP members);
template <> Moments as(SEXP moments);
template <> SEXP wrap(const Square& square);
template <> SEXP wrap(const Moments& moments);
template <> SEXP wrap(const std::vector<KernelFacts>& facts);

// glue_comparison.cpp
template <> Comparison as(SEXP comparison);

// glue_readout.cpp
template <> readout::Models as(SEXP models);
template <> readout::Recording as(SEXP recording);

// glue_sites.cpp
template <> ClusterRule as(SEXP rule);
template <> SEXP wrap(const SiteTests& tests);

// clang-format on

}  // namespace Rcpp

// As list[[name]] in R, which is NULL where there is none.
SEXP field(SEXP list, const char* name);
double number(SEXP list, const char* name, double otherwise = NA_REAL);

Rcpp::NumericVector with_na(Rcpp::NumericVector values);

inline Eigen::Map<Eigen::MatrixXd> edit_matrix(Rcpp::NumericMatrix& matrix) {
  return {matrix.begin(), matrix.nrow(), matrix.ncol()};
}

template <class Items, class Convert>
Rcpp::List map_list(Items&& items, const Convert& convert) {
  Rcpp::List list(items.size());
  for (R_xlen_t k = 0; k < list.size(); ++k) list[k] = convert(items[k]);
  return list;
}
