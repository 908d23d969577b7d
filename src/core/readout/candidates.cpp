#include "readout/candidates.h"

namespace repcompare::readout {
namespace {

// Into how many steps the way from one model to another is cut. Pairs grow as the square.
Index steps_between(Index models) {
  if (models == 2) return 4;
  return models <= 5 ? 2 : 1;
}

}  // namespace

Array single_model(Index model, Index count) { return Eigen::VectorXd::Unit(count, model); }

std::vector<Array> candidate_mixtures(const Array& alone, Index left_out) {
  const Index count = alone.size(), steps = steps_between(count);
  Array used = Array::Ones(count);
  if (left_out >= 0) used[left_out] = 0;
  std::vector<Array> mixtures;
  for (Index first = 0; first < count; ++first) {
    if (first == left_out) continue;
    mixtures.push_back(single_model(first, count));
    for (Index second = 0; second < first; ++second) {
      for (Index step = 1; step < steps && second != left_out; ++step) {
        const Array parts =
            step * single_model(first, count) + (steps - step) * single_model(second, count);
        mixtures.emplace_back(parts / steps);
      }
    }
  }
  mixtures.emplace_back(used / used.sum());
  // For unrelated models this one is about the best, and leaves out those that explain nothing.
  const Array earned = used * alone;
  if (earned.sum() > 0) mixtures.emplace_back(earned / earned.sum());
  return mixtures;
}

}  // namespace repcompare::readout
