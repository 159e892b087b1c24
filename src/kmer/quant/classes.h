/* Equivalence classes: lists of transcripts, each with a byte that says how well it fits, and how many fragments have
 * each list. */
#ifndef SW_KMER_QUANT_CLASSES_H
#define SW_KMER_QUANT_CLASSES_H

#include "base/array.h"

enum { SW_NOTE_BITS = 8 };

static inline uint32_t sw_member(uint32_t transcript, unsigned note) { return transcript << SW_NOTE_BITS | note; }
static inline uint32_t sw_member_transcript(uint32_t member) { return member >> SW_NOTE_BITS; }
static inline uint8_t sw_member_note(uint32_t member) { return (uint8_t)member; }

typedef struct {
    uint64_t fragments;
    size_t first; /* of its members */
    uint32_t size, hash;
} sw_class;

/* Starts zeroed. */
typedef struct {
    SW_ARRAY(sw_class) list;
    SW_ARRAY(uint32_t) members;
    uint32_t *slots;
    size_t slot_count;
} sw_classes;

/* Where to write the members of the next class. NULL when out of memory. */
static inline uint32_t *sw_classes_draft(sw_classes *classes, size_t size) {
    return sw_reserve_more(&classes->members, size) ? classes->members.at + classes->members.count : NULL;
}

/* Appends the draft, even if it has been listed before: such a list is only for merging into another. These two are
 * false when out of memory. */
bool sw_classes_append(sw_classes *classes, uint32_t size, uint64_t fragments);
bool sw_classes_merge(sw_classes *classes, const sw_classes *from);

/* Changes the notes of each class, after which they too are only for merging. */
void sw_classes_renote(sw_classes *classes, void (*renote)(const void *context, uint32_t *members, uint32_t size),
                       const void *context);

/* Puts the classes in order of their members, after which no more can be counted. False when out of memory. */
bool sw_classes_sort(sw_classes *classes);
void sw_classes_free(sw_classes *classes);

#endif
