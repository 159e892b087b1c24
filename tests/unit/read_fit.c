/* Fitting reads into bands, against a search over whole gaps that shares nothing with the kernels. */
#include "align/read_fit.h"
#include "support/fixtures.h"

#include <swathe/cigar.h>

enum { JOBS = 90, LONGEST = 90, WIDEST = 24, ROOM = 3 * LONGEST + 2 * WIDEST + 160, NEVER = 1 << 28 };

static uint8_t queries[JOBS][ROOM], targets[JOBS][ROOM];

static int pair_loss(const sw_band_losses *losses, const sw_fit *job, int row, int at) {
    uint8_t query = job->query[row], target = job->target[at];
    if (target == SW_BAND_OUTSIDE) return NEVER;
    if (query == SW_BAND_AMBIGUOUS || target == SW_BAND_AMBIGUOUS) return (int)losses->ambiguous;
    return query + target == 3 ? 0 : (int)losses->mismatch;
}

static int clip_loss(const sw_band_losses *losses, uint32_t clip, int bases) {
    return bases ? (int)clip + bases * (int)losses->unaligned_base : 0;
}

static int gap_loss(const sw_band_losses *losses, bool inserted, int length) {
    return inserted ? (int)losses->insertion_first + (length - 1) * (int)losses->insertion_next
                    : (int)losses->deletion_first + (length - 1) * (int)losses->deletion_next;
}

static int least_loss(const sw_band_losses *losses, const sw_fit *job) {
    static int ending[LONGEST][WIDEST];
    const int length = (int)job->length, width = (int)job->width;
    int best = NEVER;
    for (int row = 0; row < length; row++) {
        for (int column = 0; column < width; column++) {
            int before = clip_loss(losses, job->start_clip, row);
            for (int from = 0; from < width; from++) {
                int inserted = SW_MAX(from - column, 0), gap = abs(from - column);
                if (row > inserted)
                    before =
                        SW_MIN(before, ending[row - 1 - inserted][from] + (gap ? gap_loss(losses, inserted, gap) : 0));
            }
            ending[row][column] = SW_MIN(before + pair_loss(losses, job, row, row + column), NEVER);
            best = SW_MIN(best, ending[row][column] + clip_loss(losses, job->end_clip, length - 1 - row));
        }
    }
    return best;
}

static int loss_of_cigar(const sw_fitter *fitter, const sw_fit *job) {
    const sw_band_losses *losses = &fitter->losses;
    int row = (int)job->query_begin, at = (int)job->target_begin, loss = clip_loss(losses, job->start_clip, row);
    assert_int_equal(job->cigar_length % 2, 1);
    for (size_t i = 0; i < job->cigar_length; i++) {
        const swathe_cigar_kind kind = swathe_cigar_kind_of(fitter->cigars.at[job->cigar + i]);
        const int length = (int)swathe_cigar_length(fitter->cigars.at[job->cigar + i]);
        assert_true(length > 0 && (kind == SWATHE_CIGAR_MATCH) == (i % 2 == 0));
        for (int j = 0; kind == SWATHE_CIGAR_MATCH && j < length; j++) loss += pair_loss(losses, job, row++, at++);
        if (kind == SWATHE_CIGAR_MATCH) continue;
        loss += gap_loss(losses, kind == SWATHE_CIGAR_INSERTION, length);
        *(kind == SWATHE_CIGAR_INSERTION ? &row : &at) += length;
    }
    assert_int_equal(row, job->query_end);
    return loss + clip_loss(losses, job->end_clip, (int)job->length - row);
}

static sw_fit draw_job(sw_random *random, uint32_t scale, uint8_t *query, uint8_t *target) {
    const uint32_t letters = 2 + sw_random_below(random, 3), rarity = 4 + sw_random_below(random, 30);
    const sw_fit job = {query,
                        target,
                        1 + sw_random_below(random, LONGEST),
                        1 + sw_random_below(random, WIDEST),
                        sw_random_below(random, 8 * scale),
                        sw_random_below(random, 8 * scale),
                        .loss_to_beat = NEVER};
    const uint32_t outside = WIDEST + sw_random_below(random, 4 * LONGEST);
    for (uint32_t i = 0; i < ROOM; i++)
        target[i] = i >= outside                  ? SW_BAND_OUTSIDE
                    : sw_random_below(random, 60) ? (uint8_t)sw_random_below(random, letters)
                                                  : SW_BAND_AMBIGUOUS;
    for (uint32_t i = 0, at = job.width / 2; i < job.length; i++, at++) {
        if (!sw_random_below(random, rarity)) at += ROOM - 3 + sw_random_below(random, 7);
        query[i] =
            (uint8_t)(3 - (sw_random_below(random, rarity) ? target[at % ROOM] % 4U : sw_random_below(random, 4)));
    }
    return job;
}

/* Larger scales overflow 8 bits, and then what the vector kernels take at all. */
static void fits_are_optimal_and_the_same_on_every_tier(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 24; seed++) {
        sw_random random = {seed};
        const uint32_t scale = (uint32_t[]){1, 1, 12, 90}[seed % 4], open = sw_random_below(&random, 8) * scale;
        sw_fitter scalar = {.tier = SWATHE_TIER_SCALAR,
                            .losses = {scale, 5 * scale, scale + 1, open + scale, scale, open + 2 * scale, 2 * scale}};
        sw_fit wanted[JOBS], got[JOBS];
        for (int i = 0; i < JOBS; i++) wanted[i] = got[i] = draw_job(&random, scale, queries[i], targets[i]);
        assert_true(sw_fit_all(&scalar, wanted, JOBS));
        for (int i = 0; i < JOBS; i++) {
            assert_true(wanted[i].found);
            assert_int_equal(wanted[i].loss, least_loss(&scalar.losses, wanted + i));
            assert_int_equal(wanted[i].loss, loss_of_cigar(&scalar, wanted + i));
        }
        for (swathe_tier tier = SWATHE_TIER_SCALAR + 1; tier < SWATHE_TIER_COUNT; tier++) {
            if (!swathe_tier_available(tier)) continue;
            sw_fitter fitter = {.tier = tier, .losses = scalar.losses};
            for (int i = 0; i < JOBS; i++) got[i].loss_to_beat = wanted[i].loss + (i % 5 != 0);
            assert_true(sw_fit_all(&fitter, got, JOBS));
            for (int i = 0; i < JOBS; i++) {
                assert_int_equal(got[i].found, i % 5 != 0);
                if (!got[i].found) continue;
                assert_int_equal(got[i].query_begin, wanted[i].query_begin);
                assert_int_equal(got[i].target_begin, wanted[i].target_begin);
                assert_int_equal(got[i].cigar_length, wanted[i].cigar_length);
                assert_memory_equal(fitter.cigars.at + got[i].cigar, scalar.cigars.at + wanted[i].cigar,
                                    got[i].cigar_length * sizeof(uint32_t));
            }
            sw_fitter_free(&fitter);
        }
        sw_fitter_free(&scalar);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(fits_are_optimal_and_the_same_on_every_tier)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
