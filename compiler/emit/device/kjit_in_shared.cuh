// The operand for an address in the shared memory of this block, or of another in its cluster.
#define kjit_in_shared(address) "r"((unsigned)__cvta_generic_to_shared(address))
