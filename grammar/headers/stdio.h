// printf is a builtin.
#define EOF (-1)
