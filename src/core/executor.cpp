#include "executor.h"

#include <algorithm>
#include <future>
#include <vector>

namespace repcompare {
namespace {

constexpr std::chrono::milliseconds kPollInterval(100);

struct Cancelled {};

// Null outside worker threads.
thread_local const std::atomic<bool>* stop_flag = nullptr;

}  // namespace

void throw_if_cancelled() {
  if (stop_flag != nullptr && stop_flag->load(std::memory_order_relaxed)) throw Cancelled();
}

int Executor::threads() const { return stop_flag == nullptr ? threads_ : 1; }

void Executor::for_each(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& task) {
  std::atomic<std::ptrdiff_t> next{0};
  const auto take_tasks = [&] {
    for (std::ptrdiff_t index = next++; index < count; index = next++) {
      throw_if_cancelled();
      task(index);
    }
  };
  if (stop_flag != nullptr) return take_tasks();

  std::atomic<bool> stop{false};
  const auto work = [&] {
    stop_flag = &stop;
    try {
      take_tasks();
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
    for (int worker = 0; worker < threads_ && worker < count; ++worker) {
      workers.push_back(std::async(std::launch::async, work));
    }
    for (auto& worker : workers) {
      bool finished = false;
      while (!finished) {
        finished = worker.wait_until(last_poll_ + kPollInterval) == std::future_status::ready;
        if (std::chrono::steady_clock::now() < last_poll_ + kPollInterval) continue;
        poll_(done_);
        last_poll_ = std::chrono::steady_clock::now();
      }
      worker.get();
    }
  } catch (...) {
    stop = true;
    throw;
  }
}

}  // namespace repcompare
