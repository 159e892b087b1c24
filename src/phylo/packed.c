#include "phylo/packed.h"

#include "base/error.h"
#include "profile/background.h"
#include "score/alphabet.h"

#include <stdlib.h>

/* What each byte is packed as: 0 unless it is a standard letter, and then its code above a set bit. */
static void fill_marks(bool nucleotide, uint8_t marks[256]) {
    for (int byte = 0; byte < 256; byte++) {
        const int code = sw_standard_code(sw_alphabet_of(nucleotide), (char)byte);
        marks[byte] = code < 0 ? 0 : (uint8_t)(2 * code + 1);
    }
}

/* One bit of each of 64 bytes. The product gathers the lowest bits of 8 bytes in its top byte. */
static uint64_t plane_of(const uint8_t *marks, size_t plane) {
    uint64_t bits = 0, eight;
    for (int at = 0; at < 64; at += 8) {
        memcpy(&eight, marks + at, sizeof eight);
        bits |= (eight >> plane & 0x0101010101010101) * 0x0102040810204080 >> 56 << at;
    }
    return bits;
}

/* `order` may be NULL. */
static bool pack(sw_packed_alignment *packed, const uint32_t *order) {
    const swathe_alignment *alignment = packed->alignment;
    const size_t planes = alignment->nucleotide ? SW_BASE_PLANES : SW_RESIDUE_PLANES;
    packed->words = (packed->columns.count + 63) / 64, packed->row_size = packed->words * planes;
    uint64_t *to = packed->bits = calloc(alignment->count * packed->row_size + 1, sizeof *packed->bits);
    if (!to) return false;
    uint8_t mark_of[256];
    fill_marks(alignment->nucleotide, mark_of);
    for (size_t r = 0; r < alignment->count; r++) {
        const uint8_t *letters = (const uint8_t *)alignment->rows[order ? order[r] : r].letters;
        for (size_t first = 0; first < packed->columns.count; first += 64) {
            uint8_t marks[64] = {0};
            const uint32_t *columns = packed->columns.at + first;
            for (size_t k = 0, count = SW_MIN(64, packed->columns.count - first); k < count; k++)
                marks[k] = mark_of[letters[columns[k]]];
            for (size_t plane = 0; plane < planes; plane++) *to++ = plane_of(marks, plane);
        }
    }
    return true;
}

static bool choose_columns(sw_packed_alignment *packed, bool complete) {
    const swathe_alignment *alignment = packed->alignment;
    if (!sw_reserve(&packed->columns, alignment->columns)) return false;
    for (; packed->columns.count < alignment->columns; packed->columns.count++)
        packed->columns.at[packed->columns.count] = (uint32_t)packed->columns.count;
    uint8_t mark_of[256];
    fill_marks(alignment->nucleotide, mark_of);
    for (size_t r = 0; complete && r < alignment->count; r++) {
        size_t kept = 0;
        for (size_t k = 0; k < packed->columns.count; k++)
            if (mark_of[(uint8_t)alignment->rows[r].letters[packed->columns.at[k]]])
                packed->columns.at[kept++] = packed->columns.at[k];
        packed->columns.count = kept;
    }
    return true;
}

swathe_status sw_packed_init(const swathe_alignment *alignment, const swathe_distance_options *options, bool variance,
                             sw_packed_alignment *out, swathe_error *err) {
    *out = (sw_packed_alignment){.alignment = alignment};
    swathe_tier tier;
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &tier, err);
    if (status == SWATHE_OK) status = sw_model_choose(options, alignment->nucleotide, variance, &out->model, err);
    if (status != SWATHE_OK) return status;
    out->kernels = sw_site_kernels_for(tier);
    double frequencies[SWATHE_MOST_LETTERS];
    const size_t letters = sw_tally_letters(alignment, frequencies);
    sw_normalise(frequencies, letters);
    sw_model_fit(&out->model, frequencies, (int)letters);
    if (!choose_columns(out, options->complete_deletion)) return sw_fail_memory(err);
    if (!out->columns.count) return sw_fail(err, SWATHE_ERR_FORMAT, "no column has a letter in every sequence");
    return pack(out, NULL) ? SWATHE_OK : sw_fail_memory(err);
}

bool sw_packed_resample(const sw_packed_alignment *whole, const uint32_t *order, sw_random *random,
                        sw_packed_alignment *out) {
    *out = (sw_packed_alignment){.alignment = whole->alignment, .kernels = whole->kernels, .model = whole->model};
    if (!sw_reserve(&out->columns, whole->columns.count)) return false;
    while (out->columns.count < whole->columns.count)
        out->columns.at[out->columns.count++] =
            whole->columns.at[sw_random_below(random, (uint32_t)whole->columns.count)];
    return pack(out, order);
}

void sw_packed_free(sw_packed_alignment *packed) { free(packed->columns.at), free(packed->bits); }

void sw_compare_rows(const sw_packed_alignment *packed, size_t row, size_t first, size_t count, bool variance,
                     double *out) {
    const uint64_t *own = packed->bits + row * packed->row_size, *others = packed->bits + first * packed->row_size;
    if (packed->model.kind == SWATHE_MODEL_GTR) {
        for (size_t i = 0; i < count; i++) {
            uint32_t pairs[4][4];
            packed->kernels->table(own, others + i * packed->row_size, packed->words, pairs);
            out[i] = sw_model_gtr(&packed->model, pairs);
        }
    } else {
        sw_site_counts counts[SW_COMPARED_AT_ONCE];
        (packed->alignment->nucleotide ? packed->kernels->bases : packed->kernels->residues)(own, others, count,
                                                                                             packed->words, counts);
        for (size_t i = 0; i < count; i++)
            out[i] = (variance ? sw_model_variance : sw_model_distance)(&packed->model, counts[i]);
    }
    if (row >= first && row < first + count) out[row - first] = 0; /* even if it is all gaps */
}
