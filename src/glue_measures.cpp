#include <string>
#include <vector>

#include "core/measures/driver.h"
#include "glue_job.h"

// A matrix of pairs x samples.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_measure(const Rcpp::List& job, const std::string& measure,
                                 double parameter, const Rcpp::List& settings,
                                 const Rcpp::Function& progress) {
  const repcompare::Job parsed = parse_job(job);
  const std::vector<repcompare::Sample> samples = parse_samples(job, settings["center"]);
  Rcpp::NumericMatrix values(static_cast<int>(parsed.pairs.size()),
                             static_cast<int>(samples.size()));
  repcompare::Executor executor = make_executor(settings["threads"], progress);
  repcompare::measures::run({measure, parameter, settings["readouts"]}, parsed, samples,
                            values.begin(), executor);
  return values;
}
