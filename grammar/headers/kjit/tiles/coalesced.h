class __KJIT_MARK("kjit.opaque.coalesced_group") coalesced_group {
    coalesced_group();
  public:
    __OPAQUE_GROUP(__KIND_WARP, block)
#include "kjit/scope/coalesced_group"
    unsigned num_threads() const { return size(); }
#include "match_all.h"
    __STRUCT_SHUFFLES
};

// A label that is a truth value numbers the two groups by that value.
template <class __G, class __Label, __KJIT_IF(__is_same(__Label, bool) || __is_pointer(__Label))>
coalesced_group labeled_partition(const __G &__parent, __Label __label) {
    if constexpr (__is_pointer(__Label)) return labeled_partition(__parent, (unsigned long long)__label);
    else return binary_partition(__parent, __label);
}
