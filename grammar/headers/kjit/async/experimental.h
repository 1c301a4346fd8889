// The bulk and tensor copies of cuda::device::experimental.
#pragma once
#include <kjit/tensor_map.h>
namespace cuda::device::experimental {
inline void cp_async_bulk_global_to_shared(void *__to, const void *__from, unsigned __bytes, __block_barrier &__barrier) {
    __kjit_bulk_load(__to, __from, __bytes, &__barrier.__word);
}
inline void cp_async_bulk_shared_to_global(void *__to, const void *__from, unsigned __bytes) { __kjit_bulk_store(__to, __from, __bytes); }
inline void fence_proxy_async_shared_cta() { __kjit_bulk_fence_shared(); }
inline void cp_async_bulk_commit_group() { __kjit_bulk_commit(); }
template <int __Pending> void cp_async_bulk_wait_group_read() { __kjit_bulk_wait_read<__Pending>(); }

#define __LIST(...) __VA_ARGS__
#define __TENSOR_COPIES(rank, parameters, ...) \
    inline void cp_async_bulk_tensor_##rank##d_global_to_shared(void *__to, const CUtensorMap *__map, __LIST parameters, __block_barrier &__barrier) { \
        const int __corner[] = {__VA_ARGS__}; \
        __kjit_tensor_load<rank>(__to, __map, __corner, &__barrier.__word); \
    } \
    inline void cp_async_bulk_tensor_##rank##d_shared_to_global(const CUtensorMap *__map, __LIST parameters, const void *__from) { \
        const int __corner[] = {__VA_ARGS__}; \
        __kjit_tensor_store<rank>(__map, __corner, __from); \
    }
__TENSOR_COPIES(1, (int __a), __a)
__TENSOR_COPIES(2, (int __a, int __b), __a, __b)
__TENSOR_COPIES(3, (int __a, int __b, int __c), __a, __b, __c)
__TENSOR_COPIES(4, (int __a, int __b, int __c, int __d), __a, __b, __c, __d)
__TENSOR_COPIES(5, (int __a, int __b, int __c, int __d, int __e), __a, __b, __c, __d, __e)
#undef __TENSOR_COPIES
#undef __LIST
}
