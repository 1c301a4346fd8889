#pragma once
#include "kjit/odd_float.h"
#define __ONE __nv_bfloat16
#define __TWO __nv_bfloat162
#define __FORMAT 1
#define __UNIT 0x3f80
#define __INFINITE 0x7f80
#define __NAMED(a, b) a##bfloat16##b
#define __DOUBLED __bfloat162bfloat162
#include "kjit/narrow.h"
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
