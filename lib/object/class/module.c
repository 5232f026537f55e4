/* Module objects. Their attributes are found in attribute.c, as they are not a type's. */
#include "object/class/module.h"

#include "object/class/annotations.h"
#include "object/container/dict.h"
#include "object/text/str.h"

mpy__module_object *mpy__module_object_new(mpy_vm *vm, mpy__obj name)
{
    mpy__module_object *self = mpy__object_new(vm, &mpy__type_module, sizeof *self);
    self->globals = mpy__dict_new(vm, 0);
    mpy__dict_set(vm, self->globals, MPY_QSTR___name__, name);
    return self;
}

static mpy__obj module_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    mpy__dict *globals = mpy__dict_new(vm, 0);
    mpy__module_object *self = mpy__object_new(vm, type, sizeof *self);
    self->globals = globals;
    return MPY__OBJ(self);
}

static mpy__dict *globals_of(mpy__obj self)
{
    return ((const mpy__module_object *)mpy__pointer(self))->globals;
}

static void module_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { MPY_QSTR_name, MPY_QSTR_doc } };
    mpy__obj values[] = { MPY__NULL, MPY__NULL };
    mpy__bind_args(vm, args, &signature, values);
    mpy__dict_set(vm, globals_of(self), MPY_QSTR___name__, mpy__name_of(vm, values[0]));
    if (values[1] != MPY__NULL)
        mpy__dict_set(vm, globals_of(self), MPY_QSTR___doc__, values[1]);
}

static void module_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                         mpy__writer *out)
{
    mpy__obj name = mpy__dict_get(vm, globals_of(self), MPY_QSTR___name__);
    mpy__obj file = mpy__dict_get(vm, globals_of(self), MPY_QSTR___file__);
    mpy__write_string(out, "<module ");
    mpy__print(vm, name ? name : MPY__EMPTY_STR, MPY__PRINT_REPR, out);
    if (file != MPY__NULL) {
        mpy__write_string(out, " from ");
        mpy__print(vm, file, MPY__PRINT_REPR, out);
    }
    mpy__write_byte(out, '>');
}

static mpy__obj load_member(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__module_object *module = mpy__pointer(self);
    return module->load_member ? module->load_member(vm, self, name) : MPY__NULL;
}

mpy__dict *mpy__module_members(mpy_vm *vm, mpy__obj module)
{
    load_member(vm, module, MPY__NULL);
    return globals_of(module);
}

static mpy__obj module_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    if (name == MPY_QSTR___annotate__ || name == MPY_QSTR___annotations__)
        return mpy__module_get_annotations(vm, globals_of(self), name);
    if (name == MPY_QSTR___doc__)
        return MPY__NONE;
    return name == MPY_QSTR___dict__ ? MPY__OBJ(mpy__module_members(vm, self))
                                     : load_member(vm, self, name);
}

static bool module_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    if (name == MPY_QSTR___class__ || name == MPY_QSTR___dict__)
        return false;
    if (value == MPY__NULL)
        return mpy__dict_remove(vm, globals_of(self), name) != MPY__NULL;
    const mpy__module_object *module = mpy__pointer(self);
    if (module->is_closed && mpy__dialect_closes_built_in_modules(vm->dialect) &&
        !mpy__dict_find(vm, module->globals, name) && !load_member(vm, self, name))
        return false;
    mpy__dict_set(vm, module->globals, name, value);
    return true;
}

const mpy__type mpy__type_module = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_module,
    .layout = MPY__LAYOUT_MODULE,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .make = module_make,
    .init = module_init,
    .print = module_print,
    .get_attr = module_get_attr,
    .set_attr = module_set_attr,
};
