#include "job/notices.h"

#include "base/error.h"
#include "map/state.h"

#include <inttypes.h>

static void tell_insert_model(const sw_setup *setup, const swathe_observer *observer) {
    const sw_insert_model *model = &setup->insert;
    if (model->pairs)
        sw_notify(observer, SWATHE_NOTICE_INFO,
                  "insert sizes, from %zu pairs: median %" PRId32 ", interquartile range %" PRId32
                  "; proper from %" PRId32 " to %" PRId32 "%s",
                  model->pairs, model->median, model->spread, model->least, model->most,
                  model->least < 0 ? " (below 0 is outward)" : "");
    else
        sw_notify(observer, SWATHE_NOTICE_INFO, "insert sizes, %s: proper from %" PRId32 " to %" PRId32,
                  setup->options.insert.mean > 0 ? "as given" : "assumed, for too few pairs to learn from",
                  model->least, model->most);
}

/* Such qualities run from '@' to 'j'. Phred+33 from short reads stays well below that top, and long reads pass it. */
static bool looks_like_phred_64(const sw_input_block *head) {
    char least = '~', most = 0;
    for (const swathe_read *read = head->reads.at; read < head->reads.at + head->count && least >= '@'; read++) {
        for (size_t i = 0; read->qualities && i < read->length; i++) {
            least = SW_MIN(least, read->qualities[i]);
            most = SW_MAX(most, read->qualities[i]);
        }
    }
    return least >= '@' && most >= 'Z' && most <= 'j';
}

void sw_tell_of_lane(const sw_job *j) {
    const swathe_observer *observer = &j->job->observer;
    const char *name = sw_source_name(j->input.sources[0]);
    bool has_pairs = false;
    for (size_t i = 0; i < j->head.count; i++) has_pairs |= j->head.reads.at[i].pairs_with_next;
    if (has_pairs) tell_insert_model(&j->mappers[0]->setup, observer);
    if (!j->head.count) sw_notify(observer, SWATHE_NOTICE_WARNING, "%s has no reads", name);
    if (looks_like_phred_64(&j->head))
        sw_notify(observer, SWATHE_NOTICE_WARNING, "%s: the qualities look like Phred+64; they are written as they are",
                  name);
}

void sw_tell_outcome(sw_job *j) {
    const swathe_observer *observer = &j->job->observer;
    if (j->summary.empty)
        sw_notify(observer, SWATHE_NOTICE_WARNING,
                  "%" PRIu64 " reads have no bases; Picard and Manta refuse such records", j->summary.empty);
    if (!j->job->profile) return;
    sw_profile_add(&j->reading, &j->writing);
    for (int i = 0; i < j->threads; i++) sw_profile_add(&j->reading, &j->mappers[i]->profile);
    sw_profile_tell(&j->reading, j->summary.reads, observer);
}
