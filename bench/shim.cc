#include "shim.h"

#include <benchmark/benchmark.h>
#include <chrono>

static void measure(benchmark::State &state, const shim_steps *steps, void *context) {
    double items = 0;
    if (const char *fault = steps->open(context, &items)) state.SkipWithError(fault);
    const auto began = std::chrono::steady_clock::now();
    while (state.KeepRunning())
        if (!steps->run(context)) state.SkipWithError("a run failed");
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    const auto runs = static_cast<double>(state.iterations());
    state.SetItemsProcessed(static_cast<int64_t>(items * runs));
    steps->close(context, state.error_occurred() ? 0 : taken.count() / runs);
}

void shim_add(const char *name, const shim_steps *steps, void *context) {
    benchmark::RegisterBenchmark(name, measure, steps, context)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

bool shim_run(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return false;
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return true;
}
