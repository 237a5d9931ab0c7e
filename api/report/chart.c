#include "api/report/chart.h"

#include <math.h>

enum { WIDTH = 720, PLOT_HEIGHT = 280, LEFT = 70, RIGHT = 20, TOP = 36, AXIS_HEIGHT = 50 };
enum { LEGEND_COLUMNS = 3, LEGEND_ROW = 18, TICKS = 6 };

/* Okabe and Ito's colours, which tell apart under colour blindness; then the same with dashes. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#444444"};
static const char *const dashes[] = {"none", "7 4", "2 3"};

typedef struct {
    double x, y, low, high;
} point;

typedef struct {
    char *name;
    GArray *points;
} series;

typedef struct {
    bool log;
    double low, high; /* after any logarithm */
    double from_px, to_px;
} axis;

struct pn_chart {
    pn_chart_style style;
    GArray *series;
    axis x, y;
};

void pn_markup(GString *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page, text);
}

pn_chart *pn_chart_new(pn_chart_style style) {
    pn_chart *chart = g_new(pn_chart, 1);
    *chart = (pn_chart){style,
                        g_array_new(false, false, sizeof(series)),
                        {style.log_x, INFINITY, -INFINITY, LEFT, WIDTH - RIGHT},
                        {style.log_y, INFINITY, -INFINITY, TOP + PLOT_HEIGHT, TOP}};
    return chart;
}

/* Takes the next number of an array, and widens the axis to it. NaN if it cannot be drawn. */
static double take(axis *along, const cJSON **item) {
    double value = cJSON_GetNumberValue(*item);
    *item = *item ? (*item)->next : NULL;
    value = along->log ? log10(value) : value;
    if (!(fabs(value) < 1e300))
        return NAN;
    along->low = fmin(along->low, value);
    along->high = fmax(along->high, value);
    return value;
}

static const cJSON *first_of(const cJSON *array) {
    return array ? array->child : NULL;
}

void pn_chart_add(pn_chart *chart, const char *name, const cJSON *x, const cJSON *y,
                  const cJSON *low, const cJSON *high) {
    series added = {g_strdup(name), g_array_new(false, false, sizeof(point))};
    const cJSON *items[] = {first_of(x), first_of(y), first_of(low), first_of(high)};
    while (items[0] && items[1]) {
        point next = {.x = take(&chart->x, &items[0])};
        next.y = take(&chart->y, &items[1]);
        next.low = take(&chart->y, &items[2]);
        next.high = take(&chart->y, &items[3]);
        g_array_append_val(added.points, next);
    }
    g_array_append_val(chart->series, added);
}

static double place(const axis *along, double value) {
    return along->from_px +
           (value - along->low) / (along->high - along->low) * (along->to_px - along->from_px);
}

/* Widens the axis to round numbers, and returns the step between its ticks. */
static double round_off(axis *along) {
    double span = along->high - along->low;
    if (span <= 1e-9 * fabs(along->high) || span < 1e-290) {
        span = fmax(fabs(along->high), 1);
        bool is_share = !along->log && along->low >= 0 && along->high <= 1;
        along->low = is_share ? 0 : along->low - span / 2;
        along->high = is_share ? 1 : along->high + span / 2;
    }
    double decade = pow(10, floor(log10(span / TICKS)));
    double step = decade;
    for (int i = 0; span / step > TICKS; i++)
        step = decade * (const double[]){2, 5, 10, 20}[i];
    step = along->log ? ceil(step) : step;
    along->low = floor(along->low / step + 1e-9) * step;
    along->high = ceil(along->high / step - 1e-9) * step;
    return step;
}

static void draw_axis(GString *page, axis *along, bool vertical) {
    double step = round_off(along);
    long first = lround(along->low / step);
    for (long tick = first; tick <= lround(along->high / step); tick++) {
        double value = (double)tick * step;
        double px = place(along, value);
        double shown = along->log ? pow(10, value) : value;
        if (vertical)
            pn_markup(page,
                      "<path d=\"M%d %.1fH%d\" stroke=\"#ddd\"/>"
                      "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%.7g</text>",
                      LEFT, px, WIDTH - RIGHT, LEFT - 6, px + 4, shown);
        else
            pn_markup(page,
                      "<path d=\"M%.1f %dv%d\" stroke=\"#ddd\"/>"
                      "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">%.7g</text>",
                      px, TOP, PLOT_HEIGHT, px, TOP + PLOT_HEIGHT + 16,
                      px > WIDTH - RIGHT - 1 ? "end" : "middle", shown);
    }
}

static void draw_band(GString *page, const pn_chart *chart, const GArray *points,
                      const char *colour) {
    g_autoptr(GString) outline = g_string_new(NULL);
    for (guint i = 0; i < 2 * points->len; i++) {
        bool back = i >= points->len;
        point at = g_array_index(points, point, back ? 2 * points->len - 1 - i : i);
        if (!isnan(at.x + at.low + at.high))
            g_string_append_printf(outline, "%.1f,%.1f ", place(&chart->x, at.x),
                                   place(&chart->y, back ? at.low : at.high));
    }
    if (outline->len > 0)
        pn_markup(page, "<polygon points=\"%s\" fill=\"%s\" opacity=\"0.15\"/>", outline->str,
                  colour);
}

static void draw_series(GString *page, const pn_chart *chart, guint index) {
    const series *line = &g_array_index(chart->series, series, index);
    const char *colour = colours[index % G_N_ELEMENTS(colours)];
    const char *dash = dashes[index / G_N_ELEMENTS(colours) % G_N_ELEMENTS(dashes)];
    g_autoptr(GString) path = g_string_new(NULL);
    draw_band(page, chart, line->points, colour);
    bool down = false;
    for (guint i = 0; i < line->points->len; i++) {
        point at = g_array_index(line->points, point, i);
        double x = place(&chart->x, at.x);
        double y = place(&chart->y, at.y);
        if (!isnan(x + y) && down && chart->style.stairs)
            g_string_append_printf(path, "H%.1fV%.1f", x, y);
        else if (!isnan(x + y))
            g_string_append_printf(path, "%c%.1f %.1f", down ? 'L' : 'M', x, y);
        down = !isnan(x + y);
        if (down && chart->style.markers)
            pn_markup(page, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"/>", x, y, colour);
    }
    int x = LEFT + (int)(index % LEGEND_COLUMNS) * (WIDTH - LEFT) / LEGEND_COLUMNS;
    int y = TOP + PLOT_HEIGHT + AXIS_HEIGHT + (int)(index / LEGEND_COLUMNS) * LEGEND_ROW + 6;
    pn_markup(page,
              "<path d=\"%sM%d %dh22\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.8\" "
              "stroke-dasharray=\"%s\"/><text x=\"%d\" y=\"%d\">%s</text>",
              path->str, x, y, colour, dash, x + 27, y + 4, line->name);
}

static void draw(GString *page, pn_chart *chart) {
    int rows = ((int)chart->series->len + LEGEND_COLUMNS - 1) / LEGEND_COLUMNS;
    int height = TOP + PLOT_HEIGHT + AXIS_HEIGHT + rows * LEGEND_ROW + 4;
    pn_markup(
        page,
        "<figure><svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" role=\"img\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\"><title>%s</title>"
        "<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>"
        "<text x=\"%d\" y=\"20\" font-size=\"14\" font-weight=\"bold\">%s</text>"
        "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>"
        "<text transform=\"translate(14 %d) rotate(-90)\" text-anchor=\"middle\">%s</text>",
        WIDTH, height, chart->style.title, WIDTH, height, LEFT, chart->style.title,
        (LEFT + WIDTH - RIGHT) / 2, TOP + PLOT_HEIGHT + 36, chart->style.x_label,
        TOP + PLOT_HEIGHT / 2, chart->style.y_label);
    draw_axis(page, &chart->x, false);
    draw_axis(page, &chart->y, true);
    for (guint i = 0; i < chart->series->len; i++)
        draw_series(page, chart, i);
    g_string_append(page, "</svg></figure>\n");
}

void pn_chart_finish(pn_chart *chart, GString *page) {
    if (chart->x.low <= chart->x.high && chart->y.low <= chart->y.high)
        draw(page, chart);
    for (guint i = 0; i < chart->series->len; i++) {
        g_free(g_array_index(chart->series, series, i).name);
        g_array_unref(g_array_index(chart->series, series, i).points);
    }
    g_array_unref(chart->series);
    g_free(chart);
}
