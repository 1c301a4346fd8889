#pragma once
#define __cpp_lib_nonmember_container_access 201411L
namespace std {
#include "parts/access.h"
}
