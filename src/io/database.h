/* A file of sequences that is searched in blocks, sized to keep the threads evenly busy. */
#ifndef SW_IO_DATABASE_H
#define SW_IO_DATABASE_H

#include "io/reader.h"

typedef struct {
    const char *path, *name;
    int threads;
    bool rereadable;
    size_t block_letters;
    sw_reader *reader; /* NULL between passes */
    sw_batch head;     /* the first block, until the first pass takes it */
} sw_database;

/* Reads the first block. Release it with sw_database_close, even after a failure. */
swathe_status sw_database_open(sw_database *database, const char *path, int threads, swathe_error *err);
void sw_database_close(sw_database *database);

/* The next block, which is empty at the end. A new pass starts if `reader` was closed and set to NULL. */
swathe_status sw_database_next(sw_database *database, sw_batch *batch, swathe_error *err);

#endif
