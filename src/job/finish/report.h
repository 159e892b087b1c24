/* The report of a run, as a page or as JSON for MultiQC. Both show the same figures and charts. */
#ifndef SW_JOB_FINISH_REPORT_H
#define SW_JOB_FINISH_REPORT_H

#include "job/finish/statistics.h"
#include "job/header_text.h"

typedef enum { SW_REPORT_UNKNOWN, SW_REPORT_PAGE, SW_REPORT_JSON } sw_report_kind;

/* By the name's ending. */
sw_report_kind sw_report_kind_of(const char *path);

/* Appends the report. `duplicates` is NULL unless they were marked. False when out of memory. */
bool sw_write_report(sw_text *out, sw_report_kind kind, sw_span sample, const sw_statistics *statistics,
                     const uint64_t *duplicates);

/* The rest is between report.c and the two forms. */
enum { SW_MOST_FIGURES = 16, SW_MOST_CHARTS = 5 };

typedef struct {
    const char *key, *title, *unit, *meaning;
    int decimals;
    double value;
} sw_figure;

/* The x of values[i] is first + i. */
typedef struct {
    const char *name;
    size_t first, count;
    double *values;
} sw_series;

typedef struct {
    const char *key, *title, *x_label, *y_label;
    bool bars;
    sw_series series[2];
    size_t series_count;
} sw_chart;

typedef struct {
    sw_span sample;
    sw_figure figures[SW_MOST_FIGURES];
    sw_chart charts[SW_MOST_CHARTS];
    size_t figure_count, chart_count;
} sw_report_content;

bool sw_write_report_page(sw_text *out, const sw_report_content *content);
bool sw_write_report_json(sw_text *out, const sw_report_content *content);

#endif
