/* The least de Bruijn sequence is the Lyndon words whose lengths divide the order, in sorted order (Fredricksen and
 * Maiorana). */
#include <swathe/graph.h>

#include "io/printer.h"

#include <inttypes.h>

enum { LONGEST_BITS = 40, REPORT_BITS = 20 };

static swathe_status check(const char *alphabet, int order, uint64_t *length, swathe_error *err) {
    const size_t size = strlen(alphabet);
    for (size_t i = 0; i < size; i++)
        if (alphabet[i] <= ' ' || alphabet[i] > '~' || strchr(">;", alphabet[i]) ||
            strchr(alphabet + i + 1, alphabet[i]))
            return sw_fail(err, SWATHE_ERR_ARGUMENT,
                           "an alphabet's letters must differ, be printable, and not be > or ;");
    if (size < 2 || order < 1)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "a de Bruijn sequence needs two or more letters, and an order from 1");
    *length = 1;
    for (int i = 0; i < order; i++)
        if ((*length *= size) > (uint64_t)1 << LONGEST_BITS)
            return sw_fail(err, SWATHE_ERR_LIMIT, "a sequence of %zu^%d letters is longer than the limit of 2^%d", size,
                           order, LONGEST_BITS);
    return SWATHE_OK;
}

swathe_status swathe_de_bruijn_sequence(const char *alphabet, int order, const char *output,
                                        const swathe_observer *observer, swathe_error *err) {
    if (!alphabet) alphabet = "ACGT";
    uint64_t length = 0, done = 0, words = 0;
    sw_printer out = {0};
    swathe_status status = check(alphabet, order, &length, err);
    if (status == SWATHE_OK) status = sw_printer_open(&out, output, err);
    if (status != SWATHE_OK) return status;
    sw_print(&out, ">de-bruijn-%d LN:i:%" PRIu64 "\n", order, length);
    uint8_t word[LONGEST_BITS] = {0};
    for (int period = 1; period && out.status == SWATHE_OK;) {
        if (period == order || order % period == 0) {
            char *to = sw_printer_room(&out);
            for (int i = 0; i < period; i++) to[i] = alphabet[word[i]];
            out.used += (size_t)period, done += (uint64_t)period;
        }
        for (int i = period; i < order; i++) word[i] = word[i - period];
        for (period = order; period && !alphabet[word[period - 1] + 1];) period--;
        if (period) word[period - 1]++;
        if (observer && out.status == SWATHE_OK && ++words % (1 << REPORT_BITS) == 0)
            out.status =
                sw_report(observer, (swathe_progress){"writing", "letters", done, (double)done / (double)length}, err);
    }
    sw_print_letter(&out, '\n');
    return sw_printer_close(&out, SWATHE_OK);
}
