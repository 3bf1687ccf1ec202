// A layer takes over a stream's operations, as TLS does a socket's.
#pragma once

#include "stream.h"

// It is allocated with the layer's own state after it, and the stream's `kind` points to it.
typedef struct {
    StreamKind kind;
    const StreamKind *below;
} Layer;
