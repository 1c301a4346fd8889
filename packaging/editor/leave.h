// Ends each header. The outermost one gives the program its macros back.
#pragma pop_macro("__KJIT_IN_LIBRARY")
#ifndef __KJIT_IN_LIBRARY
#include "show.h"
#endif
