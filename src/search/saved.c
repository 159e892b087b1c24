#include "search/saved.h"

#include "score/words.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { VERSION = 1 };
static const char MAGIC[] = "swathe-profile";

static long scale_of(const sw_scoring *s) { return lround(10000 * s->ungapped.lambda); }

bool sw_put_profile(const sw_scoring *s, const sw_frame *frame, sw_text *out) {
    bool put = sw_appendf(out, "%s %d %ld %zu >", MAGIC, VERSION, scale_of(s), frame->scan.length);
    for (const char *c = frame->named.name; c < frame->named.name + frame->named.name_length; c++)
        put &= sw_appendf(out, strchr("#,%", *c) ? "%%%02X" : "%c", *c);
    put &= sw_appendf(out, "\n#");
    for (const char *letter = SW_PROTEIN_LETTERS; *letter; letter++) put &= sw_appendf(out, " %3c", *letter);
    for (int32_t i = 0; i < frame->named.encoded.length; i++) {
        put &= sw_appendf(out, "\n%c", frame->named.letters[i]);
        for (int code = 0; code < SW_PROTEIN_CODES; code++)
            put &= sw_appendf(out, " %3d", sw_frame_scores(s, frame, i)[code]);
    }
    return put && sw_appendf(out, "\n");
}

static swathe_status take_number(sw_words *w, int least, int most, int32_t *out, swathe_error *err) {
    const char *word = sw_words_next(w);
    if (!word) return sw_words_refuse(w, err, "%s", "the line ends early");
    swathe_status status = sw_words_number(w, word, least, out, err);
    return status != SWATHE_OK || *out <= most ? status
                                               : sw_words_refuse(w, err, "%d is past the limit of %d", *out, most);
}

static swathe_status read_header(sw_words *w, const sw_scoring *s, int32_t *length, const char **name,
                                 swathe_error *err) {
    int32_t version = 0, scale = 0;
    if (strcmp(sw_words_next(w), MAGIC) != 0)
        return sw_words_refuse(w, err, "expected a profile, which starts with %s", MAGIC);
    swathe_status status = take_number(w, 1, SWATHE_MOST_SCORE, &version, err);
    if (status == SWATHE_OK && version > VERSION)
        return sw_words_refuse(w, err, "format version %d needs a later swathe", version);
    if (status == SWATHE_OK) status = take_number(w, 1, SWATHE_MOST_SCORE, &scale, err);
    if (status == SWATHE_OK) status = take_number(w, 0, SWATHE_SEARCH_LONGEST_PROTEIN, length, err);
    if (status != SWATHE_OK) return status;
    if (labs(scale - scale_of(s)) > 1)
        return sw_words_refuse(w, err,
                               "the profile was made with a matrix of lambda %.4f, not %.4f: give that matrix again",
                               scale / 10000.0, s->ungapped.lambda);
    *name = sw_words_next(w);
    return *name && **name == '>' ? SWATHE_OK : sw_words_refuse(w, err, "%s", "expected > and the query's name");
}

static swathe_status read_position(sw_words *w, char *letter, int32_t *scores, swathe_error *err) {
    const char *label = sw_words_line(w) ? sw_words_next(w) : NULL;
    if (!label || label[1])
        return sw_words_refuse(w, err, "%s", "the profile is cut short: expected a letter and its scores");
    *letter = *label;
    swathe_status status = SWATHE_OK;
    for (int code = 0; status == SWATHE_OK && code < SW_PROTEIN_CODES; code++)
        status = take_number(w, -INT8_MAX, INT8_MAX, &scores[code], err);
    return status != SWATHE_OK || !sw_words_next(w) ? status
                                                    : sw_words_refuse(w, err, "more than %d scores", SW_PROTEIN_CODES);
}

static int unescape(const char *from, char *to) {
    int length = 0;
    for (; *from; length++) {
        const bool escaped = *from == '%' && isxdigit((uint8_t)from[1]) && isxdigit((uint8_t)from[2]);
        to[length] = escaped ? (char)strtol((char[]){from[1], from[2], 0}, NULL, 16) : *from;
        from += escaped ? 3 : 1;
    }
    return length;
}

static swathe_status read_profile(sw_words *w, const sw_scoring *s, sw_queries *queries, swathe_error *err) {
    int32_t length = 0;
    const char *escaped = NULL;
    swathe_status status = read_header(w, s, &length, &escaped, err);
    if (status != SWATHE_OK) return status;
    char *name = sw_arena_take(&queries->memory, strlen(escaped)),
         *letters = sw_arena_take(&queries->memory, (size_t)length);
    int32_t(*scores)[SW_PROTEIN_CODES] = malloc(((size_t)length + 1) * sizeof *scores);
    if (!name || !letters || !scores) status = sw_fail_memory(err);
    for (int32_t i = 0; status == SWATHE_OK && i < length; i++) status = read_position(w, &letters[i], scores[i], err);
    swathe_error reason;
    if (status == SWATHE_OK && sw_queries_add(queries, s, name, unescape(escaped + 1, name),
                                              (swathe_sequence){letters, (size_t)length}, &reason) != SWATHE_OK)
        status = sw_words_refuse(w, err, "in the profile that ends here: %s", reason.message);
    if (status == SWATHE_OK && !sw_frame_set_profile(queries, &queries->frames.at[queries->frames.count - 1], *scores))
        status = sw_fail_memory(err);
    free(scores);
    return status;
}

swathe_status sw_read_profiles(const char *path, const sw_scoring *scoring, sw_queries *queries, swathe_error *err) {
    sw_words w = {.path = path};
    swathe_status status = sw_words_open(&w, err);
    while (status == SWATHE_OK && sw_words_line(&w)) status = read_profile(&w, scoring, queries, err);
    free(w.text.at);
    return status;
}
