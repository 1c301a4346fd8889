// The prelude holds the functions and constants.
#pragma once
typedef float float_t;
typedef double double_t;
