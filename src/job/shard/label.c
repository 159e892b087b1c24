#include "job/shard/label.h"

#include "base/error.h"

#include <swathe/map_files.h>

#include <inttypes.h>
#include <stdlib.h>

enum { FORMAT = 1 };

bool sw_label_add(sw_text *header, const sw_shard_label *label) {
    return sw_appendf(header,
                      SW_LABEL_START "%d/%d format=%d split=%s order=%s end=%s input=%016" PRIx64 " index=%016" PRIx64
                                     " options=%016" PRIx64 "\n",
                      label->number, label->count, FORMAT, label->striped ? "stripes" : "ranges",
                      label->sorted ? "coordinate" : "input", label->end_tagged ? "tag" : "marker", label->input,
                      label->index, label->options);
}

/* What follows `key` in the line; empty if it is not there. */
static const char *after(sw_span line, const char *key) {
    const char *found = memmem(line.at, (size_t)line.length, key, strlen(key));
    return found ? found + strlen(key) : "";
}

swathe_status sw_label_read(const char *header, const char *name, sw_shard_label *label, swathe_error *err) {
    const sw_span line = sw_header_line(header, SW_LABEL_START);
    if (!line.at)
        return sw_fail(err, SWATHE_ERR_FORMAT, "%s: not a shard: it was not written by swathe map --shard", name);
    if (strtol(after(line, " format="), NULL, 10) > FORMAT)
        return sw_fail(err, SWATHE_ERR_FORMAT, "%s: the shard is of a later version of swathe", name);
    *label = (sw_shard_label){.number = (int)strtol(after(line, SW_LABEL_START), NULL, 10),
                              .count = (int)strtol(after(line, "/"), NULL, 10),
                              .striped = *after(line, " split=stripes"),
                              .sorted = *after(line, " order=coordinate"),
                              .end_tagged = *after(line, " end=tag"),
                              .input = strtoull(after(line, " input="), NULL, 16),
                              .index = strtoull(after(line, " index="), NULL, 16),
                              .options = strtoull(after(line, " options="), NULL, 16)};
    sw_text again = {0};
    if (!sw_label_add(&again, label)) return sw_fail_memory(err);
    const bool is_sound = strncmp(line.at, again.at, again.count - 1) == 0 && label->number >= 1 &&
                          label->number <= label->count && label->count <= SWATHE_MOST_SHARDS;
    free(again.at);
    return is_sound ? SWATHE_OK : sw_fail(err, SWATHE_ERR_FORMAT, "%s: the shard's label is damaged", name);
}
