// Starts each header. A program's macro, such as N, must not rewrite its declarations.
#pragma push_macro("__KJIT_IN_LIBRARY")
#ifndef __KJIT_IN_LIBRARY
#define __KJIT_IN_LIBRARY
#include "hide.h"
#endif
