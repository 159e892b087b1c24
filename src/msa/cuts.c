#include "msa/cuts.h"

#include "msa/scoring.h"
#include "score/alphabet.h"

#include <swathe/align.h>

#include <stdlib.h>

/* A piece's size is its rows plus its columns. */
enum { SMALLEST_PIECE = 400, LARGEST_PIECE = 4000, ANCHOR_BASES = 14, ANCHOR_AMINO_ACIDS = 6 };

bool sw_needs_cuts(const sw_side *rows, const sw_side *columns) {
    return rows->mean_length * columns->mean_length > 4e6f || rows->length * columns->length > 1 << 25 ||
           columns->length > 1 << 19;
}

/* The commonest letters of the columns that are at least half full. */
typedef struct {
    char *letters;
    uint32_t *column_of, length;
} consensus;

static bool find_consensus(const sw_msa_model *model, const sw_side *side, consensus *c) {
    const char *letters = model->nucleotide ? SW_DNA_LETTERS : "ARNDCQEGHILKMFPSTWYVX";
    *c = (consensus){malloc(side->length), malloc((side->length + 1) * sizeof *c->column_of), 0};
    if (!c->letters || !c->column_of) return false;
    for (uint32_t column = 0; column < side->length; column++) {
        const sw_share *best = side->shares.at + side->first_share.at[column];
        for (const sw_share *s = best; s < side->shares.at + side->first_share.at[column + 1]; s++)
            if (s->share > best->share) best = s;
        if (side->filled.at[column] >= 0.5f)
            c->letters[c->length] = letters[best->letter], c->column_of[c->length++] = column;
    }
    c->column_of[c->length] = (uint32_t)side->length;
    return true;
}

static bool cut_along(const swathe_pairing *path, const consensus c[2], uint32_t anchor, sw_cuts *cuts) {
    uint32_t i = path->query_begin, j = path->target_begin, run = 0, size = 0;
    if (i + j > LARGEST_PIECE && !sw_push(cuts, (sw_match){i ? c[0].column_of[i] : 0, j ? c[1].column_of[j] : 0}))
        return false;
    for (uint32_t k = 0; k < path->cigar_length; k++) {
        const swathe_cigar_kind kind = swathe_cigar_kind_of(path->cigar[k]);
        for (uint32_t n = swathe_cigar_length(path->cigar[k]); n; n--) {
            run = kind == SWATHE_CIGAR_MATCH && c[0].letters[i] == c[1].letters[j] ? run + 1 : 0;
            i += kind != SWATHE_CIGAR_DELETION, j += kind != SWATHE_CIGAR_INSERTION;
            size += kind == SWATHE_CIGAR_MATCH ? 2 : 1;
            if (size < LARGEST_PIECE && (size < SMALLEST_PIECE || run < anchor)) continue;
            const uint32_t back = SW_MIN(run, anchor) / 2;
            if (!sw_push(cuts, (sw_match){c[0].column_of[i - back], c[1].column_of[j - back]})) return false;
            size = 0;
        }
    }
    return c[0].length - i + c[1].length - j <= LARGEST_PIECE ||
           sw_push(cuts, (sw_match){c[0].column_of[i], c[1].column_of[j]});
}

bool sw_find_cuts(const sw_msa_model *model, const sw_side *rows, const sw_side *columns, sw_cuts *cuts) {
    consensus c[2] = {{0}};
    swathe_matrix *matrix = NULL;
    swathe_aligner *aligner = NULL;
    swathe_pairing path;
    bool fits = find_consensus(model, rows, c) && find_consensus(model, columns, c + 1) &&
                sw_usual_matrix(model->nucleotide, &matrix, NULL) == SWATHE_OK;
    if (fits) {
        swathe_align_options options = swathe_align_defaults(matrix);
        /* A fragment belongs in one place, but free ends are slower. */
        if (10 * (size_t)SW_MIN(c[0].length, c[1].length) < 9 * (size_t)SW_MAX(c[0].length, c[1].length))
            options.mode = SWATHE_MODE_OVERLAP;
        fits = swathe_aligner_create(&options, &aligner, NULL) == SWATHE_OK &&
               swathe_align(aligner, (swathe_sequence){c[0].letters, c[0].length},
                            (swathe_sequence){c[1].letters, c[1].length}, &path, NULL) == SWATHE_OK;
    }
    fits = fits && sw_push(cuts, (sw_match){0}) &&
           cut_along(&path, c, model->nucleotide ? ANCHOR_BASES : ANCHOR_AMINO_ACIDS, cuts) &&
           sw_push(cuts, (sw_match){(uint32_t)rows->length, (uint32_t)columns->length});
    for (int s = 0; s < 2; s++) free(c[s].letters), free(c[s].column_of);
    swathe_aligner_free(aligner), swathe_matrix_free(matrix);
    return fits;
}
