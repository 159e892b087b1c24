/* One HTML page, with no script and nothing to fetch. */
#include "job/finish/report.h"

#include "io/svg.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 520, HEIGHT = 300, LEFT = 64, RIGHT = WIDTH - 20, TOP = 44, BOTTOM = HEIGHT - 48, MOST_TICKS = 6 };

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<style>\n"
    "body { font-family: Helvetica, Arial, sans-serif; color: #222; background: white; max-width: 1080px; "
    "margin: 2em auto; padding: 0 1em }\n"
    "h1 { overflow-wrap: anywhere; margin-bottom: 0 }\np, small { color: #666 }\n"
    "dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(190px, 1fr)); gap: 12px; margin: 2em 0 }\n"
    "dl div { border: 1px solid #e2e2e2; border-radius: 6px; padding: 10px 12px }\n"
    "dd { margin: 0 }\ndd b { display: block; font-size: 1.6em; margin: 2px 0 }\nsvg { max-width: 100%; height: auto "
    "}\n"
    "</style>\n";

/* The values at the left and right edges of a plot, and at its top. */
typedef struct {
    double left, right, top;
} frame;

static double x_of(frame f, double x) { return LEFT + (RIGHT - LEFT) * (x - f.left) / (f.right - f.left); }
static double y_of(frame f, double y) { return BOTTOM - (BOTTOM - TOP) * y / f.top; }

static frame draw_axes(sw_svg *svg, const sw_chart *chart) {
    frame f = {chart->bars ? -1 : 0, 1, 0};
    for (const sw_series *series = chart->series; series < chart->series + chart->series_count; series++) {
        f.right = fmax(f.right, (double)(series->first + series->count));
        for (size_t i = 0; i < series->count; i++) f.top = fmax(f.top, series->values[i]);
    }
    if (!f.top) f.top = 1;
    const double x_step = fmax(sw_svg_tick_step(f.right, MOST_TICKS + 2), 1),
                 y_step = sw_svg_tick_step(f.top, MOST_TICKS);
    const int rows = (int)ceil(f.top / y_step);
    f.top = rows * y_step;
    for (int i = 0; i <= rows; i++) {
        const double y = y_of(f, i * y_step);
        sw_svg_line(svg, LEFT, y, RIGHT, y, i ? SW_SVG_GRID : SW_SVG_FAINT, 1);
        sw_svg_text(svg, LEFT - 6, y + 4, (sw_svg_font){.anchor = SW_SVG_END}, "%g", i * y_step);
    }
    const sw_svg_font centred = {.anchor = SW_SVG_MIDDLE};
    for (int i = 0; i * x_step <= f.right; i++)
        sw_svg_text(svg, x_of(f, i * x_step), BOTTOM + 16, centred, "%g", i * x_step);
    sw_svg_text(svg, (LEFT + RIGHT) / 2.0, BOTTOM + 34, centred, "%s", chart->x_label);
    sw_svg_text(svg, 16, (TOP + BOTTOM) / 2.0, (sw_svg_font){.anchor = SW_SVG_MIDDLE, .upright = true}, "%s",
                chart->y_label);
    sw_svg_text(svg, LEFT, TOP - 16, (sw_svg_font){.size = 15, .bold = true}, "%s", chart->title);
    return f;
}

static void draw_series(sw_svg *svg, frame f, const sw_series *series, bool bars, const char *colour) {
    if (!bars) sw_svg_path_begin(svg, colour, 1.5);
    for (size_t i = 0; i < series->count; i++) {
        const double x = x_of(f, (double)(series->first + i)), y = y_of(f, series->values[i]);
        const double width = 0.8 * (x_of(f, 1) - x_of(f, 0));
        if (bars) sw_svg_rect(svg, x - width / 2, y, width, BOTTOM - y, colour);
        else sw_svg_path_point(svg, x, y, i);
    }
    if (!bars) sw_svg_path_end(svg);
}

static bool add_chart(sw_text *out, const sw_chart *chart) {
    sw_svg svg = sw_svg_begin(WIDTH, HEIGHT, chart->title);
    const frame f = draw_axes(&svg, chart);
    for (size_t i = 0; i < chart->series_count; i++) {
        draw_series(&svg, f, chart->series + i, chart->bars, sw_svg_colour(i));
        const sw_svg_font font = {.colour = sw_svg_colour(i), .bold = true};
        if (chart->series_count > 1)
            sw_svg_text(&svg, RIGHT - 100 + 56 * (double)i, TOP - 16, font, "%s", chart->series[i].name);
    }
    const bool fits = !svg.failed && sw_append(out, svg.text.at, svg.text.count) && sw_appendf(out, "</svg>\n");
    free(svg.text.at);
    return fits;
}

bool sw_write_report_page(sw_text *out, const sw_report_content *content) {
    char *sample = strndup(content->sample.at, (size_t)content->sample.length);
    bool fits =
        sample && sw_appendf(out, "%s<title>", HEAD) && sw_append_escaped(out, sample) &&
        sw_appendf(out, ": mapping report</title>\n<h1>") && sw_append_escaped(out, sample) &&
        sw_appendf(out, "</h1>\n<p>Mapped by swathe %s. Only primary records count.</p>\n<dl>\n", swathe_version());
    free(sample);
    for (const sw_figure *f = content->figures; fits && f < content->figures + content->figure_count; f++)
        fits = sw_appendf(out, "<div><dt>%s</dt><dd><b>%.*f%s</b><small>%s</small></dd></div>\n", f->title, f->decimals,
                          f->value, f->unit, f->meaning);
    fits = fits && sw_appendf(out, "</dl>\n");
    for (size_t i = 0; fits && i < content->chart_count; i++) fits = add_chart(out, content->charts + i);
    return fits && sw_appendf(out, "</html>\n");
}
