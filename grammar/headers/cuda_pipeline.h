// The __pipeline_* functions are builtins.
