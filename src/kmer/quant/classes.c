#include "kmer/quant/classes.h"

#include <stdlib.h>

enum { AT_A_TIME = 64, SLOTS_PER_CLASS = 3 };

static bool grow(sw_classes *c) {
    const size_t count = SW_MAX(2 * c->slot_count, 1024);
    uint32_t *slots = count <= UINT32_MAX ? calloc(count, sizeof *slots) : NULL;
    if (!slots) return false;
    for (size_t i = 0; i < c->list.count; i++) {
        size_t at = c->list.at[i].hash & (count - 1);
        while (slots[at]) at = (at + 1) & (count - 1);
        slots[at] = (uint32_t)i + 1;
    }
    free(c->slots);
    c->slots = slots, c->slot_count = count;
    return true;
}

static uint32_t hash_of(const uint32_t *members, uint32_t size) {
    uint64_t mixed = size;
    for (uint32_t i = 0; i < size; i++) mixed = (mixed + members[i]) * 0x9e3779b97f4a7c15;
    return (uint32_t)(mixed >> 32);
}

bool sw_classes_append(sw_classes *c, uint32_t size, uint64_t fragments) {
    if (!sw_push(&c->list,
                 (sw_class){fragments, c->members.count, size, hash_of(c->members.at + c->members.count, size)}))
        return false;
    c->members.count += size;
    return true;
}

void sw_classes_renote(sw_classes *c, void (*renote)(const void *, uint32_t *, uint32_t), const void *context) {
    for (size_t i = 0; i < c->list.count; i++) {
        sw_class *own = c->list.at + i;
        renote(context, c->members.at + own->first, own->size);
        own->hash = hash_of(c->members.at + own->first, own->size);
    }
}

static bool add(sw_classes *c, const sw_class *other, const uint32_t *members) {
    size_t at = other->hash & (c->slot_count - 1);
    for (; c->slots[at]; at = (at + 1) & (c->slot_count - 1)) {
        sw_class *known = c->list.at + c->slots[at] - 1;
        if (known->hash != other->hash || known->size != other->size ||
            memcmp(c->members.at + known->first, members, other->size * sizeof *members) != 0)
            continue;
        known->fragments += other->fragments;
        return true;
    }
    uint32_t *draft = sw_classes_draft(c, other->size);
    if (!draft) return false;
    memcpy(draft, members, other->size * sizeof *members);
    c->slots[at] = (uint32_t)c->list.count + 1;
    return sw_classes_append(c, other->size, other->fragments);
}

bool sw_classes_merge(sw_classes *c, const sw_classes *from) {
    for (size_t first = 0; first < from->list.count; first += AT_A_TIME) {
        if (SLOTS_PER_CLASS * (c->list.count + AT_A_TIME) > c->slot_count && !grow(c)) return false;
        const sw_class *others = from->list.at + first;
        const size_t count = SW_MIN(from->list.count - first, AT_A_TIME), mask = c->slot_count - 1;
        const sw_class *likely[AT_A_TIME];
        size_t known = 0;
        for (size_t i = 0; i < count; i++) __builtin_prefetch(c->slots + (others[i].hash & mask));
        for (size_t i = 0; i < count; i++)
            if (c->slots[others[i].hash & mask])
                __builtin_prefetch(likely[known++] = c->list.at + c->slots[others[i].hash & mask] - 1);
        for (size_t i = 0; i < known; i++) __builtin_prefetch(c->members.at + likely[i]->first);
        for (size_t i = 0; i < count; i++)
            if (!add(c, others + i, from->members.at + others[i].first)) return false;
    }
    return true;
}

static int compare_classes(const void *first, const void *second, void *members) {
    const sw_class *a = first, *b = second;
    if (a->hash != b->hash) return a->hash < b->hash ? -1 : 1;
    const uint32_t *own = (uint32_t *)members + a->first, *other = (uint32_t *)members + b->first;
    for (uint32_t i = 1; i < a->size && i < b->size; i++)
        if (own[i] != other[i]) return own[i] < other[i] ? -1 : 1;
    return (a->size > b->size) - (a->size < b->size);
}

bool sw_classes_sort(sw_classes *c) {
    if (!c->list.count) return true;
    uint32_t *members = malloc(c->members.count * sizeof *members);
    if (!members) return false;
    for (size_t i = 0; i < c->list.count; i++)
        c->list.at[i].hash = c->members.at[c->list.at[i].first]; /* most comparisons need no more */
    qsort_r(c->list.at, c->list.count, sizeof *c->list.at, compare_classes, c->members.at);
    for (size_t i = 0, next = 0; i < c->list.count; next += c->list.at[i++].size) {
        memcpy(members + next, c->members.at + c->list.at[i].first, c->list.at[i].size * sizeof *members);
        c->list.at[i].hash = hash_of(members + next, c->list.at[i].size), c->list.at[i].first = next;
    }
    free(c->members.at);
    free(c->slots);
    c->members.at = members, c->members.capacity = c->members.count, c->slots = NULL;
    return true;
}

void sw_classes_free(sw_classes *c) {
    free(c->list.at);
    free(c->members.at);
    free(c->slots);
    *c = (sw_classes){0};
}
