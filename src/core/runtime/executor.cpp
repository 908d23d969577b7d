#include "runtime/executor.h"

#include <algorithm>
#include <future>
#include <thread>
#include <utility>
#include <vector>

namespace repcompare {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kPollInterval(100);

// About a tenth of a millisecond.
constexpr double kOperationsWorthThreads = 4e6;

struct Cancelled {};

// Null outside tasks.
thread_local const std::atomic<bool>* stop_flag = nullptr;

// The executor that this thread made, if any.
thread_local Executor* own_executor = nullptr;

void take_tasks(std::atomic<std::ptrdiff_t>& next, std::ptrdiff_t count,
                const Executor::Task& task) {
  for (std::ptrdiff_t index = next++; index < count; index = next++) {
    throw_if_cancelled();
    task(index);
  }
}

void run_in_place(std::ptrdiff_t count, const Executor::Task& task) {
  std::atomic<std::ptrdiff_t> next{0};
  take_tasks(next, count, task);
}

}  // namespace

void throw_if_cancelled() {
  if (stop_flag != nullptr && stop_flag->load(std::memory_order_relaxed)) throw Cancelled();
  if (own_executor == nullptr || Clock::now() < own_executor->next_poll_) return;
  own_executor->poll_(own_executor->done_);
  own_executor->next_poll_ = Clock::now() + kPollInterval;
}

void wait_for(const std::atomic<std::ptrdiff_t>& counter, std::ptrdiff_t value) {
  while (counter.load(std::memory_order_acquire) < value) {
    throw_if_cancelled();
    std::this_thread::yield();
  }
}

Executor::Executor(int threads, std::function<void(double)> poll)
    : threads_(threads),
      poll_(std::move(poll)),
      outer_(std::exchange(own_executor, this)),
      next_poll_(Clock::now() + kPollInterval) {}

Executor::~Executor() { own_executor = outer_; }

int Executor::threads() const { return stop_flag == nullptr ? threads_ : 1; }

void Executor::for_each(std::ptrdiff_t count, const Task& task) {
  if (stop_flag != nullptr) return run_in_place(count, task);

  std::atomic<std::ptrdiff_t> next{0};
  std::atomic<bool> stop{false};
  const auto work = [&] {
    stop_flag = &stop;
    try {
      take_tasks(next, count, task);
    } catch (const Cancelled&) {
      // Whoever raised the flag carries the cause.
    } catch (...) {
      stop = true;
      stop_flag = nullptr;
      throw;
    }
    stop_flag = nullptr;
  };

  std::vector<std::future<void>> workers;  // Their destructors join the threads.
  workers.reserve(static_cast<std::size_t>(std::min<std::ptrdiff_t>(threads_, count)));
  try {
    for (int worker = 1; worker < threads_ && worker < count; ++worker) {
      workers.push_back(std::async(std::launch::async, work));
    }
    work();
    for (auto& worker : workers) {
      while (worker.wait_for(kPollInterval) != std::future_status::ready) throw_if_cancelled();
      worker.get();
    }
  } catch (...) {
    stop = true;
    throw;
  }
}

void Executor::share(double operations, std::ptrdiff_t count, const Task& task) {
  if (operations > kOperationsWorthThreads && count > 1) return for_each(count, task);
  run_in_place(count, task);
}

void Executor::for_each_matrix(double size, std::ptrdiff_t count, const Task& task) {
  if (shares_threads(size, count)) return run_in_place(count, task);
  share(size * size * (size + 100) * static_cast<double>(count), count, task);
}

void Executor::for_each_job(std::ptrdiff_t count, bool concurrent, const Task& task) {
  if (concurrent && count >= 4 * threads()) return for_each(count, task);
  run_in_place(count, task);
}

bool Executor::shares_threads(double size, std::ptrdiff_t count) const {
  return size > 5000 || (size > 600 && count < 2 * threads() && count != threads());
}

}  // namespace repcompare
