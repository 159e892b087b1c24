#include "index/file.h"

#include "base/array.h"
#include "base/error.h"
#include "base/machine.h"
#include "index/genome.h"
#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { CHUNK_BYTES = 1 << 18, CHUNKS_AT_A_TIME = 64, STRIDE_BYTES = 1 << 28 };
static const char MAGIC[8] = {'\x89', 'S', 'W', 'A', 'T', 'H', 'E', '\n'};

/* Bytes that are checksummed in parallel. They are read from the file, if there is one, into `memory`, if there is. */
typedef struct {
    int descriptor;
    char *memory;
    uint64_t begin, end;
} stretch;

/* Adds to *sum the XXH3 of each chunk, seeded with its offset. False, with errno set, if reading fails. */
static bool add_checksums(stretch bytes, int threads, uint64_t *sum) {
    uint64_t total = 0;
    int failure = 0;
#pragma omp parallel num_threads(threads) reduction(+ : total) reduction(max : failure)
    {
        char *buffer = bytes.memory ? NULL : malloc(CHUNK_BYTES);
#pragma omp for schedule(dynamic, CHUNKS_AT_A_TIME)
        for (uint64_t at = bytes.begin; at < bytes.end; at += CHUNK_BYTES) {
            size_t size = SW_MIN(bytes.end - at, CHUNK_BYTES);
            char *chunk = bytes.memory ? bytes.memory + at : buffer;
            if (!chunk) failure = ENOMEM;
            else if (bytes.descriptor >= 0 && !sw_read_at(bytes.descriptor, chunk, size, at)) failure = errno;
            else total += XXH3_64bits_withSeed(chunk, size, at);
        }
        free(buffer);
    }
    *sum += total;
    errno = failure;
    return !failure;
}

static uint64_t header_checksum(const sw_index_header *header) {
    return XXH3_64bits(header, offsetof(sw_index_header, header_checksum));
}

swathe_status sw_index_write(swathe_index *index, sw_output *output, const swathe_index_options *options,
                             swathe_error *err) {
    sw_index_header *header = index->header;
    char *image = (char *)header;
    memcpy(header->magic, MAGIC, sizeof MAGIC);
    add_checksums((stretch){-1, image, sizeof *header, index->bytes}, sw_thread_count(options->threads),
                  &header->body_checksum);
    header->header_checksum = header_checksum(header);
    swathe_status status = SWATHE_OK;
    for (uint64_t at = 0; at < index->bytes && status == SWATHE_OK; at += STRIDE_BYTES) {
        swathe_progress progress = {"writing", "bytes", at, (double)at / (double)index->bytes};
        status = sw_report(&options->observer, progress, err);
        if (status == SWATHE_OK)
            status = sw_output_write(output, image + at, SW_MIN(index->bytes - at, STRIDE_BYTES), err);
    }
    return status;
}

static bool is_plausible(const sw_index_header *h) {
    uint64_t most = SW_MAX(SW_MAX(h->contig_count, h->segment_count), SW_MAX(h->ambiguity_count, h->path_bytes));
    return h->k >= SW_LEAST_K && h->k <= SW_MOST_K && h->sample_shift <= SW_MOST_SAMPLE_SHIFT &&
           h->signpost_shift < 64 && h->length <= SW_MOST_BASES && h->name_bytes <= SW_MOST_BASES &&
           most <= INT32_MAX && h->contig_count && h->sentinel_row <= 2 * h->length;
}

static swathe_status read_header(swathe_index *index, int descriptor, const char *path, sw_index_header *header,
                                 swathe_error *err) {
    struct stat file;
    if (fstat(descriptor, &file) != 0 ||
        !sw_read_at(descriptor, header, SW_MIN((size_t)file.st_size, sizeof *header), 0))
        return sw_fail_errno(err, path);
    uint64_t size = (uint64_t)file.st_size;
    if (memcmp(header->magic, MAGIC, SW_MIN(size, sizeof MAGIC)) != 0)
        return sw_fail(err, SWATHE_ERR_FORMAT, "this is not a swathe index");
    if (size < sizeof *header) return sw_fail(err, SWATHE_ERR_FORMAT, "the index is cut off");
    if (header->version > SW_INDEX_VERSION)
        return sw_fail(err, SWATHE_ERR_FORMAT, "the index has format %" PRIu32 ", newer than this swathe reads (%d)",
                       header->version, SW_INDEX_VERSION);
    if (header->header_checksum != header_checksum(header) || !is_plausible(header))
        return sw_fail(err, SWATHE_ERR_FORMAT, "the index is damaged");
    sw_index_lay_out(index, header, NULL);
    if (size == index->bytes) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_FORMAT, "the index is %s: it has %" PRIu64 " bytes of %" PRIu64,
                   size < index->bytes ? "cut off" : "damaged", size, index->bytes);
}

static swathe_status read_image(swathe_index *index, int descriptor, const char *path, const sw_index_header *header,
                                const swathe_index_options *options, swathe_error *err) {
    char *image =
        options->mmap ? mmap(NULL, index->bytes, PROT_READ, MAP_SHARED, descriptor, 0) : sw_pages_take(index->bytes);
    if (!image)
        return sw_fail(err, SWATHE_ERR_MEMORY, "%s: out of memory for its %" PRIu64 " bytes", path, index->bytes);
    if (image == MAP_FAILED) return sw_fail_errno(err, path);
    index->mapped = options->mmap;
    sw_index_lay_out(index, header, image);
    if (options->mmap) madvise(image, index->bytes, MADV_HUGEPAGE); /* some file systems have huge pages too */
    else *index->header = *header;
    uint64_t sum = 0;
    for (uint64_t at = sizeof *header; at < index->bytes; at += STRIDE_BYTES) {
        swathe_progress progress = {"loading the index", "bytes", at, (double)at / (double)index->bytes};
        swathe_status status = sw_report(&options->observer, progress, err);
        if (status != SWATHE_OK) return status;
        stretch next = {options->mmap ? -1 : descriptor, image, at, SW_MIN(at + STRIDE_BYTES, index->bytes)};
        if (!add_checksums(next, sw_thread_count(options->threads), &sum)) return sw_fail_errno(err, path);
    }
    return sum == header->body_checksum ? SWATHE_OK : sw_fail(err, SWATHE_ERR_FORMAT, "the index is damaged");
}

swathe_status sw_index_read(swathe_index *index, const char *path, const swathe_index_options *options,
                            swathe_error *err) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return sw_fail_errno(err, path);
    sw_index_header header = {0};
    swathe_status status = read_header(index, descriptor, path, &header, err);
    if (status == SWATHE_OK) status = read_image(index, descriptor, path, &header, options, err);
    close(descriptor);
    return status;
}

bool sw_origin_of(const char *path, sw_origin *origin) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || access(path, R_OK) != 0) return false;
    *origin = (sw_origin){(uint64_t)file.st_size,
                          (uint64_t)file.st_mtim.tv_sec * 1000000000 + (uint64_t)file.st_mtim.tv_nsec, 0};
    return true;
}

swathe_status sw_origin_checksum(const char *path, int threads, sw_origin *origin, swathe_error *err) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return sw_fail_errno(err, path);
    bool read = add_checksums((stretch){descriptor, NULL, 0, origin->size}, threads, &origin->checksum);
    swathe_status status = read ? SWATHE_OK : sw_fail_errno(err, path);
    close(descriptor);
    return status;
}
