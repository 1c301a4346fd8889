// All that kjit gives a source before its first line, as an editor reads it. `kjit flags` has it included first.
#pragma once
#pragma clang system_header

// -D and -U act after the predefined macros, but clang has applied them already.
#define __KJIT_PRAGMA(text) _Pragma(#text)
#define __KJIT_SAVE(name) __KJIT_PRAGMA(push_macro(name))
#define __KJIT_RESTORE(name) __KJIT_PRAGMA(pop_macro(name))
__KJIT_FLAG_MACROS(__KJIT_SAVE)

#include "enter.h"
#include "traits.h"
#include "../macros.h"
// As an attribute it could not stand before a lambda's parameters.
#undef __device__
#define __device__
#include "../prelude.h"
#include "builtins.h"
#include "leave.h"

__KJIT_FLAG_MACROS(__KJIT_RESTORE)

// The front end declares these once it has seen what the source names. An editor needs them all beforehand.
#include "enter.h"
#include "../implied.h"
#include "../std/libcudacxx.h"
#include "unasked.h"
#include "leave.h"
