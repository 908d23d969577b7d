#pragma once

// Kernels, representations and moments, as R holds them and as the core does.

#include "glue.h"

repcompare::Features view_features(const Rcpp::List& representation, const std::string& name);
std::vector<repcompare::Representation> view_members(const Rcpp::List& members);
repcompare::Moments view_moments(SEXP moments);

// What the core has made is copied, and let go of.
SEXP take_square(repcompare::Square& square);
SEXP take_moments(repcompare::Moments& moments);

Rcpp::List to_columns(const std::vector<repcompare::KernelFacts>& facts);
std::vector<std::string> to_texts(const repcompare::Cautions& cautions);
