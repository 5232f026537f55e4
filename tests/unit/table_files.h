/* A file system of the host's own for tests: a small table of paths and contents. */
#pragma once

#include <libmpy/system.h>

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct table_row {
    char path[64]; /* Empty if the row is free. */
    char bytes[256];
    size_t size;
    bool is_directory;
} table_row;

enum { TABLE_ROWS = 8 };

typedef struct table_files {
    table_row rows[TABLE_ROWS];
    int open_count;
    int finalised;
    int open_when_finalised;
} table_files;

static inline table_row *table_find(table_files *table, const char *path)
{
    for (table_row *row = table->rows; row < table->rows + TABLE_ROWS; row++)
        if (strcmp(row->path, path) == 0)
            return row;
    return NULL;
}

static inline table_row *table_add(table_files *table, const char *path, const char *contents)
{
    table_row *row = strlen(path) < sizeof row->path ? table_find(table, "") : NULL;
    if (!row)
        return NULL;
    *row = (table_row){ .size = contents ? strlen(contents) : 0, .is_directory = !contents };
    memcpy(row->path, path, strlen(path));
    memcpy(row->bytes, contents ? contents : "", row->size);
    return row;
}

static inline mpy_status table_stat(void *table, mpy_vm *vm, const char *path, mpy_file_info *info)
{
    (void)vm;
    const table_row *row = table_find(table, path);
    if (!row)
        return MPY_ERR_NOT_FOUND;
    *info = (mpy_file_info){ row->size, INT64_C(1500000000), row->is_directory, 0 };
    return MPY_OK;
}

static inline mpy_status table_list(void *userdata, mpy_vm *vm, const char *path, mpy_write_fn add,
                                    void *context)
{
    (void)vm;
    const table_files *table = userdata;
    size_t size = path[1] ? strlen(path) : 0;
    mpy_status status = MPY_OK;
    for (const table_row *row = table->rows; row < table->rows + TABLE_ROWS && !status; row++) {
        const char *name = row->path + size + 1;
        if (strncmp(row->path, path, size) == 0 && row->path[size] == '/' && !strchr(name, '/'))
            status = add(context, name, strlen(name));
    }
    return status;
}

static inline mpy_status table_open(void *userdata, mpy_vm *vm, const char *path, uint32_t flags,
                                    void **file)
{
    table_files *table = userdata;
    table_row *row = table_find(table, path);
    if (!row && !(row = table_add(table, path, "")))
        return mpy_vm_raise_errno(vm, ENOSPC);
    if (flags & MPY_FILE_EMPTY)
        row->size = 0;
    table->open_count++;
    *file = row;
    return MPY_OK;
}

static inline mpy_status table_read(void *table, mpy_vm *vm, void *file, uint64_t offset,
                                    char *bytes, size_t capacity, size_t *size)
{
    (void)table, (void)vm;
    const table_row *row = file;
    for (*size = 0; *size < capacity && offset + *size < row->size; ++*size)
        bytes[*size] = row->bytes[offset + *size];
    return MPY_OK;
}

static inline mpy_status table_truncate(void *table, mpy_vm *vm, void *file, uint64_t size)
{
    (void)table;
    table_row *row = file;
    if (size > sizeof row->bytes)
        return mpy_vm_raise_errno(vm, EFBIG);
    if (size > row->size)
        memset(row->bytes + row->size, 0, (size_t)size - row->size);
    row->size = (size_t)size;
    return MPY_OK;
}

static inline mpy_status table_write(void *table, mpy_vm *vm, void *file, uint64_t offset,
                                     const char *bytes, size_t size)
{
    table_row *row = file;
    mpy_status status =
        offset + size > row->size ? table_truncate(table, vm, file, offset + size) : MPY_OK;
    if (status == MPY_OK)
        memcpy(row->bytes + offset, bytes, size);
    return status;
}

static inline mpy_status table_close(void *table, void *file)
{
    (void)file;
    ((table_files *)table)->open_count--;
    return MPY_OK;
}

static inline mpy_status table_remove(void *table, mpy_vm *vm, const char *path)
{
    (void)vm;
    table_find(table, path)->path[0] = '\0';
    return MPY_OK;
}

static inline mpy_status table_rename(void *table, mpy_vm *vm, const char *from, const char *to)
{
    table_row *row = table_find(table, from);
    if (row->is_directory || strlen(to) >= sizeof row->path)
        return mpy_vm_raise_errno(vm, EPERM);
    if (table_find(table, to))
        table_remove(table, vm, to);
    memcpy(row->path, to, strlen(to) + 1);
    return MPY_OK;
}

static inline mpy_status table_make_directory(void *table, mpy_vm *vm, const char *path)
{
    return table_add(table, path, NULL) ? MPY_OK : mpy_vm_raise_errno(vm, ENOSPC);
}

static inline void table_finalise(void *userdata)
{
    table_files *table = userdata;
    table->finalised++;
    table->open_when_finalised += table->open_count;
}

static inline mpy_file_system table_callbacks(table_files *table)
{
    return (mpy_file_system){
        .size = sizeof(mpy_file_system),
        .userdata = table,
        .finalise = table_finalise,
        .describe = table_stat,
        .list = table_list,
        .open = table_open,
        .read = table_read,
        .write = table_write,
        .truncate = table_truncate,
        .close = table_close,
        .remove = table_remove,
        .rename = table_rename,
        .make_directory = table_make_directory,
    };
}
