#pragma once

// Runs a measure over the pairs and samples of a job.

#include <string>
#include <vector>

#include "engine/job.h"
#include "runtime/executor.h"

namespace repcompare::measures {

struct Request {
  std::string measure;  // One of names().
  double parameter;     // Unused by most measures; 1 suits all.
  double readouts;
};

std::vector<std::string> names();

// Fills `values`, with NaN where the measure is undefined. All but the request must outlive the
// task.
SampleTask task(const Request& request, const Job& job, const std::vector<Sample>& samples,
                double* values, Executor& executor);

}  // namespace repcompare::measures
