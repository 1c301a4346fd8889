// Inside namespace cooperative_groups: what is declared only so that its use is refused by name.
#define __NO_LARGE_TILES __KJIT_UNAVAILABLE("tiles of more than 32 threads are not supported")
#define __NO_ELECTION __KJIT_UNAVAILABLE("it is not supported; test thread_rank() == 0")
#define __NO_ATOMIC __KJIT_UNAVAILABLE("it takes a cuda::atomic; reduce or scan, and have one thread update that")

template <unsigned = 1024> struct __NO_LARGE_TILES block_tile_memory {};
__NO_ELECTION void invoke_one(...);
__NO_ELECTION int invoke_one_broadcast(...);
__NO_ATOMIC void reduce_update_async(...);
__NO_ATOMIC int inclusive_scan_update(...);
__NO_ATOMIC int exclusive_scan_update(...);
