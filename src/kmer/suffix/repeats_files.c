/* Files of sequences in, tables or a drawing out. */
#include "kmer/suffix/dot.h"
#include "score/census.h"

#include <stdlib.h>

enum { USUAL_MIN_LENGTH = 20, SHOWN_LETTERS = 60 };

typedef struct {
    swathe_repeats_options options;
    const char *files[2]; /* as messages name them */
    sw_batch batches[2];
    SW_ARRAY(swathe_sequence) names, sequences;
    swathe_suffix_tree *tree;
    SW_ARRAY(swathe_suffix_place) places;
    sw_printer out;
} job;

static swathe_status read_file(job *j, int file, const char *path, swathe_error *err) {
    sw_batch *batch = j->batches + file;
    sw_reader *reader = NULL;
    swathe_status status = sw_output_check_distinct(j->options.output, path, err);
    if (status == SWATHE_OK) status = sw_reader_open(path, (sw_reader_rules){SWATHE_LONGEST_TEXT, NULL}, &reader, err);
    if (status != SWATHE_OK) return status;
    j->files[file] = sw_source_name(sw_reader_source(reader));
    /* If this stops short, it has read more than the tree will take. */
    status = sw_reader_fill(reader, batch, SIZE_MAX, SWATHE_LONGEST_TEXT, err);
    sw_reader_close(reader);
    if (status != SWATHE_OK) return status;
    if (!batch->records.count) return sw_fail(err, SWATHE_ERR_FORMAT, "%s: there are no sequences", j->files[file]);
    for (const sw_record *r = batch->records.at; r < batch->records.at + batch->records.count; r++) {
        char *letters = batch->text.at + r->letters;
        for (size_t i = 0, length = r->length; i < length; i++)
            letters[i] -= (uint8_t)(letters[i] - 'a') <= 'z' - 'a' ? 'a' - 'A' : 0;
        if (!sw_push(&j->names, (swathe_sequence){batch->text.at + r->name, r->name_length}) ||
            !sw_push(&j->sequences, (swathe_sequence){letters, r->length}))
            return sw_fail_memory(err);
    }
    return SWATHE_OK;
}

static swathe_status build_tree(job *j, swathe_error *err) {
    const swathe_repeats_options *o = &j->options;
    const size_t firsts = j->batches[0].records.count;
    swathe_suffix_tree_options shape = {o->kind == SWATHE_REPEATS_AUTO
                                            ? sw_census_is_dna(sw_census_of_batch(j->batches))
                                            : o->kind == SWATHE_REPEATS_DNA,
                                        o->both_strands, .threads = o->threads, .observer = o->observer};
    if (j->files[1] && (o->task == SWATHE_REPEATS_COMMON || o->task == SWATHE_REPEATS_UNIQUE))
        shape.reference_count = firsts;
    else if (o->task == SWATHE_REPEATS_UNIQUE) shape.reference_count = 1;
    size_t letters = 0, bad = SIZE_MAX;
    for (size_t i = 0; i < j->sequences.count; i++) letters += SW_MAX(j->sequences.at[i].length, 1);
    if (o->task == SWATHE_REPEATS_DOT && letters > SWATHE_MOST_DRAWN_LETTERS)
        return sw_fail(err, SWATHE_ERR_LIMIT, "%s: %zu letters are too many to draw; the limit is %d", j->files[0],
                       letters, SWATHE_MOST_DRAWN_LETTERS);
    swathe_error reason;
    const swathe_status status =
        sw_suffix_tree_build(j->sequences.at, j->sequences.count, &shape, &j->tree, &bad, &reason);
    if (status == SWATHE_OK) return sw_report(&o->observer, (swathe_progress){"sorting", "letters", letters, 1}, err);
    if (bad == SIZE_MAX) return sw_fail(err, status, "%s: %s", j->files[0], reason.message);
    const int file = bad >= firsts;
    return sw_blame_record(j->files[file], j->batches + file, file ? bad - firsts : bad, status, reason.message, err);
}

static void print_place(job *j, swathe_suffix_place place) {
    sw_print_bytes(&j->out, j->names.at[place.sequence].letters, j->names.at[place.sequence].length);
    sw_print_letter(&j->out, '\t');
    sw_print_number(&j->out, (uint64_t)place.begin, "\t");
}

static int compare_places(const void *first, const void *second) {
    const swathe_suffix_place *a = first, *b = second;
    if (a->sequence != b->sequence) return a->sequence < b->sequence ? -1 : 1;
    return a->begin != b->begin ? a->begin - b->begin : a->reverse - b->reverse;
}

static swathe_status print_node(job *j, swathe_suffix_node node, uint64_t *printed, swathe_error *err) {
    const size_t count = (size_t)(node.end - node.begin);
    if (!sw_reserve(&j->places, count)) return sw_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        j->places.at[i] = swathe_suffix_tree_place(j->tree, node.begin + (int32_t)i, node.depth);
    qsort(j->places.at, count, sizeof *j->places.at, compare_places);
    if (j->places.at->reverse) return SWATHE_OK; /* its reverse complement stands for both */
    ++*printed;
    for (const swathe_suffix_place *place = j->places.at; place < j->places.at + count; place++) {
        sw_print_number(&j->out, *printed, "\t");
        sw_print_number(&j->out, (uint64_t)node.depth, "\t");
        sw_print_number(&j->out, count, "\t");
        print_place(j, *place);
        sw_print_words(&j->out, place->reverse ? "-\t" : "+\t");
        sw_print_bytes(&j->out, j->tree->text + j->tree->suffixes[node.begin],
                       (size_t)SW_MIN(node.depth, SHOWN_LETTERS));
        sw_print_words(&j->out, node.depth > SHOWN_LETTERS ? "...\n" : "\n");
    }
    if (j->out.status != SWATHE_OK) return j->out.status;
    return sw_report(&j->options.observer, (swathe_progress){"writing", "repeats", *printed, -1}, err);
}

static swathe_status print_nodes(job *j, size_t *count, swathe_error *err) {
    swathe_suffix_node *nodes;
    swathe_status status = j->options.task == SWATHE_REPEATS_COMMON
                               ? swathe_longest_common(j->tree, &nodes, count, err)
                               : swathe_maximal_repeats(j->tree, j->options.min_length, &nodes, count, err);
    sw_print_words(&j->out, "#repeat\tlength\tcount\tsequence\tbegin\tstrand\tletters\n");
    uint64_t printed = 0;
    for (size_t i = 0; status == SWATHE_OK && i < *count; i++) status = print_node(j, nodes[i], &printed, err);
    free(nodes);
    return status;
}

static swathe_status print_unique(job *j, size_t *count, swathe_error *err) {
    swathe_unique_match *matches;
    const swathe_status status = swathe_unique_matches(j->tree, j->options.min_length, &matches, count, err);
    sw_print_words(&j->out, "#reference\treference_begin\tquery\tquery_begin\tlength\tstrand\n");
    for (size_t i = 0; i < *count; i++) {
        print_place(j, matches[i].reference);
        print_place(j, matches[i].query);
        sw_print_number(&j->out, (uint64_t)matches[i].length, matches[i].query.reverse ? "\t-\n" : "\t+\n");
    }
    free(matches);
    return status;
}

static swathe_status print_result(job *j, swathe_error *err) {
    const swathe_repeats_options *o = &j->options;
    if (o->task == SWATHE_REPEATS_DOT) {
        if (!sw_suffix_tree_link(j->tree)) return sw_fail_memory(err);
        sw_draw_suffix_tree(j->tree, j->names.at, &j->out);
        return SWATHE_OK;
    }
    size_t count = 0;
    const swathe_status status = (o->task == SWATHE_REPEATS_UNIQUE ? print_unique : print_nodes)(j, &count, err);
    if (status == SWATHE_OK && !count && o->task != SWATHE_REPEATS_COMMON)
        sw_notify(&o->observer, SWATHE_NOTICE_INFO, "none has %d or more letters; --min-length sets that",
                  o->min_length);
    return status;
}

swathe_status swathe_repeats_files(const char *first, const char *second, const swathe_repeats_options *options,
                                   swathe_error *err) {
    job j = {0};
    if (options) j.options = *options;
    if (j.options.min_length <= 0) j.options.min_length = USUAL_MIN_LENGTH;
    swathe_status status = sw_printer_open(&j.out, j.options.output, err);
    if (status == SWATHE_OK) status = read_file(&j, 0, first, err);
    if (status == SWATHE_OK && second) status = read_file(&j, 1, second, err);
    if (status == SWATHE_OK) status = build_tree(&j, err);
    if (status == SWATHE_OK) status = print_result(&j, err);
    swathe_suffix_tree_free(j.tree);
    for (int file = 0; file < 2; file++) sw_batch_free(j.batches + file);
    free(j.names.at);
    free(j.sequences.at);
    free(j.places.at);
    return sw_printer_close(&j.out, status);
}
