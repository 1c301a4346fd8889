// The prelude holds all of it.
