#include "bench/chart.h"

#include "base/file.h"
#include "bench/peer.h"

enum { WIDTH = 680, LEFT = 100, SPAN = 520, TOP = 60, ROW = 34, BAR = 13 };
#define KJIT_COLOUR "#1f6fb5"
#define PEER_COLOUR "#b8b8b8"

static void add_bar(Buffer *svg, size_t y, double speed, double scale, const char *colour) {
    buffer_printf(svg, "<rect x='%d' y='%zu' width='%.1f' height='%d' fill='%s'/><text x='%.1f' y='%zu'>%.2fx</text>\n",
                  LEFT, y, speed * scale, BAR, colour, LEFT + speed * scale + 5, y + BAR - 2, speed);
}

void chart_write(const char *path, const char *device, const Bar *bars, size_t count) {
    Buffer svg = {0};
    double fastest = 1;
    size_t bottom = TOP + ROW * count;
    for (const Bar *bar = bars; bar < bars + count; bar++) {
        if (bar->speed > fastest) fastest = bar->speed;
        if (bar->restricted_speed > fastest) fastest = bar->restricted_speed;
    }
    buffer_printf(
        &svg,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%zu' font-family='sans-serif' font-size='12'>\n"
        "<rect width='100%%' height='100%%' fill='white'/>\n"
        "<text x='10' y='22' font-size='15'>Speed over nvcc -O3 on the same source (%s)</text>\n"
        "<rect x='100' y='34' width='12' height='12' fill='" KJIT_COLOUR "'/><text x='117' y='45'>kjit</text>\n"
        "<rect x='160' y='34' width='12' height='12' fill='" PEER_COLOUR
        "'/><text x='177' y='45'>nvcc with __restrict__ added</text>\n",
        WIDTH, bottom + 24, device);
    for (size_t i = 0; i < count; i++) {
        size_t y = TOP + ROW * i;
        buffer_printf(&svg, "<text x='%d' y='%zu' text-anchor='end'>%s</text>\n", LEFT - 8, y + BAR + 4, bars[i].name);
        add_bar(&svg, y, bars[i].speed, SPAN / fastest, KJIT_COLOUR);
        add_bar(&svg, y + BAR + 1, bars[i].restricted_speed, SPAN / fastest, PEER_COLOUR);
    }
    double even = LEFT + SPAN / fastest;
    buffer_printf(&svg,
                  "<path d='M%.1f %dV%zu' stroke='black' stroke-dasharray='3'/><text x='%.1f' y='%zu' "
                  "text-anchor='middle'>nvcc</text>\n</svg>\n",
                  even, TOP - 4, bottom, even, bottom + 14);
    if (svg.failed || file_publish(path, buffer_bytes(&svg), 0644)) give_up("cannot write %s", path);
    buffer_free(&svg);
}
