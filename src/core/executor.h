#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <utility>

namespace repcompare {

// Runs tasks on threads that are joined before each call returns, which keeps the process safe
// to fork. The calling thread only waits and calls `poll`, so `poll` alone may talk to the host.
class Executor {
 public:
  // `poll` receives the units of work done so far, and cancels the work by throwing.
  Executor(int threads, std::function<void(double)> poll)
      : threads_(threads), poll_(std::move(poll)) {}

  // Calls task(0), ..., task(count - 1) and rethrows the first exception. Called from within a
  // task, it runs in place.
  void for_each(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& task);

  // Runs a single task, so that it can be cancelled.
  void run(const std::function<void()>& task) {
    for_each(1, [&](std::ptrdiff_t /*index*/) { task(); });
  }

  // The threads that a call of for_each() from here would use.
  int threads() const;

  void report_done(double units) {
    double done = done_;
    while (!done_.compare_exchange_weak(done, done + units)) {
    }
  }

 private:
  int threads_;
  std::function<void(double)> poll_;
  std::atomic<double> done_{0};
  std::chrono::steady_clock::time_point last_poll_ = std::chrono::steady_clock::now();
};

// Long loops call this, so that even a single large task stops promptly.
void throw_if_cancelled();

}  // namespace repcompare
