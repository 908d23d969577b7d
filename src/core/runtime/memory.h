#pragma once

#include <cmath>

#ifndef _WIN32
#include <unistd.h>
#endif

namespace repcompare {

// In bytes. Linux and macOS promise more than they have, and kill a process that takes them at
// their word. Windows refuses the allocation, which is an error like any other.
inline double physical_memory() {
#ifdef _WIN32
  return HUGE_VAL;
#else
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
#endif
}

}  // namespace repcompare
