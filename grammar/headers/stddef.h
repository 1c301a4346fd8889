// The prelude holds size_t, ptrdiff_t and NULL.
#define offsetof(type, member) __builtin_offsetof(type, member)
