/* Suffix arrays and the Burrows-Wheeler transform, of any bytes. The text is taken to end with a sentinel, `$`. */
#ifndef SWATHE_BWT_H
#define SWATHE_BWT_H

#include <swathe/core.h>

enum { SWATHE_LONGEST_TEXT = 2000000000 };

/** Where the sentinel sorts among the bytes. */
typedef enum { SWATHE_SENTINEL_FIRST, SWATHE_SENTINEL_LAST } swathe_sentinel;

/** Fills the caller's `suffixes`, which has `length` + 1 entries, with the offsets of the suffixes in sorted order.
 *  Takes time near linear, whatever the repeats. Like all calls here, it only borrows its arguments, and any number may
 * run at once. `observer` may be NULL. @return SWATHE_OK, SWATHE_ERR_LIMIT, SWATHE_ERR_MEMORY or SWATHE_ERR_CANCELLED.
 */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_suffix_array(const char *text, size_t length,
                                                               swathe_sentinel sentinel, int32_t *suffixes,
                                                               const swathe_observer *observer, swathe_error *err);

/** Writes the `length` bytes of the transform, without the sentinel, which belongs before byte *sentinel_row.
 *  `transform` may be `text`. @return As swathe_suffix_array(). */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_bwt(const char *text, size_t length, swathe_sentinel sentinel,
                                                      char *transform, size_t *sentinel_row,
                                                      const swathe_observer *observer, swathe_error *err);

/** Undoes swathe_bwt(). `text` may be `transform`.
 *  @return As swathe_suffix_array(), or SWATHE_ERR_FORMAT if no text has this transform. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_bwt_invert(const char *transform, size_t length, size_t sentinel_row,
                                                             swathe_sentinel sentinel, char *text,
                                                             const swathe_observer *observer, swathe_error *err);

typedef enum { SWATHE_BWT_TRANSFORM, SWATHE_BWT_INVERSE, SWATHE_BWT_SUFFIX_ARRAY } swathe_bwt_task;

typedef struct {
    swathe_bwt_task task;
    swathe_sentinel sentinel;
    /** Every byte is text, and a transform is the sentinel's row on a line of its own, then the other bytes. Otherwise
     *  a byte order mark and a final line end are not text, and the sentinel is written as `$`, which the text
     *  must then lack. */
    bool binary;
    swathe_observer observer;
} swathe_bwt_options;

/** All that `swathe bwt` does. The input is inflated if it is gzip; "-" is standard input. An `output` of NULL or "-"
 *  is standard output, and a file appears whole or not at all. @return As swathe_bwt_invert(), or SWATHE_ERR_IO. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_bwt_file(const char *input, const char *output,
                                                           const swathe_bwt_options *options, swathe_error *err);

#endif
