#include "msa/cuts.h"

#include "msa/anchors.h"
#include "msa/scoring.h"
#include "score/alphabet.h"

#include <stdlib.h>

/* A piece's size is its rows plus its columns. */
enum { SMALLEST_PIECE = 400, LARGEST_PIECE = 4000, RUN_BASES = 14, RUN_AMINO_ACIDS = 6 };

/* The best alignment takes quadratic time, so that of longer sequences is put together from stretches between anchors.
 */
enum { LONGEST_WHOLE = 10000, STRETCH = 2000 };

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

typedef struct {
    const sw_msa_model *model;
    consensus sides[2];
    swathe_align_options options;
    sw_cuts *cuts;
    uint32_t size; /* of the piece so far */
} cutter;

static bool cut_at(const cutter *c, uint32_t i, uint32_t j) {
    return sw_push(c->cuts, (sw_match){i ? c->sides[0].column_of[i] : 0, j ? c->sides[1].column_of[j] : 0});
}

/* Cuts within runs of equal letters, and elsewhere only if a piece grows too large. Long ends are cut off. */
static bool cut_along(cutter *c, const swathe_pairing *path, sw_match from, sw_match to) {
    const uint32_t enough = c->model->nucleotide ? RUN_BASES : RUN_AMINO_ACIDS;
    uint32_t i = from.row + path->query_begin, j = from.column + path->target_begin, run = 0;
    if (path->query_begin + path->target_begin > LARGEST_PIECE && !cut_at(c, i, j)) return false;
    for (uint32_t k = 0; k < path->cigar_length; k++) {
        const swathe_cigar_kind kind = swathe_cigar_kind_of(path->cigar[k]);
        for (uint32_t n = swathe_cigar_length(path->cigar[k]); n; n--) {
            run = kind == SWATHE_CIGAR_MATCH && c->sides[0].letters[i] == c->sides[1].letters[j] ? run + 1 : 0;
            i += kind != SWATHE_CIGAR_DELETION, j += kind != SWATHE_CIGAR_INSERTION;
            c->size += kind == SWATHE_CIGAR_MATCH ? 2 : 1;
            if (c->size < LARGEST_PIECE && (c->size < SMALLEST_PIECE || run < enough)) continue;
            const uint32_t back = SW_MIN(run, enough) / 2;
            if (!cut_at(c, i - back, j - back)) return false;
            c->size = 0;
        }
    }
    return to.row - i + to.column - j <= LARGEST_PIECE || cut_at(c, i, j);
}

enum {
    STARTS = SWATHE_FREE_QUERY_START | SWATHE_FREE_TARGET_START,
    ENDS = SWATHE_FREE_QUERY_END | SWATHE_FREE_TARGET_END
};

static bool cut_stretch(cutter *c, sw_match from, sw_match to) {
    const consensus *a = c->sides, *b = c->sides + 1;
    /* A fragment belongs in one place. But free ends are slower, so whole sequences of like length go without. */
    const bool first = !from.row, last = to.row == a->length;
    const bool alike = 10 * (size_t)SW_MIN(a->length, b->length) >= 9 * (size_t)SW_MAX(a->length, b->length);
    c->options.free_ends = first && last && alike ? 0 : first * STARTS | last * ENDS;
    swathe_aligner *aligner;
    swathe_pairing path;
    const bool fits =
        swathe_aligner_create(&c->options, &aligner, NULL) == SWATHE_OK &&
        swathe_align(aligner, (swathe_sequence){a->letters + from.row, to.row - from.row},
                     (swathe_sequence){b->letters + from.column, to.column - from.column}, &path, NULL) == SWATHE_OK &&
        cut_along(c, &path, from, to);
    swathe_aligner_free(aligner);
    return fits;
}

static bool cut_stretches(cutter *c) {
    const swathe_sequence pair[] = {{c->sides[0].letters, c->sides[0].length},
                                    {c->sides[1].letters, c->sides[1].length}};
    const sw_match end = {c->sides[0].length, c->sides[1].length};
    sw_match from = {0};
    sw_chain anchors = {0};
    bool fits =
        SW_MAX(end.row, end.column) <= LONGEST_WHOLE || sw_chain_unique_words(c->model->nucleotide, pair, &anchors);
    for (size_t k = 0; fits && k + 1 < anchors.matches.count; k++) {
        const sw_match anchor = anchors.matches.at[k], next = anchors.matches.at[k + 1];
        if (next.row - from.row + next.column - from.column < STRETCH) continue;
        fits = cut_stretch(c, from, anchor), from = anchor;
    }
    sw_chain_free(&anchors);
    return fits && cut_stretch(c, from, end);
}

bool sw_find_cuts(const sw_msa_model *model, const sw_side *rows, const sw_side *columns, sw_cuts *cuts) {
    cutter c = {.model = model, .cuts = cuts};
    swathe_matrix *matrix = NULL;
    bool fits = find_consensus(model, rows, c.sides) && find_consensus(model, columns, c.sides + 1) &&
                sw_usual_matrix(model->nucleotide, &matrix, NULL) == SWATHE_OK;
    if (fits) c.options = swathe_align_defaults(matrix);
    fits = fits && sw_push(cuts, (sw_match){0}) && cut_stretches(&c) &&
           sw_push(cuts, (sw_match){(uint32_t)rows->length, (uint32_t)columns->length});
    for (int s = 0; s < 2; s++) free(c.sides[s].letters), free(c.sides[s].column_of);
    swathe_matrix_free(matrix);
    return fits;
}
