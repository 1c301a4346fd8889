#include "kjit/assert.h"
