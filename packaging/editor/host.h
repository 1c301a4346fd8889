// Follows a header that is for the host. A source that includes one itself gets the C library's commonest functions.
#ifndef __KJIT_IN_LIBRARY
#include "libc.h"
#endif
