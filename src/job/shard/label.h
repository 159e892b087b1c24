/* What makes a file a shard: a label in its header, and two tags. docs/cluster.md describes them. */
#ifndef SW_JOB_SHARD_LABEL_H
#define SW_JOB_SHARD_LABEL_H

#include "job/header_text.h"

#include <swathe/core.h>

#define SW_LABEL_START "@CO\tswathe shard "

/* With stripes, the shards take turns at the templates that start within each run of this many reads. */
enum { SW_STRIPE_READS = 2048 };

static inline int sw_stripe_owner(uint64_t read, int shard_count) {
    return (int)(read / SW_STRIPE_READS % (uint64_t)shard_count) + 1;
}

typedef struct {
    int number, count;
    bool striped; /* otherwise each shard has one range of the input */
    bool sorted;
    bool end_tagged;
    uint64_t input, index, options; /* hashes */
} sw_shard_label;

/* Appends the line. False when out of memory. */
bool sw_label_add(sw_text *header, const sw_shard_label *label);

/* `name` is the file's, for messages. */
swathe_status sw_label_read(const char *header, const char *name, sw_shard_label *label, swathe_error *err);

/* SAM has no end marker, so the last line of a SAM shard ends with this tag. */
#define SW_END_TAG_TEXT "\tze:A:$"
#define SW_END_TAG "zeA$"

/* The last tag of each record in a sorted shard, an array of three numbers: what sorting would otherwise lose. */
typedef struct __attribute__((packed)) {
    char head[8];
    uint64_t order; /* grows along the input */
    uint32_t score; /* for choosing between duplicates */
} sw_order_tag;

#define SW_ORDER_TAG ((sw_order_tag){.head = {'z', 's', 'B', 'I', 3}})

#endif
