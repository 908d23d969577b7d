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

enum Trait : unsigned {
  kTakesIndefinite = 1 << 0,
  kWidens = 1 << 1,       // Indefinite kernels double its range.
  kChanceIsOne = 1 << 2,  // That is its value for unrelated representations.
  kPredictive = 1 << 3,   // It depends on the noise and the number of readouts.
  // With neither of these two, it ignores the features' mean.
  kFollowsCenter = 1 << 4,
  kKeepsMean = 1 << 5,
  kFromSpan = 1 << 6,  // It can do without kernels where stimuli outnumber features.
  kReorders = 1 << 7,  // Its summaries can be shuffled, which spares making them again.
  // Which steps factor matrices, and so can use all threads for one kernel or one pair.
  kFactorsKernels = 1 << 8,
  kFactorsPairs = 1 << 9,
};

// The numbers that a metric rests on: a `quantity` of the pair's spectrum, or a `measure` of the
// two kernels. With neither they are the host's own, for which the engine only checks and forms
// kernels.
struct Basis {
  unsigned traits = 0;
  measures::Prepare* measure = nullptr;
  measures::Form* form = nullptr;
  measures::Differentiate* gradient = nullptr;
  Quantity quantity = Quantity::kNone;

  bool has(Trait trait) const { return (traits & trait) != 0; }
  bool is_built_in() const { return quantity != Quantity::kNone || measure != nullptr; }
  bool differentiable() const { return quantity != Quantity::kNone || gradient != nullptr; }
  bool drops_mean(bool center) const { return has(kFollowsCenter) ? center : !has(kKeepsMean); }
};

struct Metric : Basis {
  std::string name{}, label{};
  double upper = HUGE_VAL;
  Transform transform{};
  std::string parameter_name{};  // "k" counts neighbours, and so needs more stimuli than that.
  double parameter = 0;
};

const std::vector<Metric>& metrics();

// Throws for a name that metrics() does not have.
const Metric& find_metric(const std::string& name);

}  // namespace repcompare
