#pragma once

#include <functional>

namespace repcompare::readout {

struct Peak {
  double at, value;
};

// Climbs from `start` to a peak of a smooth function between `lower` and `upper`, and finds its
// place to about `tolerance`. Brent's method: parabolas where they serve, else golden sections.
Peak maximise(const std::function<double(double)>& function, Peak start, double lower, double upper,
              double tolerance);

}  // namespace repcompare::readout
