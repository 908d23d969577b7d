// Loaded into a process on x86-64, this rounds its long doubles to the 53 bits of a double.

#include <fpu_control.h>

[[gnu::constructor]] static void shorten_long_doubles() {
  const fpu_control_t control = (_FPU_DEFAULT & ~_FPU_EXTENDED) | _FPU_DOUBLE;
  _FPU_SETCW(control);
}
