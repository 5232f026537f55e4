/* How each format lays pixels out in bytes, and what works on whole rectangles of them. */
#include "stdlib/framebuf/canvas.h"

static const uint8_t bits_per_pixel[MPY__PIXEL_FORMAT_COUNT] = {
    [MPY__MONO_VLSB] = 1, [MPY__MONO_HLSB] = 1, [MPY__MONO_HMSB] = 1, [MPY__GS2_HMSB] = 2,
    [MPY__GS4_HMSB] = 4,  [MPY__GS8] = 8,       [MPY__RGB565] = 16,
};

/* The bytes that so many pixels take side by side. */
static size_t size_across(mpy__pixel_format format, int64_t pixels)
{
    return format == MPY__MONO_VLSB ? (size_t)pixels
                                    : ((size_t)pixels * bits_per_pixel[format] + 7) / 8;
}

mpy__canvas mpy__canvas_over(mpy_vm *vm, mpy__view view, mpy__point size, int64_t format,
                             int64_t stride)
{
    if (format < 0 || format >= MPY__PIXEL_FORMAT_COUNT)
        mpy__raise(vm, &mpy__type_ValueError, "invalid format");
    if (size.x < 1 || size.y < 1 || stride < size.x ||
        MPY__MAX(stride, size.y) > MPY__MAX_CANVAS_SIDE)
        mpy__raise(vm, &mpy__type_ValueError, "invalid width, height or stride");
    mpy__canvas canvas = { view, size.x, size.y, 0, (mpy__pixel_format)format };
    canvas.row_size = size_across(canvas.format, stride);
    size_t last_row = (size_t)(size.y - 1) / (format == MPY__MONO_VLSB ? 8 : 1);
    size_t needed = last_row * canvas.row_size + size_across(canvas.format, size.x);
    if (view.size < needed)
        mpy__raise(vm, &mpy__type_ValueError, "buffer too small: %zu bytes are needed", needed);
    return canvas;
}

typedef struct pixel_place {
    uint8_t *byte;
    unsigned shift;
    unsigned bits;
} pixel_place;

MPY__INLINE pixel_place place_of(const mpy__canvas *canvas, mpy__point at)
{
    MPY__ASSERT(mpy__canvas_holds(canvas, at));
    size_t x = (size_t)at.x, y = (size_t)at.y;
    unsigned bits = bits_per_pixel[canvas->format];
    if (canvas->format == MPY__MONO_VLSB)
        return (pixel_place){ canvas->view.bytes + y / 8 * canvas->row_size + x, y % 8, bits };
    unsigned shift = x * bits % 8;
    /* In these two the leftmost pixel of a byte has its highest bits. */
    if (canvas->format == MPY__MONO_HLSB || canvas->format == MPY__GS4_HMSB)
        shift = 8 - bits - shift;
    return (pixel_place){ canvas->view.bytes + y * canvas->row_size + x * bits / 8, shift, bits };
}

uint32_t mpy__canvas_get(const mpy__canvas *canvas, mpy__point at)
{
    pixel_place place = place_of(canvas, at);
    if (place.bits == 16)
        return place.byte[0] | (uint32_t)place.byte[1] << 8;
    return (uint32_t)*place.byte >> place.shift & ((1U << place.bits) - 1);
}

MPY__INLINE void put(const mpy__canvas *canvas, mpy__point at, uint32_t colour)
{
    pixel_place place = place_of(canvas, at);
    if (place.bits == 16) {
        place.byte[0] = (uint8_t)colour;
        place.byte[1] = (uint8_t)(colour >> 8);
        return;
    }
    uint32_t mask = ((1U << place.bits) - 1) << place.shift;
    uint32_t value = place.bits == 1 ? colour != 0 : colour;
    *place.byte = (uint8_t)((*place.byte & ~mask) | (value << place.shift & mask));
}

void mpy__draw_point(const mpy__pen *pen, mpy__point at)
{
    mpy__charge(pen->vm, 1);
    if (mpy__canvas_holds(pen->canvas, at))
        put(pen->canvas, at, pen->colour);
}

/* From `start` up to but not including `end`. An empty one has no rows. */
typedef struct area {
    mpy__point start;
    mpy__point end;
} area;

static area clip(const mpy__canvas *canvas, mpy__point corner, mpy__point size)
{
    area visible = {
        { MPY__MAX(corner.x, 0), MPY__MAX(corner.y, 0) },
        { MPY__MIN(corner.x + size.x, canvas->width), MPY__MIN(corner.y + size.y, canvas->height) },
    };
    return visible.start.x < visible.end.x ? visible : (area){ 0 };
}

static void charge_row(mpy_vm *vm, const area *visible)
{
    enum { PIXELS_PER_STEP = 4 };
    mpy__charge(vm, 1 + (size_t)(visible->end.x - visible->start.x) / PIXELS_PER_STEP);
}

void mpy__draw_box(const mpy__pen *pen, mpy__point corner, mpy__point size)
{
    const mpy__canvas canvas = *pen->canvas; /* A copy, which stores to pixels cannot alias. */
    area box = clip(&canvas, corner, size);
    for (int64_t y = box.start.y; y < box.end.y; y++) {
        charge_row(pen->vm, &box);
        for (int64_t x = box.start.x; x < box.end.x; x++)
            put(&canvas, (mpy__point){ x, y }, pen->colour);
    }
}

/* Each pixel is read before it is overwritten, as the walk goes against the shift. */
void mpy__canvas_scroll(mpy_vm *vm, const mpy__canvas *canvas, mpy__point shift)
{
    area target = clip(canvas, shift, (mpy__point){ canvas->width, canvas->height });
    for (int64_t row = 0; row < target.end.y - target.start.y; row++) {
        int64_t y = shift.y > 0 ? target.end.y - 1 - row : row;
        charge_row(vm, &target);
        for (int64_t column = 0; column < target.end.x - target.start.x; column++) {
            int64_t x = shift.x > 0 ? target.end.x - 1 - column : column;
            put(canvas, (mpy__point){ x, y },
                mpy__canvas_get(canvas, (mpy__point){ x - shift.x, y - shift.y }));
        }
    }
}

/* A colour that the palette is too short for becomes 0. */
static uint32_t translate(const mpy__canvas *palette, uint32_t colour)
{
    mpy__point entry = { colour, 0 };
    return mpy__canvas_holds(palette, entry) ? mpy__canvas_get(palette, entry) : 0;
}

void mpy__canvas_copy(mpy_vm *vm, const mpy__canvas *canvas, const mpy__canvas *source,
                      mpy__point corner, int64_t key, const mpy__canvas *palette)
{
    area target = clip(canvas, corner, (mpy__point){ source->width, source->height });
    for (int64_t y = target.start.y; y < target.end.y; y++) {
        charge_row(vm, &target);
        for (int64_t x = target.start.x; x < target.end.x; x++) {
            uint32_t colour = mpy__canvas_get(source, (mpy__point){ x - corner.x, y - corner.y });
            if (palette)
                colour = translate(palette, colour);
            if (colour != key)
                put(canvas, (mpy__point){ x, y }, colour);
        }
    }
}
