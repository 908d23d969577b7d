#pragma once

#include <limits>

namespace repcompare {

constexpr double kPi = 3.14159265358979323846;
constexpr double kLn2 = 0.69314718055994530942;
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

// Relative size of what double precision may leave behind in a kernel entry.
constexpr double kRounding = 64 * kEpsilon;

// Where less than this share of a sum of squares is left without the mean, nothing varies.
constexpr double kLeastVariation = 1e-13;

// Single precision and six printed digits move a kernel by at most this share of its norm.
constexpr double kCoarseRounding = 5e-6;

}  // namespace repcompare
