// memcpy and memset are builtins.
