// Everything generated code and builtins see of the runtime.
//
// Ownership: parameters are borrowed unless marked OWNED; results are owned unless marked BORROWED.
// Errors: a function that throws sets `pending_exception` and still returns something that can be released
// (null for a Value, NULL for a pointer), having consumed its OWNED parameters.
// Functions named op_* are called by generated code. They take only words, doubles and Values, and those with a `site`
// make it the `current_site` before anything can warn, throw or run PHP code, but not on their fast path.
#pragma once

#include "core/value.h"

#include "core/metadata.h"

#include "core/linked.h"

#include "core/array.h"
#include "core/calls.h"
#include "core/classes.h"
#include "core/elements.h"
#include "core/errors.h"
#include "core/iteration.h"
#include "core/operators.h"
#include "core/program.h"
#include "core/properties.h"
#include "core/string.h"

#include "fast/heap.h"
#include "fast/strings.h"

#include "fast/arrays.h"
#include "fast/operators.h"

#include "fast/elements.h"

#include "fast/frames.h"
#include "fast/objects.h"

#include "fast/calls.h"
#include "fast/iteration.h"
#include "fast/builtins.h"
#include "fast/text.h"

#include "fast/generated.h"
#include "fast/interrupts.h"
#include "fast/statics.h"
