/* The framebuf module: the arguments of FrameBuffer's methods. canvas.h does the drawing. */
#include "object/buffer/array.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "stdlib/framebuf/canvas.h"
#include "stdlib/modules.h"
#include "stdlib/support.h"

typedef struct frame_buffer {
    const mpy__type *type;
    mpy__canvas canvas;
} frame_buffer;

static const mpy__type frame_buffer_type;

/* Converting an argument may run __init__ again, but any canvas that it leaves is valid. */
static const mpy__canvas *canvas_of(mpy_vm *vm, mpy__obj value)
{
    return &((const frame_buffer *)mpy__expect(vm, value, &frame_buffer_type))->canvas;
}

static int64_t coordinate(mpy_vm *vm, mpy__obj value)
{
    int64_t number = mpy__expect_clamped_int(vm, value);
    return MPY__MAX(-MPY__MAX_COORDINATE, MPY__MIN(number, MPY__MAX_COORDINATE));
}

static mpy__point point_at(mpy_vm *vm, const mpy__obj *pair)
{
    int64_t x = coordinate(vm, pair[0]);
    return (mpy__point){ x, coordinate(vm, pair[1]) };
}

static mpy__pen pen_of(mpy_vm *vm, mpy__obj self, mpy__obj colour)
{
    return (mpy__pen){ vm, canvas_of(vm, self), (uint32_t)mpy__expect_int(vm, colour) };
}

/* (buffer, width, height, format[, stride]) */
static mpy__canvas canvas_from(mpy_vm *vm, mpy__view view, size_t argc, const mpy__obj *argv)
{
    mpy__point size = point_at(vm, argv + 1);
    int64_t format = mpy__expect_int(vm, argv[3]);
    return mpy__canvas_over(vm, view, size, format, argc > 4 ? coordinate(vm, argv[4]) : size.x);
}

static mpy__obj frame_buffer_make(mpy_vm *vm, const mpy__type *type,
                                  MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__object_new(vm, type, sizeof(frame_buffer)));
}

static void frame_buffer_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy__check_args(vm, args, 4, 5);
    mpy__view view = mpy__expect_writable_view(vm, args->values[0]);
    MPY__STORE(vm, ((frame_buffer *)mpy__pointer(self))->canvas,
               canvas_from(vm, view, args->count, args->values));
}

static bool frame_buffer_view(mpy_vm *vm, mpy__obj self, mpy__view *view)
{
    *view = canvas_of(vm, self)->view;
    return view->writable; /* It is not until __init__ has run. */
}

/* fill(colour) */
static mpy__obj fill(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__pen pen = pen_of(vm, argv[0], argv[1]);
    mpy__draw_box(&pen, (mpy__point){ 0 }, (mpy__point){ pen.canvas->width, pen.canvas->height });
    return MPY__NONE;
}

/* pixel(x, y[, colour]) */
static mpy__obj pixel(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__point at = point_at(vm, argv + 1);
    const mpy__canvas *canvas = canvas_of(vm, argv[0]);
    if (!mpy__canvas_holds(canvas, at))
        return MPY__NONE;
    if (argc == 3)
        return mpy__small(mpy__canvas_get(canvas, at));
    mpy__pen pen = pen_of(vm, argv[0], argv[3]);
    mpy__draw_point(&pen, at);
    return MPY__NONE;
}

/* fill_rect(x, y, width, height, colour) */
static mpy__obj fill_rect(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__pen pen = pen_of(vm, argv[0], argv[5]);
    mpy__point corner = point_at(vm, argv + 1);
    mpy__draw_box(&pen, corner, point_at(vm, argv + 3));
    return MPY__NONE;
}

/* hline(x, y, width, colour) */
static mpy__obj hline(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return fill_rect(vm, 6,
                     (mpy__obj[]){ argv[0], argv[1], argv[2], argv[3], mpy__small(1), argv[4] });
}

/* vline(x, y, height, colour) */
static mpy__obj vline(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return fill_rect(vm, 6,
                     (mpy__obj[]){ argv[0], argv[1], argv[2], mpy__small(1), argv[3], argv[4] });
}

/* rect(x, y, width, height, colour[, filled]) */
static mpy__obj rect(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (argc > 6 && mpy__is_true(vm, argv[6]))
        return fill_rect(vm, 6, argv);
    mpy__pen pen = pen_of(vm, argv[0], argv[5]);
    mpy__point corner = point_at(vm, argv + 1);
    mpy__point size = point_at(vm, argv + 3);
    mpy__point row = { size.x, 1 }, column = { 1, size.y };
    mpy__draw_box(&pen, corner, row);
    mpy__draw_box(&pen, corner, column);
    mpy__draw_box(&pen, (mpy__point){ corner.x, corner.y + size.y - 1 }, row);
    mpy__draw_box(&pen, (mpy__point){ corner.x + size.x - 1, corner.y }, column);
    return MPY__NONE;
}

/* line(x1, y1, x2, y2, colour) */
static mpy__obj line(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__pen pen = pen_of(vm, argv[0], argv[5]);
    mpy__point from = point_at(vm, argv + 1);
    mpy__draw_line(&pen, from, point_at(vm, argv + 3));
    return MPY__NONE;
}

/* ellipse(x, y, x_radius, y_radius, colour[, filled[, quadrants]]) */
static mpy__obj ellipse(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__pen pen = pen_of(vm, argv[0], argv[5]);
    mpy__point centre = point_at(vm, argv + 1);
    mpy__point radii = point_at(vm, argv + 3);
    bool is_filled = argc > 6 && mpy__is_true(vm, argv[6]);
    unsigned quadrants = argc > 7 ? (unsigned)mpy__expect_int(vm, argv[7]) : ~0U;
    mpy__draw_ellipse(&pen, centre, radii, is_filled, quadrants);
    return MPY__NONE;
}

/* poly(x, y, coordinates, colour[, filled]) */
static mpy__obj poly(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__pen pen = pen_of(vm, argv[0], argv[4]);
    mpy__point origin = point_at(vm, argv + 1);
    mpy__view view = mpy__expect_view(vm, argv[3]);
    mpy__elements numbers = mpy__elements_of_view(&view);
    size_t count = numbers.count / 2;
    mpy__point room[32];
    mpy__point *corners = count <= MPY__COUNT(room)
                              ? room
                              : mpy__new_bytes(vm, mpy__array_size(0, count, sizeof *room));
    for (size_t i = 0; i < count; i++) {
        mpy__charge(vm, 2);
        corners[i].x = coordinate(vm, mpy__element_at(vm, &numbers, 2 * i));
        corners[i].y = coordinate(vm, mpy__element_at(vm, &numbers, 2 * i + 1));
    }
    bool is_filled = argc > 5 && mpy__is_true(vm, argv[5]);
    (is_filled ? mpy__fill_polygon : mpy__draw_polygon)(&pen,
                                                        &(mpy__polygon){ origin, corners, count });
    return MPY__NONE;
}

/* text(string, x, y[, colour]) */
static mpy__obj text(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__pen pen = pen_of(vm, argv[0], argc > 4 ? argv[4] : mpy__small(1));
    mpy__point corner = point_at(vm, argv + 2);
    mpy__draw_text(&pen, corner, mpy__expect_data(vm, argv[1]));
    return MPY__NONE;
}

/* scroll(x_step, y_step) */
static mpy__obj scroll(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__point shift = point_at(vm, argv + 1);
    mpy__canvas_scroll(vm, canvas_of(vm, argv[0]), shift);
    return MPY__NONE;
}

/* A FrameBuffer, or the arguments for one in a tuple or list. That buffer may be read-only. */
static mpy__canvas source_canvas(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_tuple(value) && !mpy__has_layout(value, MPY__LAYOUT_LIST))
        return *canvas_of(vm, value);
    const mpy__tuple *parts = mpy__tuple_from(vm, value);
    if (parts->count != 4 && parts->count != 5)
        mpy__raise(vm, &mpy__type_ValueError, "expected (buffer, width, height, format[, stride])");
    return canvas_from(vm, mpy__expect_data_view(vm, parts->items[0]), parts->count, parts->items);
}

/* blit(source, x, y[, key[, palette]]) */
static mpy__obj blit(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__canvas source = source_canvas(vm, argv[1]);
    mpy__point corner = point_at(vm, argv + 2);
    int64_t key = argc > 4 ? mpy__expect_int(vm, argv[4]) : -1;
    bool has_palette = argc > 5 && argv[5] != MPY__NONE;
    mpy__canvas palette = has_palette ? source_canvas(vm, argv[5]) : (mpy__canvas){ 0 };
    mpy__canvas_copy(vm, canvas_of(vm, argv[0]), &source, corner, key,
                     has_palette ? &palette : NULL);
    return MPY__NONE;
}

static const mpy__builtin methods[] = {
    MPY__METHOD(MPY_QSTR_blit, blit, 4, 6),
    MPY__METHOD(MPY_QSTR_ellipse, ellipse, 6, 8),
    MPY__METHOD(MPY_QSTR_fill, fill, 2, 2),
    MPY__METHOD(MPY_QSTR_fill_rect, fill_rect, 6, 6),
    MPY__METHOD(MPY_QSTR_hline, hline, 5, 5),
    MPY__METHOD(MPY_QSTR_line, line, 6, 6),
    MPY__METHOD(MPY_QSTR_pixel, pixel, 3, 4),
    MPY__METHOD(MPY_QSTR_poly, poly, 5, 6),
    MPY__METHOD(MPY_QSTR_rect, rect, 6, 7),
    MPY__METHOD(MPY_QSTR_scroll, scroll, 3, 3),
    MPY__METHOD(MPY_QSTR_text, text, 4, 5),
    MPY__METHOD(MPY_QSTR_vline, vline, 5, 5),
    { 0 },
};

static const mpy__type frame_buffer_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_FrameBuffer,
    .module = MPY_QSTR_framebuf,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = methods,
    .make = frame_buffer_make,
    .init = frame_buffer_init,
    .view = frame_buffer_view,
};

/* FrameBuffer1(buffer, width, height[, stride]), which drivers from before the formats call. */
static mpy__obj monochrome_new(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj arguments[] = { argv[0], argv[1], argv[2], mpy__small(MPY__MONO_VLSB),
                             argv[argc > 3 ? 3 : 1] };
    return mpy__call(vm, MPY__OBJ(&frame_buffer_type), MPY__COUNT(arguments), arguments);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_FrameBuffer1, monochrome_new, 3, 4),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_FrameBuffer, .object = &frame_buffer_type },
    { MPY_QSTR_MONO_VLSB, .value = MPY__SMALL(MPY__MONO_VLSB) },
    { MPY_QSTR_MVLSB, .value = MPY__SMALL(MPY__MONO_VLSB) },
    { MPY_QSTR_MONO_HLSB, .value = MPY__SMALL(MPY__MONO_HLSB) },
    { MPY_QSTR_MONO_HMSB, .value = MPY__SMALL(MPY__MONO_HMSB) },
    { MPY_QSTR_GS2_HMSB, .value = MPY__SMALL(MPY__GS2_HMSB) },
    { MPY_QSTR_GS4_HMSB, .value = MPY__SMALL(MPY__GS4_HMSB) },
    { MPY_QSTR_GS8, .value = MPY__SMALL(MPY__GS8) },
    { MPY_QSTR_RGB565, .value = MPY__SMALL(MPY__RGB565) },
    { 0 },
};

const mpy__module_definition mpy__module_framebuf = {
    .name = MPY_QSTR_framebuf,
    .functions = functions,
    .members = members,
};
