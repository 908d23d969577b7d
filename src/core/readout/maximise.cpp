#include "readout/maximise.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace repcompare::readout {
namespace {

// From the first point to the vertex of the parabola through all three. Undefined if two coincide.
double step_to_vertex(const std::array<Peak, 3>& points) {
  const double near = points[1].at - points[0].at, far = points[2].at - points[0].at;
  const double first = near * (points[0].value - points[2].value);
  const double second = far * (points[0].value - points[1].value);
  return (near * first - far * second) / (2 * (first - second));
}

}  // namespace

Peak maximise(const std::function<double(double)>& function, Peak start, double lower, double upper,
              double tolerance) {
  constexpr double kGoldenSection = 0.381966;
  const Peak unknown{start.at, -HUGE_VAL};
  std::array<Peak, 3> best{start, unknown, unknown};
  double last_step = upper - lower, step_before = last_step;
  while (std::max(best[0].at - lower, upper - best[0].at) > 2 * tolerance) {
    const double here = best[0].at;
    const double wider_side = here - lower > upper - here ? lower - here : upper - here;
    double step = step_to_vertex(best);
    const bool serves =
        std::abs(step) < step_before / 2 && here + step > lower && here + step < upper;
    if (!serves) step = kGoldenSection * wider_side;
    if (std::abs(step) < tolerance) step = std::copysign(tolerance, wider_side);
    step_before = last_step;
    last_step = std::abs(step);

    const Peak next{here + step, function(here + step)};
    if (next.value > best[0].value) {
      (step > 0 ? lower : upper) = here;
      best = {next, best[0], best[1]};
      continue;
    }
    (step > 0 ? upper : lower) = next.at;
    if (next.value > best[2].value) best[2] = next;
    if (best[2].value > best[1].value) std::swap(best[1], best[2]);
  }
  return best[0];
}

}  // namespace repcompare::readout
