#pragma once

#include <type_traits>
#include <utility>

namespace oddsmith {

/// Gives a variable another value for as long as this lives.
template <class T>
class Swap {
 public:
  Swap(T& variable, std::type_identity_t<T> value)
      : variable_(variable), old_(std::exchange(variable, std::move(value))) {}
  Swap(const Swap&) = delete;
  Swap& operator=(const Swap&) = delete;
  ~Swap() { variable_ = std::move(old_); }

 private:
  T& variable_;
  T old_;
};

}  // namespace oddsmith
