// What nvcc includes unasked. It follows the macros of -D, some of which steer it.
#include "assert.h"
