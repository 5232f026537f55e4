/**
 * @file
 * Giving scripts functions, modules and classes of the host's own. vm.h lists the statuses.
 */
#ifndef LIBMPY_EXTEND_H
#define LIBMPY_EXTEND_H

#include <libmpy/value.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A function that Python calls. It may call back into the VM, and must return normally: no C++
 * exception or longjmp() may leave it, and the library never unwinds through it.
 *
 * To raise, return what mpy_vm_raise() or another failed call on `vm` returned. Any other failure
 * becomes an exception that describes the status.
 *
 * @param arguments  Released when it returns, like `keywords`. See mpy_value_keep().
 * @param keywords  A dict, or 0 if there are none.
 * @param[out] result  A handle, which the VM releases. Leave it 0 to return None.
 */
typedef mpy_status (*mpy_function_fn)(void *userdata, mpy_vm *vm, const mpy_value *arguments,
                                      size_t count, mpy_value keywords, mpy_value *result);

/**
 * Frees user data once, when its object dies or the VM is reset or freed. It may release handles,
 * but not otherwise use the VM.
 */
typedef void (*mpy_finalise_fn)(void *userdata);

/** Bits for mpy_function_options.flags. */
enum {
    MPY_FUNCTION_VARIADIC = 1, /**< Accepts more positional arguments than `arity`. */
    MPY_FUNCTION_KEYWORDS = 2  /**< Accepts keyword arguments. */
};

/** Describes a function. */
typedef struct mpy_function_options {
    size_t size;              /**< sizeof(mpy_function_options) as you compiled it. */
    const char *name;         /**< For repr() and messages. */
    mpy_function_fn call;     /**< Required. */
    void *userdata;           /**< Passed to `call` and `finalise`. */
    mpy_finalise_fn finalise; /**< Optional. Never called if making the function fails. */
    uint32_t arity;           /**< The number of positional arguments, `self` included. */
    uint32_t flags;           /**< MPY_FUNCTION_ bits. */
} mpy_function_options;

/** Makes a function. As an attribute of a class, it is a method. @since 1.0 */
MPY_API mpy_status mpy_value_new_function(mpy_vm *vm, const mpy_function_options *options,
                                          mpy_value *function, mpy_error **error);

/**
 * Makes a function of `arity` arguments, and stores it under its name.
 *
 * @param owner  A module or class, or 0 for the globals of __main__.
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_define_function(mpy_vm *vm, mpy_value owner, const char *name,
                                          uint32_t arity, mpy_function_fn call, void *userdata,
                                          mpy_error **error);

/** Makes an empty module that scripts can import by `name`. @since 1.0 */
MPY_API mpy_status mpy_vm_define_module(mpy_vm *vm, const char *name, mpy_value *module,
                                        mpy_error **error);

/**
 * Makes an empty class, and stores it under its name. Give it methods, __init__ and other special
 * ones included, with mpy_vm_define_function().
 *
 * @param owner  A module or class, or 0 for the globals of __main__.
 * @param base  A class; or 0 for one whose instances can hold user data.
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_define_class(mpy_vm *vm, mpy_value owner, const char *name,
                                       mpy_value base, mpy_value *new_class, mpy_error **error);

/**
 * Gives a class a property.
 *
 * @param get  It gets the instance.
 * @param set  It gets the instance and the value. NULL makes the property read-only.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_define_property(mpy_vm *vm, mpy_value owner, const char *name,
                                          mpy_function_fn get, mpy_function_fn set, void *userdata,
                                          mpy_error **error);

/** Bits for mpy_vm_seal_class(). */
enum {
    MPY_SEAL_INSTANCES = 1, /**< Its instances take no attributes of their own. */
    MPY_SEAL_SUBCLASSES = 2 /**< No further class derives from it. */
};

/**
 * From now on nothing can set or delete the attributes of a class, change its properties, or move
 * an instance into or out of it. Seal its bases too. @since 1.1
 */
MPY_API mpy_status mpy_vm_seal_class(mpy_vm *vm, mpy_value sealed, uint32_t flags,
                                     mpy_error **error);

/**
 * Attaches user data to an instance, once.
 *
 * @param tag  Any address that stands for the C type of `userdata`, so that a script cannot pass
 *             off one kind of object as another.
 * @param finalise  Optional. Never called if this fails.
 * @return Also MPY_ERR_TYPE if the instance cannot hold user data, or already does.
 * @since 1.0
 */
MPY_API mpy_status mpy_value_set_userdata(mpy_vm *vm, mpy_value instance, const void *tag,
                                          void *userdata, mpy_finalise_fn finalise,
                                          mpy_error **error);

/** Reads it back. @return Also MPY_ERR_TYPE unless it has user data with this tag. @since 1.0 */
MPY_API mpy_status mpy_value_get_userdata(mpy_vm *vm, mpy_value instance, const void *tag,
                                          void **userdata, mpy_error **error);

/**
 * Has an instance that can hold user data keep a value for the host, where scripts cannot see it.
 * Unlike a handle in the user data, this lets the collector free an object whose callback refers
 * back to it.
 *
 * @param key  Any number.
 * @param value  0 removes the reference.
 * @since 1.1
 */
MPY_API mpy_status mpy_value_set_reference(mpy_vm *vm, mpy_value instance, int64_t key,
                                           mpy_value value, mpy_error **error);

/** Reads it back. @param[out] value  0 if there is none. @since 1.1 */
MPY_API mpy_status mpy_value_get_reference(mpy_vm *vm, mpy_value instance, int64_t key,
                                           mpy_value *value, mpy_error **error);

/**
 * Prepares an exception. Return the result from your callback.
 *
 * @param kind  The name of a built-in exception class, such as "ValueError".
 * @return Never MPY_OK.
 * @since 1.0
 */
MPY_API mpy_status mpy_vm_raise(mpy_vm *vm, const char *kind, const char *message);

/** The same for any exception object or class. @since 1.0 */
MPY_API mpy_status mpy_vm_raise_value(mpy_vm *vm, mpy_value exception);

#ifdef __cplusplus
}
#endif

#endif
