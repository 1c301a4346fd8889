#pragma once
#define __cpp_lib_transparent_operators 201510L
namespace std {
#include "parts/functors.h"
}
