#pragma once

// Dispatch on a variant, which compiles only if every kind has a case.

#include <boost/mp11/algorithm.hpp>
#include <concepts>
#include <variant>

namespace oddsmith {

/// The parameter of a case that several kinds share. It names them, so that a new kind cannot slip in unseen.
template <class... Kinds>
struct AnyOf {
  template <class Kind>
    requires(std::same_as<Kind, Kinds> || ...)
  AnyOf(const Kind& /*kind*/) {}  // NOLINT(google-explicit-constructor): a case is chosen by this conversion.
};

template <class... Case>
struct Cases : Case... {
  using Case::operator()...;
};

/// Calls the case that takes the variant's kind. It is a switch, where `std::visit` may be a call through a table.
template <class Result = void, class... Kinds, class... Case>
[[gnu::always_inline]] inline Result match(const std::variant<Kinds...>& variant, Case... cases) {
  Cases<Case...> all{cases...};
  return boost::mp11::mp_with_index<sizeof...(Kinds)>(
      variant.index(), [&](auto index) -> Result { return all(*std::get_if<index>(&variant)); });
}

}  // namespace oddsmith
