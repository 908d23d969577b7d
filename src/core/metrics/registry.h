#pragma once

// What each metric declares. The engine and the hosts know the metrics only from here.

#include <cmath>
#include <string>
#include <vector>

#include "linalg/constants.h"
#include "metrics/measure.h"

namespace repcompare {

// From what the core computes to the metric.
struct Transform {
  double (*value)(double) = [](double found) { return found; };
  double (*slope)(double) = [](double /*found*/) { return 1.0; };
};

// Which steps of a measure factor matrices, and so can use all threads for one kernel or pair.
enum Factoring : unsigned { kNeither = 0, kKernels = 1, kPairs = 2 };

// A metric rests on a `quantity` of the pair's spectrum or on a `measure` of the two kernels. With
// neither it is the host's own, for which the engine only checks and forms the kernels.
struct Metric {
  std::string name, label;
  Quantity quantity = Quantity::kNone;
  measures::Prepare* measure = nullptr;
  measures::Differentiate* gradient = nullptr;
  unsigned factoring = kNeither;
  Transform transform{};
  measures::Form* form = nullptr;

  bool takes_indefinite = false;
  bool predictive = false;      // It depends on the noise and the number of readouts.
  bool follows_center = false;  // Else it ignores the features' mean,
  bool keeps_mean = false;      // unless it is a host's and sees the kernels as they are.
  bool from_span = false;       // It can do without kernels where stimuli outnumber features.
  bool reorders = false;        // Its summaries can be shuffled, which spares making them again.

  double upper = HUGE_VAL;
  double indefinite_upper = kUndefined;  // The end of its range for indefinite kernels, if further.
  double chance = kUndefined;            // For unrelated representations, where that is built in.

  std::string parameter_name{};  // "k" counts neighbours, and so needs more stimuli than that.
  double parameter = 0;

  bool is_built_in() const { return quantity != Quantity::kNone || measure != nullptr; }
  bool differentiable() const { return quantity != Quantity::kNone || gradient != nullptr; }
  bool drops_mean(bool center) const { return follows_center ? center : !keeps_mean; }
};

const std::vector<Metric>& metrics();

// Throws for a name that metrics() does not have.
const Metric& find_metric(const std::string& name);

}  // namespace repcompare
