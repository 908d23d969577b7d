#include <algorithm>
#include <array>
#include <string>

#include "core/comparison.h"
#include "glue_job.h"

namespace {

// In the order of repcompare::Quantity.
constexpr std::array<const char*, repcompare::kQuantityCount> kQuantityNames = {
    "tvd", "divergence", "bhattacharyya", "symmetric_kl"};

repcompare::Method parse_method(const std::string& name) {
  if (name == "exact") return repcompare::Method::kExact;
  return name == "paper" ? repcompare::Method::kPaper : repcompare::Method::kMonteCarlo;
}

}  // namespace

// For each quantity, the matrices `estimate` and `se` of pairs x samples.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_compare(const Rcpp::List& job, const std::vector<std::string>& quantities,
                        const Rcpp::List& settings, const Rcpp::Function& progress) {
  const repcompare::Comparison comparison{
      parse_job(job), parse_method(settings["method"]),
      static_cast<std::int64_t>(Rcpp::as<double>(settings["draws"])),
      static_cast<std::int64_t>(Rcpp::as<double>(settings["readouts"]))};
  const std::vector<repcompare::Sample> samples = parse_samples(job, settings["center"]);

  Rcpp::List result;
  repcompare::Columns columns;
  for (std::size_t quantity = 0; quantity < columns.size(); ++quantity) {
    const char* name = kQuantityNames[quantity];
    if (std::find(quantities.begin(), quantities.end(), name) == quantities.end()) continue;
    Rcpp::NumericMatrix estimate(static_cast<int>(comparison.pairs.size()),
                                 static_cast<int>(samples.size()));
    Rcpp::NumericMatrix se = Rcpp::clone(estimate);
    columns[quantity] = {estimate.begin(), se.begin()};
    result[name] = Rcpp::List::create(Rcpp::Named("estimate") = estimate, Rcpp::Named("se") = se);
  }
  repcompare::Executor executor = make_executor(settings["threads"], progress);
  repcompare::compare(comparison, samples, columns, executor);
  return result;
}
