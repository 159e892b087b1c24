/* Writing alignments. */
#include "base/error.h"
#include "io/output.h"
#include "io/path.h"
#include "profile/alignment.h"

#include <stdlib.h>

enum { LINE_LETTERS = 60, FLUSH_BYTES = 1 << 18 };

/* Once `status` is set, nothing more is written. */
typedef struct {
    const swathe_alignment *alignment;
    swathe_row *labels; /* each row's name as one word, in `letters` */
    bool first_words;
    size_t width; /* of the labels, with a space */
    sw_output output;
    sw_text text;
    swathe_status status;
    swathe_error *err;
} writer;

static void flush(writer *w) {
    if (w->status == SWATHE_OK) w->status = sw_output_write(&w->output, w->text.at, w->text.count, w->err);
    w->text.count = 0;
}

static void put(writer *w, const char *bytes, size_t size) {
    if (w->status == SWATHE_OK && !sw_append(&w->text, bytes, size)) w->status = sw_fail_memory(w->err);
    if (w->text.count >= FLUSH_BYTES) flush(w);
}

static void put_string(writer *w, const char *string) { put(w, string, strlen(string)); }

static void put_label(writer *w, const char *label) {
    put_string(w, label);
    for (size_t at = strlen(label); at < w->width; at++) put(w, " ", 1);
}

static void put_line(writer *w, const char *label, const char *letters, size_t length) {
    put_label(w, label), put(w, letters, length), put(w, "\n", 1);
}

/* To Clustal and PHYLIP only '-' is a gap. */
static void put_block(writer *w, size_t begin, size_t length) {
    for (size_t r = 0; r < w->alignment->count; r++) {
        put_label(w, w->labels[r].name);
        for (const char *at = w->alignment->rows[r].letters + begin, *end = at + length; at < end; at++)
            put(w, swathe_is_gap(*at) ? "-" : at, 1);
        put(w, "\n", 1);
    }
}

static void put_fasta(writer *w) {
    for (const swathe_row *row = w->alignment->rows; row < w->alignment->rows + w->alignment->count; row++) {
        put(w, ">", 1), put_string(w, row->name), put(w, "\n", 1);
        for (size_t at = 0, length = strlen(row->letters); at < length; at += LINE_LETTERS)
            put_line(w, "", row->letters + at, SW_MIN(length - at, LINE_LETTERS));
    }
}

/* ClustalW's marks: one letter throughout, or all from one of its strong or weak groups. */
static char conservation_mark(const swathe_alignment *a, size_t column) {
    static const char *const groups[] = {":STA",  ":NEQK", ":NHQK",   ":NDEQ",   ":QHRK",   ":MILV", ":MILF",
                                         ":HY",   ":FYW",  ".CSA",    ".ATV",    ".SAG",    ".STNK", ".STPA",
                                         ".SGND", ".HFY",  ".SNDEQK", ".NDEQHK", ".NEQHRK", ".FVLIM"};
    char seen[27] = "";
    for (size_t r = 0, count = 0; r < a->count; r++) {
        const char letter = (char)(a->rows[r].letters[column] & ~0x20);
        if (letter < 'A' || letter > 'Z') return ' ';
        if (!strchr(seen, letter)) seen[count++] = letter;
    }
    if (!seen[1]) return '*';
    for (size_t g = 0; !a->nucleotide && g < SW_COUNT_OF(groups); g++)
        if (!seen[strspn(seen, groups[g])]) return groups[g][0];
    return ' ';
}

static void put_clustal(writer *w) {
    const swathe_alignment *a = w->alignment;
    put_string(w, "CLUSTAL multiple sequence alignment by swathe\n\n");
    for (size_t at = 0; at < a->columns; at += LINE_LETTERS) {
        const size_t length = SW_MIN(a->columns - at, LINE_LETTERS);
        char marks[LINE_LETTERS];
        for (size_t i = 0; i < length; i++) marks[i] = conservation_mark(a, at + i);
        put(w, "\n", 1), put_block(w, at, length), put_line(w, "", marks, length);
    }
}

static void put_markup(writer *w, const char *tag, const char *text) {
    if (text) put_string(w, tag), put_string(w, text), put(w, "\n", 1);
}

static void put_stockholm(writer *w) {
    const swathe_alignment *a = w->alignment;
    put_string(w, "# STOCKHOLM 1.0\n");
    put_markup(w, "#=GF ID ", a->name), put_markup(w, "#=GF AC ", a->accession);
    put_markup(w, "#=GF DE ", a->description);
    for (size_t r = 0; w->first_words && r < a->count; r++) {
        const char *rest = a->rows[r].name + strlen(w->labels[r].name);
        if (*rest) put_string(w, "#=GS "), put_string(w, w->labels[r].name), put_markup(w, " DE", rest);
    }
    put(w, "\n", 1);
    for (size_t r = 0; r < a->count; r++) put_line(w, w->labels[r].name, a->rows[r].letters, a->columns);
    if (a->reference) put_line(w, "#=GC RF", a->reference, a->columns);
    put_string(w, "//\n");
}

/* A row to a line is both sequential and interleaved, and strict too while no name is over 9 characters. */
static void put_phylip(writer *w) {
    if (!sw_appendf(&w->text, " %zu %zu\n", w->alignment->count, w->alignment->columns))
        w->status = sw_fail_memory(w->err);
    put_block(w, 0, w->alignment->columns);
}

static swathe_status make_labels(writer *w, swathe_alignment_format format) {
    const swathe_alignment *a = w->alignment;
    w->first_words = sw_repeated_name(a->rows, a->count, " \t") == 0;
    w->width = SW_PHYLIP_NAME;
    if (!(w->labels = calloc(a->count, sizeof *w->labels))) return sw_fail_memory(w->err);
    for (size_t r = 0; r < a->count; r++) {
        char *label = strndup(a->rows[r].name, strcspn(a->rows[r].name, w->first_words ? " \t" : ""));
        if (!label) return sw_fail_memory(w->err);
        w->labels[r] = (swathe_row){label, label};
        for (char *space = label; (space = strpbrk(space, " \t"));) *space = '_';
        if (format == SWATHE_ALIGNMENT_STOCKHOLM && (*label == '#' || strncmp(label, "//", 2) == 0))
            return sw_fail(w->err, SWATHE_ERR_FORMAT, "record %zu (%.80s): Stockholm cannot hold this name", r + 1,
                           label);
        w->width = SW_MAX(w->width, strlen(label) + 1);
    }
    const size_t repeated = sw_repeated_name(w->labels, a->count, "");
    if (repeated == SIZE_MAX) return sw_fail_memory(w->err);
    if (!repeated) return SWATHE_OK;
    return sw_fail(w->err, SWATHE_ERR_FORMAT, "record %zu (%.80s): the name is repeated once its spaces are '_'",
                   repeated + 1, a->rows[repeated].name);
}

static const struct {
    void (*put)(writer *);
    const char *endings[3];
} FORMATS[] = {[SWATHE_ALIGNMENT_FASTA] = {put_fasta, {".fasta", ".fa", ".afa"}},
               [SWATHE_ALIGNMENT_CLUSTAL] = {put_clustal, {".clustal", ".aln", ".clw"}},
               [SWATHE_ALIGNMENT_STOCKHOLM] = {put_stockholm, {".stockholm", ".sto", ".stk"}},
               [SWATHE_ALIGNMENT_PHYLIP] = {put_phylip, {".phylip", ".phy", ".ph"}}};

static swathe_alignment_format format_of(const char *path) {
    for (size_t format = SWATHE_ALIGNMENT_FASTA; format < SW_COUNT_OF(FORMATS); format++)
        for (size_t i = 0; i < SW_COUNT_OF(FORMATS->endings); i++)
            if (sw_has_ending(path, FORMATS[format].endings[i])) return (swathe_alignment_format)format;
    return SWATHE_ALIGNMENT_FASTA;
}

swathe_status swathe_alignment_write(const swathe_alignment *alignment, const char *path,
                                     swathe_alignment_format format, swathe_error *err) {
    if ((size_t)format >= SW_COUNT_OF(FORMATS)) return sw_fail(err, SWATHE_ERR_ARGUMENT, "unknown alignment format");
    if (format == SWATHE_ALIGNMENT_BY_NAME) format = format_of(path);
    writer w = {.alignment = alignment, .err = err};
    if (format != SWATHE_ALIGNMENT_FASTA) w.status = make_labels(&w, format);
    if (w.status == SWATHE_OK) w.status = sw_output_open(&w.output, path, err);
    if (w.status == SWATHE_OK) FORMATS[format].put(&w);
    flush(&w);
    for (size_t r = 0; w.labels && r < alignment->count; r++) free(w.labels[r].letters);
    free(w.labels), free(w.text.at);
    return sw_output_close(&w.output, w.status, err);
}
