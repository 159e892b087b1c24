/* A tree as a picture: the top on the left, and a row for each leaf. A negative branch is drawn as none. */
#include "io/svg.h"

#include <math.h>
#include <stdlib.h>
#include <swathe/tree.h>

enum { MARGIN = 24, ROW = 18, TREE_WIDTH = 520, FOOT = 40, LABEL_GAP = 6, TICK = 4 };

typedef struct {
    double x, y;
    double top, bottom; /* the y of its first child and of its last */
} point;

/* A generous guess, since the viewer chooses the font. */
static double label_width(const char *name) {
    double width = LABEL_GAP;
    for (; *name; name++) width += strchr("MWm@%", *name) ? 11.5 : *name >= 'A' && *name <= 'Z' ? 9 : 7;
    return width;
}

/* Returns the depth of the deepest leaf. */
static double lay_out(const swathe_tree *tree, point *points) {
    double deepest = 0, y = MARGIN;
    for (size_t i = 0; i < tree->count; i++) {
        points[i] = (point){i ? points[tree->nodes[i].parent].x + fmax(tree->nodes[i].length, 0) : 0, y, INFINITY, 0};
        deepest = fmax(deepest, points[i].x);
        if (tree->nodes[i].name) y += ROW;
    }
    if (!deepest) deepest = 1;
    for (size_t i = tree->count; i--;) {
        point *p = &points[i], *parent = &points[tree->nodes[i].parent];
        p->x = MARGIN + p->x / deepest * TREE_WIDTH;
        if (!tree->nodes[i].name) p->y = (p->top + p->bottom) / 2;
        parent->top = fmin(parent->top, p->y), parent->bottom = fmax(parent->bottom, p->y);
    }
    return deepest;
}

static void draw_time_axis(sw_svg *svg, double oldest, double y) {
    const double step = sw_svg_tick_step(oldest, 8);
    for (int tick = 0; tick * step <= oldest * (1 + 1e-9); tick++) {
        const double x = MARGIN + TREE_WIDTH * (1 - tick * step / oldest);
        sw_svg_line(svg, x, MARGIN - ROW / 2.0, x, y, SW_SVG_GRID, 1);
        sw_svg_line(svg, x, y, x, y + TICK, SW_SVG_INK, 1);
        sw_svg_text(svg, x, y + 16, (sw_svg_font){.size = 11, .anchor = SW_SVG_MIDDLE}, "%.10g", tick * step);
    }
    sw_svg_line(svg, MARGIN, y, MARGIN + TREE_WIDTH, y, SW_SVG_INK, 1);
    sw_svg_text(svg, MARGIN + TREE_WIDTH / 2.0, y + 32, (sw_svg_font){.size = 11, .anchor = SW_SVG_MIDDLE}, "age");
}

static void draw_scale_bar(sw_svg *svg, double deepest, double y) {
    const double step = sw_svg_tick_step(deepest, 10), width = step / deepest * TREE_WIDTH;
    sw_svg_line(svg, MARGIN, y + TICK, MARGIN + width, y + TICK, SW_SVG_INK, 1.5);
    sw_svg_text(svg, MARGIN + width / 2, y + 18, (sw_svg_font){.size = 11, .anchor = SW_SVG_MIDDLE}, "%g", step);
}

static void draw_branches(sw_svg *svg, const swathe_tree *tree, const point *points) {
    sw_svg_path_begin(svg, SW_SVG_INK, 1.2);
    if (tree->rooted) {
        sw_svg_path_point(svg, MARGIN / 2.0, points[0].y, false);
        sw_svg_path_point(svg, MARGIN, points[0].y, true);
    }
    for (size_t i = 1; i < tree->count; i++) {
        const point parent = points[tree->nodes[i].parent];
        sw_svg_path_point(svg, parent.x, parent.y, false);
        sw_svg_path_point(svg, parent.x, points[i].y, true);
        sw_svg_path_point(svg, points[i].x, points[i].y, true);
    }
    sw_svg_path_end(svg);
}

swathe_status swathe_tree_draw(const swathe_tree *tree, const char *path, swathe_error *err) {
    point *points = calloc(tree->count, sizeof *points);
    if (!points) return sw_fail_memory(err);
    const double deepest = lay_out(tree, points), foot = MARGIN + ROW * (double)tree->leaves;
    double width = MARGIN + TREE_WIDTH;
    for (size_t i = 0; i < tree->count; i++)
        if (tree->nodes[i].name) width = fmax(width, points[i].x + label_width(tree->nodes[i].name));
    sw_svg svg = sw_svg_begin(width + MARGIN, foot + FOOT, "Tree");
    (isnan(tree->nodes[0].age) ? draw_scale_bar : draw_time_axis)(&svg, deepest, foot);
    draw_branches(&svg, tree, points);
    for (size_t i = 0; i < tree->count; i++) {
        const swathe_tree_node *node = &tree->nodes[i];
        if (node->name) sw_svg_text(&svg, points[i].x + LABEL_GAP, points[i].y + 4, (sw_svg_font){0}, "%s", node->name);
        else if (!isnan(node->support))
            sw_svg_text(&svg, points[i].x - 2, points[i].y - 3,
                        (sw_svg_font){.size = 9, .anchor = SW_SVG_END, .colour = sw_svg_colour(0)}, "%.0f",
                        100 * node->support);
    }
    free(points);
    return sw_svg_save(&svg, path, err);
}
