/* Lines, ellipses and polygons. They cover the same pixels as on a board. */
#include "stdlib/framebuf/canvas.h"

#include "base/wide.h"

static mpy__point transposed_if(bool condition, mpy__point point)
{
    return condition ? (mpy__point){ point.y, point.x } : point;
}

static int64_t magnitude(int64_t number)
{
    return number < 0 ? -number : number;
}

/* Lines */

/* `rise * distance / run` to the nearest integer, with halves away from zero. */
static int64_t rise_after(int64_t distance, int64_t rise, int64_t run)
{
    int64_t size = run == 0 ? 0 : (2 * distance * magnitude(rise) + run) / (2 * run);
    return rise < 0 ? -size : size;
}

/* One pixel for each visible column, after turning a steep line on its side. */
void mpy__draw_line(const mpy__pen *pen, mpy__point from, mpy__point to)
{
    bool is_steep = magnitude(to.y - from.y) > magnitude(to.x - from.x);
    from = transposed_if(is_steep, from);
    to = transposed_if(is_steep, to);
    int64_t columns = is_steep ? pen->canvas->height : pen->canvas->width;
    int64_t last = MPY__MIN(MPY__MAX(from.x, to.x), columns - 1);
    for (int64_t x = MPY__MAX(MPY__MIN(from.x, to.x), 0); x <= last; x++) {
        int64_t rise = rise_after(magnitude(x - from.x), to.y - from.y, magnitude(to.x - from.x));
        mpy__draw_point(pen, transposed_if(is_steep, (mpy__point){ x, from.y + rise }));
    }
}

/* Ellipses */

typedef struct ellipse {
    const mpy__pen *pen;
    mpy__point centre;
    bool is_filled;
    unsigned quadrants;
} ellipse;

/* Draws the point at `offset` in each quadrant, or the row from the axis out to it. */
static void mirror(const ellipse *shape, mpy__point offset)
{
    static const mpy__point signs[] = { { 1, -1 }, { -1, -1 }, { -1, 1 }, { 1, 1 } };
    mpy__charge(shape->pen->vm, 2);
    for (size_t i = 0; i < MPY__COUNT(signs); i++) {
        if (!(shape->quadrants >> i & 1))
            continue;
        mpy__point edge = { shape->centre.x + signs[i].x * offset.x,
                            shape->centre.y + signs[i].y * offset.y };
        if (shape->is_filled)
            mpy__draw_box(shape->pen, (mpy__point){ MPY__MIN(edge.x, shape->centre.x), edge.y },
                          (mpy__point){ offset.x + 1, 1 });
        else
            mpy__draw_point(shape->pen, edge);
    }
}

/* Of two numbers that are not negative. */
static mpy__wide product(int64_t a, int64_t b)
{
    return mpy__wide_product((uint64_t)a, (uint64_t)b);
}

/* Positive outside the ellipse, and negative inside. */
static mpy__wide excess(mpy__point radii, int64_t x, int64_t y)
{
    mpy__wide across = product(x * x, radii.y * radii.y), down = product(y * y, radii.x * radii.x);
    int64_t limit = radii.x * radii.y;
    return mpy__wide_subtract(mpy__wide_add(across, down), product(limit, limit));
}

static bool is_steep(mpy__point radii, mpy__point at)
{
    return at.x >= 0 &&
           !mpy__wide_is_less(product(at.x, radii.y * radii.y), product(at.y, radii.x * radii.x));
}

/* The arc from the end of one axis to where its slope is 1, with one pixel in each row. */
static void trace_arc(const ellipse *shape, mpy__point radii, bool is_transposed)
{
    radii = transposed_if(is_transposed, radii);
    for (mpy__point at = { radii.x, 0 }; at.y <= radii.y && is_steep(radii, at);) {
        mirror(shape, transposed_if(is_transposed, at));
        at.y++;
        mpy__wide both = mpy__wide_add(excess(radii, at.x, at.y), excess(radii, at.x - 1, at.y));
        if (mpy__wide_is_negative(mpy__wide_negate(both)))
            at.x--;
    }
}

void mpy__draw_ellipse(const mpy__pen *pen, mpy__point centre, mpy__point radii, bool is_filled,
                       unsigned quadrants)
{
    if (radii.x < 0 || radii.y < 0)
        return;
    ellipse shape = { pen, centre, is_filled, quadrants };
    trace_arc(&shape, radii, false);
    trace_arc(&shape, radii, true);
}

/* Polygons */

static mpy__point moved(mpy__point point, mpy__point by)
{
    return (mpy__point){ point.x + by.x, point.y + by.y };
}

/*
 * The pixel where an edge crosses row `y`. To match a board's drawings, this counts in 32nds of a
 * pixel and drops fractions towards zero.
 */
static int64_t crossing(mpy__point from, mpy__point to, int64_t y)
{
    enum { PIXEL = 32 };
    /* It divides in two parts, as the area in 32nds could overflow. */
    int64_t area = (to.x - from.x) * (y - from.y), height = to.y - from.y;
    int64_t offset = area / height * PIXEL + area % height * PIXEL / height;
    return (from.x * PIXEL + offset + PIXEL / 2) / PIXEL;
}

static void draw_span(const mpy__pen *pen, const mpy__polygon *shape, int64_t y, int64_t one_end,
                      int64_t other_end)
{
    mpy__draw_box(pen, moved((mpy__point){ MPY__MIN(one_end, other_end), y }, shape->origin),
                  (mpy__point){ magnitude(other_end - one_end) + 1, 1 });
}

static void insert_sorted(mpy_vm *vm, int64_t *sorted, size_t count, int64_t value)
{
    size_t place = count;
    for (; place > 0 && sorted[place - 1] > value; place--)
        sorted[place] = sorted[place - 1];
    sorted[place] = value;
    mpy__charge(vm, (count - place) / 4);
}

/*
 * The even-odd rule. An edge crosses the rows from its top to just above its bottom, so that a
 * corner between two edges counts once. What it has in its bottom row is drawn directly.
 */
static void fill_row(const mpy__pen *pen, const mpy__polygon *shape, int64_t y, int64_t *crossings)
{
    size_t found = 0;
    for (size_t i = 0; i < shape->count; i++) {
        mpy__point from = shape->corners[(i + 1) % shape->count], to = shape->corners[i];
        mpy__charge(pen->vm, 1);
        if ((from.y <= y) != (to.y <= y))
            insert_sorted(pen->vm, crossings, found++, crossing(from, to, y));
        else if (from.y == y || to.y == y)
            draw_span(pen, shape, y, from.y == y ? from.x : to.x, to.y == y ? to.x : from.x);
    }
    for (size_t i = 0; i + 1 < found; i += 2)
        draw_span(pen, shape, y, crossings[i], crossings[i + 1]);
}

void mpy__fill_polygon(const mpy__pen *pen, const mpy__polygon *shape)
{
    int64_t room[32];
    int64_t *crossings = shape->count <= MPY__COUNT(room)
                             ? room
                             : mpy__new_bytes(pen->vm, shape->count * sizeof *room);
    int64_t top = INT64_MAX, bottom = INT64_MIN;
    for (size_t i = 0; i < shape->count; i++) {
        top = MPY__MIN(top, shape->corners[i].y);
        bottom = MPY__MAX(bottom, shape->corners[i].y);
    }
    bottom = MPY__MIN(bottom, pen->canvas->height - 1 - shape->origin.y);
    for (int64_t y = MPY__MAX(top, -shape->origin.y); y <= bottom; y++)
        fill_row(pen, shape, y, crossings);
}

void mpy__draw_polygon(const mpy__pen *pen, const mpy__polygon *shape)
{
    for (size_t i = 0; i < shape->count; i++) {
        mpy__charge(pen->vm, 1);
        mpy__draw_line(pen, moved(shape->corners[(i + 1) % shape->count], shape->origin),
                       moved(shape->corners[i], shape->origin));
    }
}
