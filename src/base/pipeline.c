#include "base/pipeline.h"

#include "base/error.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

typedef enum { SLOT_FREE, SLOT_BUSY, SLOT_DONE } slot_state;

typedef struct {
    void *block;
    slot_state state;
    int last_worker;
    uint64_t number;
    swathe_status status;
    swathe_error error;
} slot;

/* The tasks of one call of sw_pipeline_share. */
typedef struct errand {
    void (*task)(void *context, size_t number);
    void *context;
    size_t count, started, finished;
    struct errand *next;
} errand;

typedef struct {
    const sw_pipeline *steps;
    slot *slots;
    int slot_count;
    pthread_mutex_t lock; /* OpenMP has no way to sleep until something changes */
    pthread_cond_t changed;
    uint64_t next_read, next_write;
    bool reading, input_ended;
    const slot *failed;
    errand *errands; /* those with tasks still to start */
} ring;

static _Thread_local ring *served;

static slot *due_for_writing(const ring *r) {
    for (int i = 0; i < r->slot_count; i++)
        if (r->slots[i].state == SLOT_DONE && r->slots[i].number == r->next_write) return &r->slots[i];
    return NULL;
}

/* Prefers the slot that this worker had last, which is still in its cache. */
static slot *free_for_reading(const ring *r, int worker) {
    slot *found = NULL;
    if (r->reading || r->input_ended) return NULL;
    for (int i = 0; i < r->slot_count; i++) {
        if (r->slots[i].state != SLOT_FREE) continue;
        if (r->slots[i].last_worker == worker) return &r->slots[i];
        if (!found) found = &r->slots[i];
    }
    return found;
}

/* This and the next two are entered and left with the lock held. */
static void do_task(ring *r, errand *e) {
    const size_t number = e->started++;
    if (e->started == e->count) {
        errand **link = &r->errands;
        while (*link != e) link = &(*link)->next;
        *link = e->next;
    }
    pthread_mutex_unlock(&r->lock);
    e->task(e->context, number);
    pthread_mutex_lock(&r->lock);
    if (++e->finished == e->count) pthread_cond_broadcast(&r->changed);
}

static void write_out(ring *r, slot *s) {
    s->state = SLOT_BUSY;
    pthread_mutex_unlock(&r->lock);
    if (s->status == SWATHE_OK) s->status = r->steps->write(r->steps->context, s->block, &s->error);
    pthread_mutex_lock(&r->lock);
    if (s->status != SWATHE_OK) r->failed = s;
    s->state = SLOT_FREE;
    r->next_write++;
    pthread_cond_broadcast(&r->changed);
}

static void read_and_work(ring *r, slot *s, int worker) {
    bool more = true;
    s->state = SLOT_BUSY;
    s->last_worker = worker;
    r->reading = true;
    pthread_mutex_unlock(&r->lock);
    s->status = r->steps->read(r->steps->context, s->block, &more, &s->error);
    pthread_mutex_lock(&r->lock);
    r->reading = false;
    r->input_ended = !more || s->status != SWATHE_OK;
    pthread_cond_broadcast(&r->changed);
    if (s->status == SWATHE_OK && !more) {
        s->state = SLOT_FREE;
        return;
    }
    s->number = r->next_read++;
    pthread_mutex_unlock(&r->lock);
    if (s->status == SWATHE_OK) s->status = r->steps->work(r->steps->context, s->block, worker, &s->error);
    pthread_mutex_lock(&r->lock);
    s->state = SLOT_DONE;
}

static void serve(ring *r, int worker) {
    ring *outer = served;
    served = r;
    pthread_mutex_lock(&r->lock);
    while (!r->failed && !(r->input_ended && r->next_write == r->next_read)) {
        slot *to_write = due_for_writing(r), *to_read = free_for_reading(r, worker);
        if (to_write) write_out(r, to_write);
        else if (to_read) read_and_work(r, to_read, worker);
        else if (r->errands) do_task(r, r->errands);
        else pthread_cond_wait(&r->changed, &r->lock);
    }
    pthread_mutex_unlock(&r->lock);
    served = outer;
}

void sw_pipeline_share(size_t count, void (*task)(void *context, size_t number), void *context) {
    ring *r = served;
    if (!r || count < 2) {
        for (size_t i = 0; i < count; i++) task(context, i);
        return;
    }
    pthread_mutex_lock(&r->lock);
    errand e = {task, context, count, .next = r->errands};
    r->errands = &e;
    pthread_cond_broadcast(&r->changed);
    while (e.started < count) do_task(r, &e);
    while (e.finished < count) pthread_cond_wait(&r->changed, &r->lock);
    pthread_mutex_unlock(&r->lock); // NOLINT(clang-analyzer-core.StackAddressEscape): its last task unlinked it
}

swathe_status sw_pipeline_run(const sw_pipeline *pipeline, swathe_error *err) {
    ring r = {.steps = pipeline,
              .slot_count = 2 * pipeline->threads + 2,
              .lock = PTHREAD_MUTEX_INITIALIZER,
              .changed = PTHREAD_COND_INITIALIZER};
    r.slots = calloc((size_t)r.slot_count, sizeof *r.slots);
    char *blocks = calloc((size_t)r.slot_count, pipeline->block_size);
    swathe_status status = r.slots && blocks ? SWATHE_OK : sw_fail_memory(err);
    if (status == SWATHE_OK) {
        for (int i = 0; i < r.slot_count; i++)
            r.slots[i] = (slot){.block = blocks + (size_t)i * pipeline->block_size, .last_worker = -1};
#pragma omp parallel num_threads(pipeline->threads)
        serve(&r, omp_get_thread_num());
        if (r.failed) status = sw_fail(err, r.failed->status, "%s", r.failed->error.message);
        for (int i = 0; pipeline->release && i < r.slot_count; i++) pipeline->release(r.slots[i].block);
    }
    free(blocks);
    free(r.slots);
    return status;
}
