#include "kmer/quant/fragments.h"

#include <math.h>

/* A note is 0 if the members do not differ; else a pair's bin of lengths, or a single read's of room. */
enum { BIN = 8, BINS = SW_LENGTHS / BIN + 1, FIRST_LENGTH = 1, IMPLAUSIBLE = FIRST_LENGTH + BINS, FIRST_ROOM };
_Static_assert(FIRST_ROOM + BINS <= SW_NOTES, "notes fit in a byte");

/* No length rules a transcript out altogether: a read may be misplaced, or the annotation wrong. */
static const double LEAST_WEIGHT = 1e-4, PENALTY_PER_HALVING = 2;

static uint32_t implied_length(const sw_origin_guess *guess) {
    const uint32_t length = guess->edges[!guess->reverse[0]] - guess->edges[guess->reverse[0]];
    return guess->reverse[0] != guess->reverse[1] && length <= SWATHE_LONGEST_FRAGMENT ? length : 0;
}

static uint32_t room_of(const swathe_transcripts *t, const sw_origin_guess *guess) {
    return guess->reverse[0] ? guess->edges[0] : t->lengths.at[guess->transcript] - guess->edges[0];
}

uint32_t sw_note_lengths(const swathe_transcripts *t, const sw_pseudoaligner *found, bool is_pair, uint32_t ample_room,
                         uint32_t *members) {
    const sw_origin_guess *guesses = found->guesses.at;
    const size_t count = found->guesses.count;
    const bool has_length = !found->doubtful && found->placed[0] && found->placed[1];
    const bool has_room = !found->doubtful && !is_pair && ample_room;
    uint32_t agreed = has_length ? implied_length(guesses) : 0;
    bool notes_differ = false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t length = has_length ? implied_length(guesses + i) : 0;
        const unsigned note = has_room ? FIRST_ROOM + SW_MIN(room_of(t, guesses + i), ample_room) / BIN
                              : length ? FIRST_LENGTH + length / BIN
                                       : IMPLAUSIBLE;
        members[i] = sw_member(guesses[i].transcript, note);
        notes_differ |= note != sw_member_note(*members);
        agreed = length == agreed ? agreed : 0;
    }
    for (size_t i = 0; !notes_differ && i < count; i++) members[i] = sw_member(guesses[i].transcript, 0);
    return agreed;
}

static uint8_t penalty_of(double weight) {
    return (uint8_t)lround(-PENALTY_PER_HALVING * log2(fmax(weight, LEAST_WEIGHT)));
}

double sw_penalty_weight(unsigned penalty) { return exp2(-(double)penalty / PENALTY_PER_HALVING); }

void sw_fragment_model_fit(const uint64_t *seen, double mean, double deviation, sw_fragment_model *out) {
    double bins[BINS] = {0}, total = 0, sum = 0, below = 0, highest = 0;
    *out = (sw_fragment_model){0};
    for (int length = 1; length < SW_LENGTHS; length++) {
        const double apart = mean ? (length - mean) / fmax(deviation, 0.1) : 0;
        const double mass = mean ? exp(-apart * apart / 2) : (double)seen[length];
        bins[length / BIN] += mass, total += mass, sum += mass * length;
        out->means[length] = total ? sum / total : 0;
        highest = fmax(highest, bins[length / BIN]);
    }
    const double unseen = mean ? 0 : 1; /* so that a few pairs claim little */
    for (int bin = 0; bin < BINS; below += bins[bin++]) {
        out->penalties[FIRST_LENGTH + bin] = penalty_of((bins[bin] + unseen) / (highest + unseen));
        out->penalties[FIRST_ROOM + bin] = penalty_of((below + bins[bin] / 2) / total);
    }
    out->penalties[IMPLAUSIBLE] = penalty_of(unseen / (highest + unseen));
}

void sw_note_penalties(const void *model, uint32_t *members, uint32_t size) {
    const uint8_t *penalties = ((const sw_fragment_model *)model)->penalties;
    unsigned least = UINT8_MAX;
    for (uint32_t i = 0; i < size; i++) least = SW_MIN(least, penalties[sw_member_note(members[i])]);
    for (uint32_t i = 0; i < size; i++)
        members[i] = sw_member(sw_member_transcript(members[i]), penalties[sw_member_note(members[i])] - least);
}

double sw_effective_length(const sw_fragment_model *model, uint32_t length) {
    const double mean = model->means[SW_MIN(length, SWATHE_LONGEST_FRAGMENT)];
    return mean ? length - mean + 1 : length;
}
