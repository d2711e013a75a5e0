#pragma once

#include <memory>
#include <queue>

#include "exact/chain/elimination.hpp"

namespace oddsmith::exact {

/// Follows probability through a network, one component after another. It touches only the components that are
/// reached, so it can be run many times on small inflows.
template <class W>
class Flow {
 public:
  struct Visits {
    Vertex vertex;
    Chance<W> mean;
  };

  Flow(const Network<W>& network, Budget& budget);

  void pour(Vertex vertex, const Chance<W>& chance);

  /// Lets all that was poured run out, and lists the vertices that it visits.
  std::vector<Visits> drain();

  /// How much has gone into components that it can never leave.
  [[nodiscard]] const Chance<W>& trapped() const { return trapped_; }
  [[nodiscard]] const Components& components() const { return components_; }

 private:
  void drain(std::uint32_t component, std::vector<Visits>& visits);

  const Network<W>& network_;
  Budget& budget_;
  Components components_;
  std::vector<std::unique_ptr<Elimination<W>>> eliminations_;
  std::vector<Chance<W>> inflow_;
  std::vector<bool> waiting_;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> queue_;
  Chance<W> trapped_;
};

extern template class Flow<Real>;
extern template class Flow<Natural>;

}  // namespace oddsmith::exact
