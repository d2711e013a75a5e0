// Highway's dispatch tables are all in its headers; its library only says which targets the processor has. Debian's
// libhwy.so also calibrates a timer as it loads, which takes 4 ms, eight times a whole run of `oddsmith 3d6`. So the
// compiler's own processor check answers here instead, and the library is not linked.

#include "simd/dispatch.hpp"

#include <hwy/targets.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace hwy {

std::int64_t SupportedTargets() {
  std::int64_t targets = HWY_ENABLED_BASELINE;
#if HWY_ARCH_X86
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul")) {
    targets |= HWY_AVX2;
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
      targets |= HWY_AVX3;
    }
  }
#endif
  return targets;
}

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

void Abort(const char* file, int line, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::fprintf(stderr, "%s:%d: ", file, line);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::abort();
}

}  // namespace hwy

namespace oddsmith::simd {

std::vector<Target> supported_targets() {
  std::vector<Target> targets;
  for (std::int64_t left = hwy::SupportedTargets() & HWY_TARGETS; left != 0; left &= left - 1) {
    const std::int64_t bit = left & -left;
    targets.push_back({bit, hwy::TargetName(bit)});
  }
  return targets;
}

void use_target(const Target& target) { hwy::GetChosenTarget().Update(target.bit); }

}  // namespace oddsmith::simd
