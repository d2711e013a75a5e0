#include "lanes.hpp"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace oddsmith::serve {

using namespace std::chrono_literals;

bool Lane::enter(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (free_ == 0 && !freed_.wait_for(lock, patience, [&] { return free_ > 0; })) return false;
  --free_;
  return true;
}

void Lane::leave() {
  const std::lock_guard lock(mutex_);
  ++free_;
  freed_.notify_one();
}

Ticket::Ticket(Lanes& lanes) : lanes_(lanes) {
  if (!lanes_.quick.enter(10s)) throw Busy();
}

Ticket::~Ticket() {
  (slow_ ? lanes_.slow : lanes_.quick).leave();
#ifdef __GLIBC__
  if (slow_) ::malloc_trim(0);  // Or each thread's arena would stay as large as its largest run.
#endif
}

bool Ticket::slow_down() {
  // Long enough for a run whose client has just left to notice, and give up its place.
  constexpr auto patience = 60ms;
  if (!slow_ && lanes_.slow.enter(patience)) {
    slow_ = true;
    lanes_.quick.leave();
  }
  return slow_;
}

}  // namespace oddsmith::serve
