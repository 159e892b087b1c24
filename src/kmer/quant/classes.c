#include "kmer/quant/classes.h"

#include <stdlib.h>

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

bool sw_classes_count(sw_classes *c, uint32_t size, uint64_t fragments) {
    if (2 * c->list.count >= c->slot_count && !grow(c)) return false;
    const uint32_t *draft = c->members.at + c->members.count;
    uint64_t mixed = size;
    for (uint32_t i = 0; i < size; i++) mixed = (mixed + draft[i]) * 0x9e3779b97f4a7c15;
    const uint32_t hash = (uint32_t)(mixed >> 32);
    size_t at = hash & (c->slot_count - 1);
    for (; c->slots[at]; at = (at + 1) & (c->slot_count - 1)) {
        sw_class *known = c->list.at + c->slots[at] - 1;
        if (known->hash != hash || known->size != size ||
            memcmp(c->members.at + known->first, draft, size * sizeof *draft) != 0)
            continue;
        known->fragments += fragments;
        return true;
    }
    if (!sw_push(&c->list, (sw_class){fragments, c->members.count, size, hash})) return false;
    c->members.count += size;
    c->slots[at] = (uint32_t)c->list.count;
    return true;
}

bool sw_classes_merge(sw_classes *c, const sw_classes *from, void (*renote)(const void *, uint32_t *, uint32_t),
                      const void *context) {
    for (size_t i = 0; i < from->list.count; i++) {
        const sw_class *other = from->list.at + i;
        uint32_t *draft = sw_classes_draft(c, other->size);
        if (!draft) return false;
        memcpy(draft, from->members.at + other->first, other->size * sizeof *draft);
        if (renote) renote(context, draft, other->size);
        if (!sw_classes_count(c, other->size, other->fragments)) return false;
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
    for (size_t i = 0; i < c->list.count; i++) c->list.at[i].hash = c->members.at[c->list.at[i].first]; /* nearer */
    qsort_r(c->list.at, c->list.count, sizeof *c->list.at, compare_classes, c->members.at);
    for (size_t i = 0, next = 0; i < c->list.count; next += c->list.at[i++].size) {
        memcpy(members + next, c->members.at + c->list.at[i].first, c->list.at[i].size * sizeof *members);
        c->list.at[i].first = next;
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
