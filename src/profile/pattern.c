#include "profile/pattern.h"

#include "base/error.h"

#include <stdlib.h>

/* 0 if it is not a letter. */
static uint32_t codes_of(const swathe_matrix *matrix, char letter) {
    const uint8_t code = matrix->codes.of_byte[(uint8_t)letter];
    if (letter == 'x' || letter == 'X') return UINT32_MAX;
    if (code == SW_NOT_A_LETTER) return 0;
    return UINT32_C(1) << code | (matrix->nucleotide ? sw_iupac_bases(letter) : 0);
}

/* These two return what was expected at *at, or NULL once they have moved it on. */
static const char *parse_letters(const char **at, const swathe_matrix *matrix, sw_pattern_element *element) {
    const char closer = **at == '[' ? ']' : **at == '{' ? '}' : '\0';
    *at += closer != '\0';
    do {
        if (closer == ']' && **at == '>') element->or_end = true;
        else if (!codes_of(matrix, **at))
            return closer && element->codes ? "a letter or the closing bracket" : "a letter";
        element->codes |= codes_of(matrix, *(*at)++);
    } while (closer && **at != closer);
    *at += closer != '\0';
    if (closer == '}') element->codes = ~element->codes;
    return NULL;
}

static const char *parse_repeats(const char **at, sw_pattern_element *element) {
    if (**at != '(') return NULL;
    char *end;
    const long least = strtol(++*at, &end, 10), most = end > *at && *end == ',' ? strtol(end + 1, &end, 10) : least;
    if (*end != ')' || least < 0 || most < SW_MAX(least, 1)) return "(count) or (least,most)";
    element->least = (int)SW_MIN(least, SW_LONGEST_MATCH), element->most = (int)SW_MIN(most, SW_LONGEST_MATCH + 1);
    *at = end + 1;
    return NULL;
}

swathe_status sw_pattern_parse(const char *text, const swathe_matrix *matrix, sw_pattern *out, swathe_error *err) {
    const char *at = text + strspn(text, " "), *expected = NULL;
    int shortest = 0, longest = 0;
    *out = (sw_pattern){.at_start = *at == '<'};
    at += out->at_start;
    do {
        sw_pattern_element element = {.least = 1, .most = 1};
        if ((expected = parse_letters(&at, matrix, &element)) || (expected = parse_repeats(&at, &element))) break;
        shortest += element.or_end ? 0 : element.least;
        if ((longest += element.most) > SW_LONGEST_MATCH)
            return sw_fail(err, SWATHE_ERR_LIMIT, "pattern %.200s: a match may span at most %d letters", text,
                           SW_LONGEST_MATCH);
        out->elements[out->count++] = element;
        at += strspn(at, "- ");
    } while (*at && *at != '>' && *at != '.');
    if (!expected) {
        at += out->at_end = *at == '>';
        at += strspn(at, ". ");
        if (*at) expected = "the end";
    }
    if (expected)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "pattern %.200s: expected %s at position %td", text, expected,
                       at - text + 1);
    return shortest ? SWATHE_OK : sw_fail(err, SWATHE_ERR_ARGUMENT, "pattern %.200s: it matches even no letters", text);
}

int sw_pattern_matches(const sw_pattern *pattern, const uint8_t *codes, int32_t length, int32_t begin,
                       uint8_t lengths[SW_LONGEST_MATCH + 1]) {
    if (pattern->at_start && begin) return 0;
    codes += begin, length -= begin;
    /* The lengths that the elements so far can match, rising. */
    uint8_t lists[2][SW_LONGEST_MATCH + 1], *ends = lists[0];
    int count = 1;
    ends[0] = 0;
    for (int e = 0; e < pattern->count && count; e++) {
        const sw_pattern_element *element = &pattern->elements[e];
        uint8_t *next = lists[~e & 1];
        int found = 0;
        for (int i = 0; i < count; i++) {
            for (int end = ends[i]; end - ends[i] <= element->most; end++) {
                const bool enough = end - ends[i] >= element->least || (element->or_end && end == length);
                if (enough && (!found || end > next[found - 1])) next[found++] = (uint8_t)end;
                if (end == length || !(element->codes >> codes[end] & 1)) break;
            }
        }
        ends = next, count = found;
    }
    if (count && pattern->at_end) ends += count - 1, count = *ends == length;
    for (int i = 0; i < count; i++) lengths[i] = ends[i];
    return count;
}

int32_t sw_pattern_match(const sw_pattern *pattern, const uint8_t *codes, int32_t length, int32_t begin) {
    uint8_t lengths[SW_LONGEST_MATCH + 1];
    return sw_pattern_matches(pattern, codes, length, begin, lengths) ? lengths[0] : 0;
}
