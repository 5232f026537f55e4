/* Between POSIX's descriptions of files and ours. */
#pragma once

#include "platform/directory.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

/* The flags of open() for MPY__OPEN_ flags. */
int mpy__posix_open_flags(unsigned flags);

/* `result` is that of the call that filled in the second argument. */
mpy__errno mpy__posix_status(int result, const struct stat *file, mpy__file_status *status);
mpy__errno mpy__posix_volume_status(int result, const struct statvfs *volume,
                                    mpy__volume_status *status);

/* utimensat() */
mpy__errno mpy__posix_set_times(int directory, const char *path, const mpy__file_time *times,
                                int flags);
