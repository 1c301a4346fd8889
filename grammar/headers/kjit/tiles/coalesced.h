#define __KJIT_COALESCED
class __KJIT_MARK("kjit.opaque.coalesced_group") coalesced_group {
    coalesced_group();
  public:
#include "kjit/scope/coalesced_group"
    unsigned num_threads() const { return size(); }
#include "match_all.h"
    __STRUCT_SHUFFLES
};
