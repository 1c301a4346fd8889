// The stand-in headers that kernels may include. The Makefile embeds them from headers/.
#ifndef GRAMMAR_HEADERS_H
#define GRAMMAR_HEADERS_H

#include "base/embedded.h"

extern const EmbeddedFile stand_in_headers[];

#endif
