// The parts of the Loader.
#pragma once

#include "unit.h"

String *content_unpack(String *content, int64_t unpacked_size);

// These give a top level for one more run, or NULL if the file has to be compiled.
Function *reuse_if_untouched(SourceFile *file);
Function *reuse_if_same(SourceFile *file, String *source);
void reuse_offer(SourceFile *file, String *source, Function *main);

SourceFile *reuse_recall(String *name);
void reuse_remember(String *name, SourceFile *file);
