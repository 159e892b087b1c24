/* What every part of the library shares: errors, progress, CPU tiers and the version. */
#ifndef SWATHE_CORE_H
#define SWATHE_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SWATHE_API extern "C" __attribute__((visibility("default")))
#else
#define SWATHE_API __attribute__((visibility("default")))
#endif
#define SWATHE_MUST_CHECK __attribute__((warn_unused_result))

typedef enum {
    SWATHE_OK = 0,
    SWATHE_ERR_ARGUMENT, /**< An option or argument is out of range. */
    SWATHE_ERR_IO,       /**< The system refused to open, read or write. */
    SWATHE_ERR_FORMAT,   /**< An input is damaged, malformed, or of another version. */
    SWATHE_ERR_LIMIT,    /**< An input is past a documented limit. */
    SWATHE_ERR_MEMORY,   /**< Out of memory, or past the memory budget. */
    SWATHE_ERR_CANCELLED /**< The observer asked to stop. */
} swathe_status;

/** Filled by a call that fails: one line naming the file, the record and the reason. Any call accepts NULL for it. */
typedef struct {
    char message[1024];
} swathe_error;

/** How far a long call has come. */
typedef struct {
    const char *stage; /**< Such as "mapping". A static string. */
    const char *unit;  /**< What `done` counts, such as "reads". A static string. */
    uint64_t done;
    double fraction; /**< Of this stage, from 0 to 1; negative if unknown, as for a pipe. */
} swathe_progress;

typedef enum { SWATHE_NOTICE_WARNING, SWATHE_NOTICE_INFO } swathe_notice;

/** How a long call reports, since the library never prints. Either function may be NULL. They are called from any
 *  of the call's threads, but never from two at once; their arguments last only until they return. */
typedef struct {
    bool (*progress)(void *user, const swathe_progress *progress); /**< Return false to cancel. */
    void (*notice)(void *user, swathe_notice kind, const char *line);
    void *user;
} swathe_observer;

/** The instruction sets that the kernels are built for. Results never depend on the tier. */
typedef enum {
    SWATHE_TIER_AUTO = 0, /**< The one that the variable SWATHE_SIMD names, or else the CPU's best. */
    SWATHE_TIER_SCALAR,
    SWATHE_TIER_SSE41,
    SWATHE_TIER_AVX2,
    SWATHE_TIER_AVX512,
    SWATHE_TIER_NEON,
    SWATHE_TIER_COUNT
} swathe_tier;

/** The tier's name as SWATHE_SIMD spells it. A static string. */
SWATHE_API const char *swathe_tier_name(swathe_tier tier);

/** Whether this build has the tier and this CPU can run it. */
SWATHE_API bool swathe_tier_available(swathe_tier tier);

/** Sets *out to the tier that `wanted` stands for, never SWATHE_TIER_AUTO.
 *  @return SWATHE_OK, or SWATHE_ERR_ARGUMENT if it is unknown or not available. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_tier_resolve(swathe_tier wanted, swathe_tier *out, swathe_error *err);

/** The library's version, "X.Y.Z". A static string. */
SWATHE_API const char *swathe_version(void);

#endif
