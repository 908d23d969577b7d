#pragma once

// The jobs that R/engine-evaluate.R builds.

#include <vector>

#include "engine/job.h"
#include "glue.h"

inline std::vector<repcompare::Index> zero_based(SEXP positions) {
  if (Rf_isNull(positions)) return {};
  std::vector<repcompare::Index> indices;
  for (int position : Rcpp::IntegerVector(positions)) indices.push_back(position - 1);
  return indices;
}

inline repcompare::Job parse_job(const Rcpp::List& job) {
  repcompare::Job parsed{
      view_matrices(job["kernels"]), {}, Rcpp::as<std::vector<bool>>(job["on_other_rows"])};
  const std::vector<repcompare::Index> from = zero_based(job["from"]), to = zero_based(job["to"]);
  for (std::size_t pair = 0; pair < from.size(); ++pair) {
    parsed.pairs.emplace_back(from[pair], to[pair]);
  }
  return parsed;
}

inline std::vector<repcompare::Sample> parse_samples(const Rcpp::List& job, bool center) {
  std::vector<repcompare::Sample> samples;
  for (SEXP element : Rcpp::as<Rcpp::List>(job["samples"])) {
    const Rcpp::List sample(element);
    samples.push_back({zero_based(sample["rows"]),
                       zero_based(sample["other_rows"]),
                       {sample["noise"], sample["stimuli"], center},
                       static_cast<std::uint64_t>(Rcpp::as<double>(sample["seed"]))});
  }
  return samples;
}
