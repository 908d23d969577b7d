#include "linalg/tuned.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <utility>

#include "linalg/constants.h"
#include "runtime/executor.h"

// MinGW misaligns AVX stack slots, so Windows takes the portable path.
#if defined(__x86_64__) && !defined(_WIN32)
#define REPCOMPARE_X86
#endif

namespace repcompare::tuned {
namespace {

// Each namespace compiles the same source for its own register width. Internal linkage keeps the
// linker from handing wide instructions to a processor without them.
namespace portable {
constexpr const char* kName = "portable";
constexpr Index kLanes = 2;
#define TARGET
#include "linalg/tuned/routines.h"
#undef TARGET
}  // namespace portable

#ifdef REPCOMPARE_X86
namespace avx2 {
constexpr const char* kName = "avx2";
constexpr Index kLanes = 4;
#define TARGET __attribute__((target("avx2,fma")))
#include "linalg/tuned/routines.h"
#undef TARGET
}  // namespace avx2

namespace avx512 {
constexpr const char* kName = "avx512";
constexpr Index kLanes = 8;
// Defining REPCOMPARE_EMULATE_AVX512 tests the eight-lane code on processors without AVX-512.
#ifdef REPCOMPARE_EMULATE_AVX512
#define TARGET
bool supported() { return true; }
#else
#define TARGET __attribute__((target("avx512f,avx512dq,fma")))
bool supported() { return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"); }
#endif
#include "linalg/tuned/routines.h"
#undef TARGET
}  // namespace avx512
#endif

std::vector<const Routines*> supported_routines() {
  std::vector<const Routines*> supported;
#ifdef REPCOMPARE_X86
  __builtin_cpu_init();
  if (avx512::supported()) supported.push_back(&avx512::kRoutines);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    supported.push_back(&avx2::kRoutines);
  }
#endif
  supported.push_back(&portable::kRoutines);
  return supported;
}

const Routines*& active_routines() {
  static const Routines* active = supported_routines().front();
  return active;
}

}  // namespace

const Routines& routines() { return *active_routines(); }

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const Routines* candidate : supported_routines()) names.emplace_back(candidate->name);
  return names;
}

void use_instruction_set(const std::string& name) {
  for (const Routines* candidate : supported_routines()) {
    if (name != candidate->name) continue;
    active_routines() = candidate;
    return;
  }
  throw std::invalid_argument("This processor has no instruction set \"" + name + "\".");
}

}  // namespace repcompare::tuned
