#include <algorithm>
#include <array>
#include <string>

#include "engine/comparison.h"
#include "engine/driver.h"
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

// For each of the `quantities` and `measures`, under its name, the matrix `estimate` of pairs x
// samples, and for a quantity its `se`. A measure is a list of its `measure` and `parameter`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_compare(const Rcpp::List& job, const std::vector<std::string>& quantities,
                        const Rcpp::List& measures, const Rcpp::List& settings,
                        const Rcpp::Function& progress) {
  const repcompare::Comparison comparison{
      parse_job(job), parse_method(settings["method"]),
      static_cast<std::int64_t>(Rcpp::as<double>(settings["draws"])),
      static_cast<std::int64_t>(Rcpp::as<double>(settings["readouts"]))};
  const std::vector<repcompare::Sample> samples = parse_samples(job, settings["center"]);

  const auto new_values = [&] {
    return Rcpp::NumericMatrix(static_cast<int>(comparison.pairs.size()),
                               static_cast<int>(samples.size()));
  };

  Rcpp::List result;
  repcompare::Columns columns;
  for (std::size_t quantity = 0; quantity < columns.size(); ++quantity) {
    const char* name = kQuantityNames[quantity];
    if (std::find(quantities.begin(), quantities.end(), name) == quantities.end()) continue;
    Rcpp::NumericMatrix estimate = new_values(), se = new_values();
    columns[quantity] = {estimate.begin(), se.begin()};
    result[name] = Rcpp::List::create(Rcpp::Named("estimate") = estimate, Rcpp::Named("se") = se);
  }
  repcompare::Executor executor = make_executor(settings["threads"], progress);
  std::vector<repcompare::SampleTask> tasks;
  if (!quantities.empty()) tasks.push_back(comparison_task(comparison, columns, executor));
  for (R_xlen_t k = 0; k < measures.size(); ++k) {
    const Rcpp::List one = measures[k];
    const Rcpp::CharacterVector names = measures.names();
    Rcpp::NumericMatrix estimate = new_values();
    result.push_back(Rcpp::List::create(Rcpp::Named("estimate") = estimate), std::string(names[k]));
    tasks.push_back(repcompare::measures::task(
        {Rcpp::as<std::string>(one["measure"]), one["parameter"], settings["readouts"]}, comparison,
        samples, estimate.begin(), executor));
  }
  repcompare::run_job(comparison, samples, tasks, executor);
  return result;
}
