/* Reads MEME's minimal format, and so also the text that MEME and STREME write, which holds it among other lines. */
#include "base/error.h"
#include "motif/read.h"
#include "profile/background.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

static const double ROUNDING = 0.02; /* how far from 1 probabilities may add up */

typedef struct {
    sw_line_stream *lines;
    swathe_motifs *motifs;
    size_t letters;                         /* 0 until it is known */
    double background[SWATHE_MOST_LETTERS]; /* zeros unless it is given */
    char *title;                            /* the rest of the MOTIF line whose matrix is still to come */
} parser;

static char *after(char *line, const char *start) {
    return strncasecmp(line, start, strlen(start)) == 0 ? line + strlen(start) : NULL;
}

/* The number after a word such as "w" and '=', or else `usual`. */
static double setting(char *line, const char *key, double usual) {
    for (char *at = line; (at = strstr(at + 1, key));) {
        const char *equals = at + strlen(key) + strspn(at + strlen(key), " ");
        if (strchr(" \t:", at[-1]) && *equals == '=') return strtod(equals + 1, NULL);
    }
    return usual;
}

static swathe_status set_letters(parser *p, size_t letters, swathe_error *err) {
    if (!p->letters && (letters == 4 || letters == SWATHE_MOST_LETTERS)) p->letters = letters;
    if (letters && letters == p->letters) return SWATHE_OK;
    return p->letters
               ? sw_fail(err, SWATHE_ERR_FORMAT, "expected %zu probabilities, one for each letter, but found %zu",
                         p->letters, letters)
               : sw_fail(err, SWATHE_ERR_FORMAT, "expected the 4 bases or the 20 amino acids, but found %zu", letters);
}

static swathe_status read_alphabet(parser *p, const char *letters, swathe_error *err) {
    if (strcasecmp(letters, "ACGT") == 0 || strcasecmp(letters, "ACGU") == 0 ||
        strcasecmp(letters, sw_sorted_letters(false)) == 0)
        return set_letters(p, strlen(letters), err);
    return sw_fail(err, SWATHE_ERR_FORMAT, "alphabet %.40s: expected ACGT, ACGU or %s", letters,
                   sw_sorted_letters(false));
}

static swathe_status check_total(double *probabilities, size_t count, swathe_error *err) {
    const double total = sw_normalise(probabilities, count);
    return fabs(total - 1) <= ROUNDING
               ? SWATHE_OK
               : sw_fail(err, SWATHE_ERR_FORMAT, "the probabilities add up to %g, not 1", total);
}

/* Letters and their frequencies by turns, on one line or more. */
static swathe_status read_background(parser *p, swathe_error *err) {
    double values[SWATHE_MOST_LETTERS];
    char letters[SWATHE_MOST_LETTERS], *line;
    size_t count = 0;
    for (double total = 0;
         count < (p->letters ? p->letters : SWATHE_MOST_LETTERS) && (count != 4 || p->letters || total < 0.9);) {
        const swathe_status status = sw_next_filled_line(p->lines, &line, err);
        if (status != SWATHE_OK) return status;
        do {
            if (!line || count == SWATHE_MOST_LETTERS ||
                (letters[count] = *line++, !sw_read_weights(&line, values + count, 1)))
                return sw_fail(err, SWATHE_ERR_FORMAT, "expected each letter with its background frequency");
            total += values[count++];
        } while (*line);
    }
    if (set_letters(p, count, err) != SWATHE_OK || check_total(values, count, err) != SWATHE_OK)
        return SWATHE_ERR_FORMAT;
    uint8_t code_of[256];
    sw_sorted_codes(count == 4, UINT8_MAX, code_of);
    memset(p->background, 0, sizeof p->background);
    for (size_t a = 0; a < count; a++) {
        const uint8_t code = code_of[(uint8_t)letters[a]];
        if (code == UINT8_MAX || p->background[code])
            return sw_fail(err, SWATHE_ERR_FORMAT, "letter %c of the background is unknown or repeated", letters[a]);
        p->background[code] = fmax(values[a], 1e-6);
    }
    return SWATHE_OK;
}

/* Reads rows up to the first line that starts with no number. */
static swathe_status read_rows(parser *p, swathe_column *columns, size_t *width, swathe_error *err) {
    char *line;
    swathe_status status;
    while ((status = sw_next_filled_line(p->lines, &line, err)) == SWATHE_OK && line) {
        if ((p->lines->again = !strchr(".0123456789", line[*line == '-']) || !line[*line == '-'])) break;
        if (*width == SWATHE_WIDEST_MOTIF)
            return sw_fail(err, SWATHE_ERR_LIMIT, "a motif may have at most %d columns", SWATHE_WIDEST_MOTIF);
        swathe_column *column = &columns[(*width)++];
        *column = (swathe_column){.occupancy = 1};
        const size_t count = sw_read_weights(&line, column->frequencies, SWATHE_MOST_LETTERS);
        if (*line)
            return sw_fail(err, SWATHE_ERR_FORMAT, "%.40s: expected a probability for each letter, and no more", line);
        if (set_letters(p, count, err) != SWATHE_OK || check_total(column->frequencies, count, err) != SWATHE_OK)
            return SWATHE_ERR_FORMAT;
    }
    return status;
}

static swathe_status read_matrix(parser *p, char *line, swathe_error *err) {
    if (!p->title) return sw_fail(err, SWATHE_ERR_FORMAT, "a matrix has no MOTIF line of its own");
    const double stated = setting(line, "w", 0), sites = setting(line, "nsites", 0);
    swathe_column columns[SWATHE_WIDEST_MOTIF];
    size_t width = 0;
    const swathe_status status = read_rows(p, columns, &width, err);
    if (status != SWATHE_OK) return status;
    if (!width || (stated && stated != (double)width))
        return sw_fail(err, SWATHE_ERR_FORMAT, "motif %.100s has %zu rows, but needs %g", p->title, width,
                       stated ? stated : 1);
    swathe_motif *motif = sw_add_named_motif(p->motifs, p->title, width);
    if (!motif) return sw_fail_memory(err);
    motif->weight = sites > 0 && sites < 1e15 ? sites : SW_USUAL_SITES;
    motif->profile.letters = sw_sorted_letters(p->letters == 4);
    memcpy(motif->profile.columns, columns, width * sizeof *columns);
    for (size_t a = 0; a < p->letters; a++)
        motif->profile.background[a] = p->background[0] ? p->background[a] : 1 / (double)p->letters;
    free(p->title), p->title = NULL;
    return SWATHE_OK;
}

static swathe_status check_no_title(const parser *p, swathe_error *err) {
    return p->title ? sw_fail(err, SWATHE_ERR_FORMAT, "motif %.100s has no letter-probability matrix", p->title)
                    : SWATHE_OK;
}

static swathe_status read_line(parser *p, char *line, swathe_error *err) {
    char *rest;
    if ((rest = after(line, "ALPHABET")))
        return rest[strspn(rest, " ")] == '=' ? read_alphabet(p, rest + strspn(rest, "= \t"), err) : SWATHE_OK;
    if (strstr(line, "Background") && strstr(line, "frequencies")) return read_background(p, err);
    if (after(line, "letter-probability matrix")) return read_matrix(p, line, err);
    if ((rest = after(line, "strands:"))) p->motifs->one_strand = !strchr(rest, '-');
    if (strncmp(line, "MOTIF", 5) != 0 || !line[5] || !strchr(" \t", line[5])) return SWATHE_OK;
    if (p->title) return check_no_title(p, err);
    if ((rest = strstr(line, "width ="))) *rest = '\0'; /* MEME's own line goes on with its figures */
    return (p->title = strdup(line + 5 + strspn(line + 5, " \t"))) ? SWATHE_OK : sw_fail_memory(err);
}

swathe_status sw_read_meme(sw_line_stream *lines, swathe_motifs *motifs, swathe_error *err) {
    parser p = {.lines = lines, .motifs = motifs};
    char *line;
    swathe_status status;
    while ((status = sw_next_filled_line(lines, &line, err)) == SWATHE_OK && line &&
           (status = read_line(&p, line, err)) == SWATHE_OK)
        continue;
    if (status == SWATHE_OK) status = check_no_title(&p, err);
    free(p.title);
    return status;
}
