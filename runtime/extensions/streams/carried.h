// The files that the executable carries, compiled or embedded, as a tree that lies over the disk.
//
// The next run would see the carried file again, so a change to one fails. That does not hold for a program that runs
// in place: it stands among its sources and is rebuilt from them, so there the disk comes first and takes every change.
#pragma once

#include "stream.h"

bool carried_is_in_place(void);
BORROWED Value carried_entry(String *path);       // an array for a folder, an int for a file, or UNDEF
EmbeddedFile *carried_over_disk(String *path);    // the file whose text a read gets whatever the disk has, or NULL
Array *carried_names(String *path, bool on_disk); // as keys, what a listing adds; NULL if it is no carried folder
bool carried_status(String *path, struct stat *status);
bool carried_is_read_only(String *path);
bool carried_allows_change(String *path); // readies the disk for it, or leaves the reason in `last_errno`

// The path to give to the system, which does not know of a carried working folder. It lasts for one more call.
const char *disk_path(String *path);
void make_parent_folders(String *absolute_path);

// A private copy on disk, for a library that opens files itself. NULL unless `carried_over_disk`.
String *carried_copy(String *path);
bool is_carried_copy(const char *path);
