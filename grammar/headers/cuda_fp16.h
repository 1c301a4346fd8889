#pragma once
#include "kjit/odd_float.h"
#define __ONE __half
#define __TWO __half2
#define __FORMAT 0
#define __UNIT 0x3c00
#define __INFINITE 0x7c00
#define __NAMED(a, b) a##half##b
#define __DOUBLED __half2half2
#include "kjit/narrow.h"
typedef __half half, __nv_half;
typedef __half2 half2, __nv_half2;
