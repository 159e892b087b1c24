/* The JSON of one machine's results; docs/cpus.md describes it. */
#ifndef SW_BENCH_RESULTS_H
#define SW_BENCH_RESULTS_H

enum { SW_RESULTS_VERSION = 1 };

/* For json_pack and json_unpack. */
#define SW_MACHINE_JSON(version, swathe, cpu, threads, results)                                                        \
    "{si ss ss si so}", "format", version, "swathe", swathe, "cpu", cpu, "threads", threads, "results", results
#define SW_RESULT_JSON(number, name, tier, value, unit)                                                                \
    "{ss ss s" number " ss}", "case", name, "tier", tier, "value", value, "unit", unit

#endif
