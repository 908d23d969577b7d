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

  // The same for tasks that take about `operations` of arithmetic together. They run in place if
  // that is too little to pay for starting threads.
  void share(double operations, std::ptrdiff_t count,
             const std::function<void(std::ptrdiff_t)>& task);

  // The same for tasks that each factor a matrix of `size` rows. Large ones run one after the other
  // and share the threads, which keeps all busy and holds one task's memory at a time.
  void for_each_matrix(double size, std::ptrdiff_t count,
                       const std::function<void(std::ptrdiff_t)>& task);
  bool shares_threads(double size, std::ptrdiff_t count) const;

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

  // Dense algebra counts its operations. They are work done only for a caller that expects them,
  // and then in per cent.
  void expect_operations(double total) { units_per_operation_ = 100 / (total + 1); }
  void report_operations(double count) {
    if (units_per_operation_ > 0) report_done(count * units_per_operation_);
  }

 private:
  void poll_if_due();

  int threads_;
  std::function<void(double)> poll_;
  std::atomic<double> done_{0};
  double units_per_operation_ = 0;
  std::chrono::steady_clock::time_point last_poll_ = std::chrono::steady_clock::now();
};

// Long loops call this, so that even a single large task stops promptly.
void throw_if_cancelled();

// Waits until a task with a lower index has raised `counter` to `value`. Tasks start in order, so
// that one is running or done.
void wait_for(const std::atomic<std::ptrdiff_t>& counter, std::ptrdiff_t value);

}  // namespace repcompare
