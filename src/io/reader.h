/* The sequence reader: FASTA and FASTQ, plain or gzipped, wrapped or not, from files or pipes.
 * Records are parsed where they were read, in a batch's own buffer, so a batch can be handed to another thread. */
#ifndef SW_IO_READER_H
#define SW_IO_READER_H

#include "base/array.h"
#include "io/source.h"

enum { SW_SHOWN_NAME = 80 }; /* the most of a name that a message shows */

/* Offsets into the batch's text. Nothing is NUL-terminated, and letters keep their case. */
typedef struct {
    size_t name, comment, letters, qualities; /* `qualities` is 0 for FASTA, and otherwise `length` bytes */
    size_t name_length, comment_length, length;
    uint64_t line; /* of its header, from 1 */
} sw_record;

/* Starts zeroed; release it with sw_batch_free. */
typedef struct {
    sw_text text;
    SW_ARRAY(sw_record) records;
    uint64_t first_number; /* of records.at[0] in its file, from 1 */
} sw_batch;

typedef struct {
    size_t longest; /* a longer sequence is refused with SWATHE_ERR_LIMIT */
    /* Which of the 256 bytes a FASTA sequence may hold; NULL allows all. FASTQ letters and qualities are left for the
     * caller to check, in parallel. */
    const bool *fasta_letters;
} sw_reader_rules;

typedef struct sw_reader sw_reader;

/* "-" is standard input. `path` must outlive the reader. */
swathe_status sw_reader_open(const char *path, sw_reader_rules rules, sw_reader **out, swathe_error *err);
/* The reader owns the source from now on, and closes it even on failure. */
swathe_status sw_reader_adopt(sw_source *source, sw_reader_rules rules, sw_reader **out, swathe_error *err);
void sw_reader_close(sw_reader *reader);
sw_source *sw_reader_source(const sw_reader *reader);

/* Replaces the batch's records with the next ones: as many as `most_records`, but no further one once they hold
 * `most_letters`. An empty batch means the end of the input. */
swathe_status sw_reader_fill(sw_reader *reader, sw_batch *batch, size_t most_records, size_t most_letters,
                             swathe_error *err);

/* Takes the last record off the batch just filled, to be the first of the next. False when out of memory. */
bool sw_reader_put_back(sw_reader *reader, sw_batch *batch);

/* Returns `status`, and says which record of which file has this fault. */
swathe_status sw_blame_record(const char *file, const sw_batch *batch, size_t record, swathe_status status,
                              const char *reason, swathe_error *err);

void sw_batch_free(sw_batch *batch);

#endif
