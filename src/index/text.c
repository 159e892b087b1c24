#include "index/text.h"

#include "base/machine.h"

bool sw_sort_text_make(sw_sort_text *text, const uint64_t *bases, uint64_t base_count, int threads) {
    const uint8_t *packed = (const uint8_t *)bases;
    const uint64_t length = text->length = 2 * base_count;
    uint64_t *words = text->words = sw_pages_take(sw_sort_text_bytes(length));
    if (!words) return false;
#pragma omp parallel for num_threads(threads)
    for (uint64_t at = 0; at < length; at += SW_WORD_BASES) {
        uint64_t end = at + SW_WORD_BASES, word = 0;
        if (end <= base_count) word = sw_reverse_bases(bases[at / SW_WORD_BASES]);
        else if (at >= base_count && end <= length) word = ~sw_bases_at(packed, (int64_t)(length - end));
        else
            for (uint64_t i = at; i < end; i++)
                word = word << 2 | (i < base_count ? sw_base_at(packed, i)
                                    : i < length   ? 3 - sw_base_at(packed, length - 1 - i)
                                                   : 0);
        words[at / SW_WORD_BASES] = word;
    }
    return true;
}

void sw_sort_text_unmake(const sw_sort_text *text, uint64_t *bases, int threads) {
    const uint64_t count = text->length / 2, last = count / SW_WORD_BASES;
#pragma omp parallel for num_threads(threads)
    for (uint64_t i = 0; i <= last; i++) bases[i] = sw_reverse_bases(text->words[i]);
    bases[last] &= sw_low_bits(count % SW_WORD_BASES * 2);
}

void sw_sort_text_free(sw_sort_text *text) {
    sw_pages_free(text->words, sw_sort_text_bytes(text->length));
    text->words = NULL;
}
