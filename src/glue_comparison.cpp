#include <algorithm>
#include <array>
#include <string>

#include "core/comparison.h"
#include "glue.h"

namespace {

using repcompare::Index;

// In the order of repcompare::Quantity.
constexpr std::array<const char*, repcompare::kQuantityCount> kQuantityNames = {
    "tvd",          "divergence", "bhattacharyya",    "symmetric_kl",
    "kernel_chord", "rdm_chord",  "centred_rdm_chord"};

std::vector<Index> zero_based(SEXP positions) {
  if (Rf_isNull(positions)) return {};
  std::vector<Index> indices;
  for (int position : Rcpp::IntegerVector(positions)) indices.push_back(position - 1);
  return indices;
}

repcompare::Method parse_method(const std::string& name) {
  if (name == "exact") return repcompare::Method::kExact;
  return name == "paper" ? repcompare::Method::kPaper : repcompare::Method::kMonteCarlo;
}

repcompare::Sample parse_sample(const Rcpp::List& sample, bool center) {
  return {zero_based(sample["rows"]),
          zero_based(sample["other_rows"]),
          {sample["noise"], sample["stimuli"], center},
          static_cast<std::uint64_t>(Rcpp::as<double>(sample["seed"]))};
}

}  // namespace

// For each quantity, the matrices `estimate` and `se` of pairs x samples.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_compare(const Rcpp::List& job, const std::vector<std::string>& quantities,
                        const Rcpp::List& settings, const Rcpp::Function& progress) {
  repcompare::Comparison comparison{
      view_matrices(job["kernels"]),
      {},
      Rcpp::as<std::vector<bool>>(job["on_other_rows"]),
      parse_method(settings["method"]),
      static_cast<std::int64_t>(Rcpp::as<double>(settings["draws"])),
      static_cast<std::int64_t>(Rcpp::as<double>(settings["readouts"]))};
  const std::vector<Index> from = zero_based(job["from"]), to = zero_based(job["to"]);
  for (std::size_t pair = 0; pair < from.size(); ++pair) {
    comparison.pairs.emplace_back(from[pair], to[pair]);
  }
  std::vector<repcompare::Sample> samples;
  for (SEXP sample : Rcpp::as<Rcpp::List>(job["samples"])) {
    samples.push_back(parse_sample(sample, settings["center"]));
  }

  Rcpp::List result;
  repcompare::Columns columns;
  for (std::size_t quantity = 0; quantity < columns.size(); ++quantity) {
    const char* name = kQuantityNames[quantity];
    if (std::find(quantities.begin(), quantities.end(), name) == quantities.end()) continue;
    Rcpp::NumericMatrix estimate(static_cast<int>(from.size()), static_cast<int>(samples.size()));
    Rcpp::NumericMatrix se = Rcpp::clone(estimate);
    columns[quantity] = {estimate.begin(), se.begin()};
    result[name] = Rcpp::List::create(Rcpp::Named("estimate") = estimate, Rcpp::Named("se") = se);
  }
  repcompare::Executor executor = make_executor(settings["threads"], progress);
  repcompare::compare(comparison, samples, columns, executor);
  return result;
}
