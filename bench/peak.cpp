// Prints one core's peak rate in GFLOP/s: independent fused multiply-adds on full registers.

#include <algorithm>
#include <chrono>
#include <cstdio>

#ifdef __AVX512F__
constexpr int kLanes = 8;
#elif defined(__AVX2__)
constexpr int kLanes = 4;
#else
constexpr int kLanes = 2;
#endif

using Vec = double __attribute__((vector_size(kLanes * sizeof(double))));

int main() {
  constexpr int kChains = 12;
  constexpr int kSteps = 20000000;
  volatile double opaque = 0.5;  // Keeps the compiler from working out the result.
  double best = 0;
  for (int trial = 0; trial < 10; ++trial) {
    Vec chains[kChains];
    for (Vec& chain : chains) chain = Vec{} + opaque;
    const Vec factor = Vec{} + opaque;
    const auto start = std::chrono::steady_clock::now();
    for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
      for (Vec& chain : chains) chain = chain * factor + factor;
    }
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    for (const Vec& chain : chains) {
      for (int lane = 0; lane < kLanes; ++lane) opaque = chain[lane] / 2;
    }
    best = std::max(best, 2.0 * kLanes * kChains * kSteps / seconds.count() / 1e9);
  }
  std::printf("%.1f\n", best);
}
