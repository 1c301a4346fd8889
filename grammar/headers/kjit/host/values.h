#pragma once
#define MINSHORT (-32768)
#define MAXSHORT 32767
#define MININT (-__INT_MAX__ - 1)
#define MAXINT __INT_MAX__
#define MINLONG (-__LONG_MAX__ - 1)
#define MAXLONG __LONG_MAX__
#define MINFLOAT __FLT_MIN__
#define MINDOUBLE __DBL_MIN__
#define MAXDOUBLE __DBL_MAX__
