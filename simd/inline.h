#ifndef SW_SIMD_INLINE_H
#define SW_SIMD_INLINE_H

/* For functions with arguments that are constants wherever they are used, so that each use keeps only its case. */
#define SPECIALISED static inline __attribute__((always_inline))

#endif
