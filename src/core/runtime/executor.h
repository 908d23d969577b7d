#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>

namespace repcompare {

// What fetching an entry of a matrix costs, for Executor::share().
constexpr double kOperationsPerEntry = 20;

// Runs tasks on the calling thread and on others that are joined before each call returns, which
// keeps the process safe to fork. Only the thread that made the executor calls `poll`, so `poll`
// alone may talk to the host.
class Executor {
 public:
  using Task = std::function<void(std::ptrdiff_t)>;

  // `poll` receives the units of work done so far, and cancels the work by throwing.
  Executor(int threads, std::function<void(double)> poll);
  ~Executor();

  // Calls task(0), ..., task(count - 1) and rethrows the first exception. Called from within a
  // task, it runs in place.
  void for_each(std::ptrdiff_t count, const Task& task);

  // The same for tasks that take about `operations` of arithmetic together. They run in place if
  // that is too little to pay for starting threads.
  void share(double operations, std::ptrdiff_t count, const Task& task);

  // The same for tasks that each factor a matrix of `size` rows. They run in turn, and share the
  // threads within, where side by side they would leave threads idle or take much memory.
  void for_each_matrix(double size, std::ptrdiff_t count, const Task& task);
  bool shares_threads(double size, std::ptrdiff_t count) const;

  // Many tasks take a thread each. A few run in turn, and share the threads within, as do all that
  // are not `concurrent`.
  void for_each_job(std::ptrdiff_t count, bool concurrent, const Task& task);

  // Runs a single task on a single thread.
  void run(const std::function<void()>& task) {
    for_each(1, [&](std::ptrdiff_t /*index*/) { task(); });
  }

  // The threads that a call of for_each() from here would use.
  int threads() const;

  // A caller that expects a total, of units or else of the operations that dense algebra counts,
  // makes the work done a percentage.
  void expect_units(double total) { per_unit_ = 100 / total; }
  void expect_operations(double total) { units_per_operation_ = 100 / (total + 1); }

  // For work that turns out to be needed after all that was expected.
  void restart_progress() {
    done_ = units_per_operation_ = 0;
    per_unit_ = 1;
  }

  void report_done(double units) {
    double done = done_;
    while (!done_.compare_exchange_weak(done, done + units * per_unit_)) {
    }
  }
  void report_operations(double count) {
    if (units_per_operation_ > 0) report_done(count * units_per_operation_);
  }

 private:
  friend void throw_if_cancelled();

  int threads_;
  std::function<void(double)> poll_;
  Executor* outer_;
  std::atomic<double> done_{0};
  double per_unit_ = 1, units_per_operation_ = 0;
  std::chrono::steady_clock::time_point next_poll_;
};

// Long loops call this, so that progress shows and even a single large task stops promptly.
void throw_if_cancelled();

// Waits until a task with a lower index has raised `counter` to `value`. Tasks start in order, so
// that one is running or done.
void wait_for(const std::atomic<std::ptrdiff_t>& counter, std::ptrdiff_t value);

}  // namespace repcompare
