#include "score/matrix.h"

#include "base/error.h"
#include "score/alphabet.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Not the C library's, which follow the caller's locale. */
static char upper(char c) { return c >= 'a' && c <= 'z' ? (char)(c - 'a' + 'A') : c; }
static bool is_alphabetic(char c) { return upper(c) >= 'A' && upper(c) <= 'Z'; }

static bool has(const swathe_matrix *m, char letter) { return m->codes.of_byte[(uint8_t)letter] != SW_NOT_A_LETTER; }

static bool has_all(const swathe_matrix *m, const char *letters) {
    while (*letters && has(m, *letters)) letters++;
    return !*letters;
}

static void set_code(swathe_matrix *m, char letter, uint8_t code) {
    m->codes.of_byte[(uint8_t)letter] = code;
    if (!is_alphabetic(letter)) return;
    m->codes.of_byte[letter | 0x20] = code;
    m->codes.of_letter[letter & 0x1f] = code + 1;
}

static void add_alias(swathe_matrix *m, char alias, char letter) {
    if (!has(m, alias) && has(m, letter)) set_code(m, alias, m->codes.of_byte[(uint8_t)letter]);
}

static swathe_status set_alphabet(swathe_matrix *m, const char *letters, swathe_error *err) {
    memset(m->codes.of_byte, SW_NOT_A_LETTER, sizeof m->codes.of_byte);
    m->nucleotide = true;
    for (; letters[m->size]; m->size++) {
        char letter = upper(letters[m->size]);
        if (letter <= ' ' || letter > '~')
            return sw_fail(err, SWATHE_ERR_ARGUMENT, "the alphabet has byte 0x%02x, which is not a printable letter",
                           (uint8_t)letter);
        if (has(m, letter))
            return sw_fail(err, SWATHE_ERR_ARGUMENT, "the alphabet has '%c' twice (case does not count)", letter);
        set_code(m, m->letters[m->size] = letter, (uint8_t)m->size);
        m->nucleotide &= !is_alphabetic(letter) || letter == 'X' || sw_iupac_bases(letter);
    }
    if (!m->size) return sw_fail(err, SWATHE_ERR_ARGUMENT, "the alphabet is empty");
    m->nucleotide &= has_all(m, "ACGT") || has_all(m, "ACGU");
    for (int code = 0; m->nucleotide && code < m->size; code++) {
        const unsigned bases = sw_iupac_bases(m->letters[code]);
        m->ambiguous[code] = __builtin_popcount(bases) != 1;
        m->bases[code] = bases ? sw_iupac_code(bases) : 'N';
    }
    if (m->nucleotide) add_alias(m, 'U', 'T'), add_alias(m, 'T', 'U');
    else if (has_all(m, "ACDEFGHIKLMNPQRSTVWY")) add_alias(m, 'J', 'X'), add_alias(m, 'O', 'X'), add_alias(m, 'U', 'X');
    return SWATHE_OK;
}

/* Whether the scores of the first `count` letters depend only on the XOR of their codes. */
static bool set_by_xor(swathe_matrix *m, int count) {
    bool seen[16] = {false};
    memset(m->by_xor, 0, sizeof m->by_xor);
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
            int slot = a ^ sw_target_code((uint8_t)b);
            if (seen[slot] && m->by_xor[slot] != m->byte_scores[a][b]) return false;
            seen[slot] = true;
            m->by_xor[slot] = m->byte_scores[a][b];
        }
    }
    return true;
}

static swathe_status set_scores(swathe_matrix *m, const int32_t *scores, swathe_error *err) {
    for (int i = 0; i < m->size * m->size; i++) {
        if (scores[i] > SWATHE_MOST_SCORE || scores[i] < -SWATHE_MOST_SCORE)
            return sw_fail(err, SWATHE_ERR_ARGUMENT, "the score %d of %c with %c could overflow: the limit is %d",
                           scores[i], m->letters[i / m->size], m->letters[i % m->size], SWATHE_MOST_SCORE);
        m->scores[i] = scores[i];
        m->byte_scores[i / m->size][i % m->size] = (int8_t)scores[i];
        m->gain = sw_most(m->gain, scores[i]);
        m->worst = sw_most(m->worst, -scores[i]);
    }
    m->fits_bytes = m->gain <= INT8_MAX && m->worst <= INT8_MAX;
    if (m->fits_bytes) m->plain_letters = sw_least(m->size, SW_PLAIN_LETTERS);
    while (!set_by_xor(m, m->plain_letters)) m->plain_letters--;
    return SWATHE_OK;
}

swathe_status swathe_matrix_create(const char *letters, const int32_t *scores, swathe_matrix **out, swathe_error *err) {
    size_t size = strnlen(letters, SW_MOST_LETTERS); /* more must repeat one */
    swathe_matrix *m = calloc(1, sizeof *m + size * size * sizeof *scores);
    swathe_status status = m ? set_alphabet(m, letters, err) : sw_fail_memory(err);
    if (status == SWATHE_OK) status = set_scores(m, scores, err);
    if (status != SWATHE_OK) free(m);
    *out = status == SWATHE_OK ? m : NULL;
    return status;
}

static int32_t rounded(double score) { return (int32_t)floor(score + 0.5); }

static swathe_status from_match(const char *letters, bool iupac, int match, int mismatch, swathe_matrix **out,
                                swathe_error *err) {
    *out = NULL;
    if (match < 0 || mismatch < 0)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "match %d, mismatch %d: give both as positive numbers", match,
                       mismatch);
    int32_t scores[SW_MOST_LETTERS * SW_MOST_LETTERS] = {0};
    size_t size = strnlen(letters, SW_MOST_LETTERS);
    for (size_t a = 0; a < size; a++) {
        for (size_t b = 0; b < size; b++) {
            unsigned x = sw_iupac_bases(letters[a]), y = sw_iupac_bases(letters[b]);
            int pairs = iupac ? __builtin_popcount(x) * __builtin_popcount(y) : 1;
            int equal = iupac ? __builtin_popcount(x & y) : a == b;
            scores[a * size + b] = rounded(((double)match * equal - (double)mismatch * (pairs - equal)) / pairs);
        }
    }
    return swathe_matrix_create(letters, scores, out, err);
}

swathe_status swathe_matrix_dna(int match, int mismatch, swathe_matrix **out, swathe_error *err) {
    return from_match(SW_DNA_LETTERS, true, match, mismatch, out, err);
}

swathe_status swathe_matrix_identity(const char *letters, int match, int mismatch, swathe_matrix **out,
                                     swathe_error *err) {
    return from_match(letters, false, match, mismatch, out, err);
}

static swathe_status from_builtin(const sw_builtin_matrix *builtin, swathe_matrix **out, swathe_error *err) {
    int32_t scores[SW_MOST_LETTERS * SW_MOST_LETTERS] = {0};
    const size_t size = strlen(builtin->letters);
    const int16_t *next = builtin->triangle;
    for (size_t a = 0; a < size; a++)
        for (size_t b = 0; b <= a; b++)
            scores[a * size + b] = scores[b * size + a] = rounded((double)*next++ / builtin->divisor);
    return swathe_matrix_create(builtin->letters, scores, out, err);
}

swathe_status swathe_matrix_load(const char *name_or_path, swathe_matrix **out, swathe_error *err) {
    *out = NULL;
    for (const sw_builtin_matrix *builtin = sw_builtin_matrices; builtin->name; builtin++)
        if (strcasecmp(name_or_path, builtin->name) == 0) return from_builtin(builtin, out, err);
    if (access(name_or_path, F_OK) != 0)
        return sw_fail(err, SWATHE_ERR_IO,
                       "%s: no such file, and not a built-in matrix such as BLOSUM62, PAM250, GONNET or NUC.4.4",
                       name_or_path);
    return sw_matrix_read(name_or_path, out, err);
}

void swathe_matrix_free(swathe_matrix *matrix) { free(matrix); }
const char *swathe_matrix_letters(const swathe_matrix *matrix) { return matrix->letters; }
bool swathe_matrix_is_nucleotide(const swathe_matrix *matrix) { return matrix->nucleotide; }

const char *swathe_matrix_builtin(size_t i) {
    const sw_builtin_matrix *builtin = sw_builtin_matrices;
    for (; i && builtin->name; i--) builtin++;
    return builtin->name;
}

bool swathe_matrix_score(const swathe_matrix *matrix, char query, char target, int32_t *score) {
    if (!has(matrix, query) || !has(matrix, target)) return false;
    *score =
        matrix->scores[matrix->codes.of_byte[(uint8_t)query] * matrix->size + matrix->codes.of_byte[(uint8_t)target]];
    return true;
}

swathe_status sw_matrix_encode(const swathe_matrix *matrix, const sw_pair_kernels *kernels, const char *letters,
                               size_t length, uint8_t *codes, bool *plain, swathe_error *err) {
    uint8_t highest = kernels->encode(&matrix->codes, letters, length, codes);
    *plain = highest < matrix->plain_letters;
    if (highest != SW_NOT_A_LETTER) return SWATHE_OK;
    size_t at = 0;
    while (has(matrix, letters[at])) at++;
    char shown[16], bad = letters[at];
    snprintf(shown, sizeof shown, bad > ' ' && bad <= '~' ? "'%c'" : "byte 0x%02x", (uint8_t)bad);
    return sw_fail(err, SWATHE_ERR_FORMAT, "%s at position %zu is not in the alphabet %s%s", shown, at + 1,
                   matrix->letters,
                   matrix->nucleotide && is_alphabetic(bad) ? "; proteins need a matrix such as BLOSUM62" : "");
}
