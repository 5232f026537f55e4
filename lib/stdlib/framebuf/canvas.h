/*
 * Pixels in a buffer, and drawing on them. Every function clips to the canvas and charges for the
 * pixels that it handles. None allocates, except to fill a polygon of many corners.
 */
#pragma once

#include "runtime/object.h"

/* The numbers are those of the module's constants. */
typedef enum mpy__pixel_format {
    MPY__MONO_VLSB,
    MPY__RGB565,
    MPY__GS4_HMSB,
    MPY__MONO_HLSB,
    MPY__MONO_HMSB,
    MPY__GS2_HMSB,
    MPY__GS8,
    MPY__PIXEL_FORMAT_COUNT,
} mpy__pixel_format;

/* Coordinates and lengths are clamped to the first, so that their products fit in 64 bits. */
enum { MPY__MAX_COORDINATE = 1 << 28, MPY__MAX_CANVAS_SIDE = UINT16_MAX };

/* All zero, it is a valid canvas without pixels. */
typedef struct mpy__canvas {
    mpy__view view;
    int64_t width;
    int64_t height;
    size_t row_size; /* In bytes. For MPY__MONO_VLSB a row is eight pixels high. */
    mpy__pixel_format format;
} mpy__canvas;

typedef struct mpy__point {
    int64_t x;
    int64_t y;
} mpy__point;

/* Where to draw, and in what colour. */
typedef struct mpy__pen {
    mpy_vm *vm;
    const mpy__canvas *canvas;
    uint32_t colour;
} mpy__pen;

/* canvas.c */

/* Raises ValueError unless `view` holds all the pixels. */
mpy__canvas mpy__canvas_over(mpy_vm *vm, mpy__view view, mpy__point size, int64_t format,
                             int64_t stride);

static inline bool mpy__canvas_holds(const mpy__canvas *canvas, mpy__point at)
{
    return at.x >= 0 && at.x < canvas->width && at.y >= 0 && at.y < canvas->height;
}

/* For a point that the canvas holds. */
uint32_t mpy__canvas_get(const mpy__canvas *canvas, mpy__point at);

void mpy__draw_point(const mpy__pen *pen, mpy__point at);
void mpy__draw_box(const mpy__pen *pen, mpy__point corner, mpy__point size);
void mpy__canvas_scroll(mpy_vm *vm, const mpy__canvas *canvas, mpy__point shift);

/* Pixels of the colour `key`, after any `palette` has been applied, are left out. */
void mpy__canvas_copy(mpy_vm *vm, const mpy__canvas *canvas, const mpy__canvas *source,
                      mpy__point corner, int64_t key, const mpy__canvas *palette);

/* shapes.c */

void mpy__draw_line(const mpy__pen *pen, mpy__point from, mpy__point to);

/* Bits 0 to 3 of `quadrants` go anticlockwise from the top right. */
void mpy__draw_ellipse(const mpy__pen *pen, mpy__point centre, mpy__point radii, bool is_filled,
                       unsigned quadrants);

typedef struct mpy__polygon {
    mpy__point origin; /* What the corners are relative to. */
    const mpy__point *corners;
    size_t count;
} mpy__polygon;

void mpy__draw_polygon(const mpy__pen *pen, const mpy__polygon *shape);
void mpy__fill_polygon(const mpy__pen *pen, const mpy__polygon *shape);

/* font.c */

void mpy__draw_text(const mpy__pen *pen, mpy__point corner, mpy__text text);
