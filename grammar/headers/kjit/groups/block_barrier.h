// Inside thread_block. As in NVIDIA's, arriving does nothing and the wait is the whole barrier.
struct arrival_token {};
arrival_token barrier_arrive() const { return {}; }
void barrier_wait(arrival_token &&) const { sync(); }
