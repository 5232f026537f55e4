/*
 * Every register instruction, described once. Define MPY__INSTRUCTION, then include. The order of
 * the rows means nothing.
 *
 * The columns are: name; what a, b and c are (mpy__field); the payload (mpy__payload_kind); the
 * generic form; the form with a constant; flags.
 */
/* clang-format off */

#define MPY__ROW(name, a, b, c, payload, flags) \
    MPY__INSTRUCTION(name, a, b, c, payload, name, name, flags)

/* What `generic` becomes for the values that it has met. If its guard fails, it acts as that. */
#define MPY__SPECIALISED(name, generic, a, b, c, payload, flags) \
    MPY__INSTRUCTION(name, a, b, c, payload, generic, name, flags)

/* a = b operator c, and its _K form. */
#define MPY__OPERATION(name, flags)                                     \
    MPY__INSTRUCTION(name, REG, REG, REG, NONE, name, name##_K, flags) \
    MPY__ROW(name##_K, REG, REG, NONE, CONSTANT, flags)

/* Jumps on a and b. The name is right for numbers; `operator` and `jumps_on_true` always are. */
#define MPY__COMPARISON(name)                                                       \
    MPY__INSTRUCTION(name, REG, REG, JUMP, NONE, name, name##_K, MPY__HAS_OPERATOR) \
    MPY__ROW(name##_K, REG, NONE, JUMP, CONSTANT, MPY__HAS_OPERATOR)

#define MPY__ATTRIBUTE(name, generic, flags) \
    MPY__SPECIALISED(name, generic, REG, REG, NAME, CACHE, flags)

MPY__ROW(CHARGE, NONE, NONE, NONE, NONE, 0)          /* A step, in code that runs long without one. */
MPY__ROW(NEXT_SECTION, NONE, NONE, NONE, NONE, 0)    /* See translate/sections.h. */
MPY__ROW(CONTINUE, NONE, NONE, NUMBER, NONE, 0)      /* Calls a continuation with the outcome c. */

/* Variables */
MPY__ROW(MOVE, REG, REG, NONE, NONE, 0)              /* a = b */
MPY__ROW(CONSTANT, REG, NONE, NONE, IMMEDIATE, 0)    /* a = the constant */
MPY__ROW(CHECK_BOUND, REG, NONE, NONE, NONE, 0)
MPY__ROW(COPY_CELLS, REG, NUMBER, NONE, NONE, 0)     /* b registers from a = the function's cells */
MPY__ROW(MAKE_CELL, REG, NONE, NONE, NONE, MPY__IS_COSTLY) /* a = a cell that holds a */
MPY__ROW(GET_CELL, REG, REG, NONE, NONE, 0)          /* a = what b holds */
MPY__ROW(SET_CELL, REG, REG, NONE, NONE, 0)          /* b holds a */
MPY__ROW(DELETE_CELL, NONE, REG, NONE, NONE, 0)
MPY__ROW(DEFAULT_NAMES, NONE, NONE, NONE, NONE, 0)   /* A caller that has a name space skips this. */
MPY__ROW(GET_GLOBAL, REG, NONE, NAME, CACHE, 0)
MPY__SPECIALISED(GET_BUILTIN, GET_GLOBAL, REG, NONE, NAME, CACHE, 0)
MPY__ROW(SET_GLOBAL, REG, NONE, NAME, CACHE, 0)
MPY__ROW(DELETE_GLOBAL, NONE, NONE, NAME, NONE, MPY__IS_COSTLY)
MPY__ROW(GET_NAME, REG, NONE, NAME, CACHE, MPY__USES_NAMES)
MPY__SPECIALISED(GET_NAME_BUILTIN, GET_NAME, REG, NONE, NAME, CACHE, MPY__USES_NAMES)
MPY__ROW(SET_NAME, REG, NONE, NAME, CACHE, MPY__USES_NAMES)
MPY__ROW(DELETE_NAME, NONE, NONE, NAME, NONE, MPY__USES_NAMES | MPY__IS_COSTLY)

/* a = b.c */
MPY__ATTRIBUTE(GET_ATTR, GET_ATTR, 0)
MPY__ATTRIBUTE(GET_SLOT, GET_ATTR, MPY__CACHES_SHAPE)
MPY__ATTRIBUTE(GET_MEMBER, GET_ATTR, MPY__CACHES_SHAPE)
MPY__ATTRIBUTE(GET_CLASS_VALUE, GET_ATTR, MPY__CACHES_SHAPE)
MPY__ATTRIBUTE(GET_TYPE_VALUE, GET_ATTR, 0)
MPY__ATTRIBUTE(GET_MODULE_VALUE, GET_ATTR, 0)
MPY__ATTRIBUTE(GET_PROPERTY, GET_ATTR, 0)
MPY__ATTRIBUTE(GET_TUPLE_FIELD, GET_ATTR, 0)
MPY__ATTRIBUTE(GET_DICT_VALUE, GET_ATTR, 0) /* These DICT forms are for instances with no shape. */
MPY__ATTRIBUTE(GET_CLASS, GET_ATTR, MPY__CACHES_SHAPE)

/* The same, to an mpy__method in two registers. */
MPY__ATTRIBUTE(GET_METHOD, GET_METHOD, 0)
MPY__ATTRIBUTE(GET_INSTANCE_METHOD, GET_METHOD, MPY__CACHES_SHAPE)
MPY__ATTRIBUTE(GET_CLASS_METHOD, GET_METHOD, MPY__CACHES_SHAPE)
MPY__ATTRIBUTE(GET_STATIC_METHOD, GET_METHOD, MPY__CACHES_SHAPE)
MPY__ATTRIBUTE(GET_SLOT_METHOD, GET_METHOD, MPY__CACHES_SHAPE)
MPY__ATTRIBUTE(GET_DICT_METHOD, GET_METHOD, 0)
MPY__ATTRIBUTE(GET_BUILTIN_METHOD, GET_METHOD, 0)
MPY__ATTRIBUTE(GET_TYPE_METHOD, GET_METHOD, 0)
MPY__ATTRIBUTE(GET_MODULE_METHOD, GET_METHOD, 0)
MPY__ATTRIBUTE(GET_SUPER_METHOD, GET_SUPER_METHOD, 0) /* From the class b and the object after it. */

/* b.c = a */
MPY__ATTRIBUTE(SET_ATTR, SET_ATTR, MPY__STORES)
MPY__ATTRIBUTE(SET_SLOT, SET_ATTR, MPY__STORES | MPY__CACHES_SHAPE)
MPY__ATTRIBUTE(ADD_SLOT, SET_ATTR, MPY__STORES | MPY__CACHES_SHAPE)
MPY__ATTRIBUTE(SET_MEMBER, SET_ATTR, MPY__STORES | MPY__CACHES_SHAPE)
MPY__ATTRIBUTE(SET_DICT_VALUE, SET_ATTR, MPY__STORES)
MPY__ATTRIBUTE(SET_PROPERTY, SET_ATTR, MPY__STORES)

/* Items */
MPY__OPERATION(GET_ITEM, 0)                          /* a = b[c] */
MPY__SPECIALISED(GET_ENTRY, GET_ITEM_K, REG, REG, NUMBER, CONSTANT, 0) /* Last in entry c of a dict. */
MPY__OPERATION(SET_ITEM, 0)                          /* b[c] = a */
MPY__ROW(GET_SLICE, REG, REG, NUMBER, LIST, MPY__IS_COSTLY) /* With start, stop and step listed. */
MPY__ROW(SET_SLICE, REG, REG, NUMBER, LIST, MPY__IS_COSTLY)

/* Operators */
MPY__ROW(UNARY, REG, REG, NONE, NONE, MPY__HAS_OPERATOR)
MPY__ROW(BINARY, REG, REG, REG, NONE, MPY__HAS_OPERATOR)
MPY__OPERATION(ADD, MPY__HAS_OPERATOR)
MPY__OPERATION(SUBTRACT, MPY__HAS_OPERATOR)
MPY__OPERATION(MULTIPLY, MPY__HAS_OPERATOR)
MPY__OPERATION(DIVIDE, MPY__HAS_OPERATOR)
MPY__OPERATION(FLOOR_DIVIDE, MPY__HAS_OPERATOR)
MPY__OPERATION(MODULO, MPY__HAS_OPERATOR)
MPY__OPERATION(AND, MPY__HAS_OPERATOR)
MPY__OPERATION(OR, MPY__HAS_OPERATOR)
MPY__OPERATION(XOR, MPY__HAS_OPERATOR)
MPY__OPERATION(SHIFT_LEFT, MPY__HAS_OPERATOR)
MPY__OPERATION(SHIFT_RIGHT, MPY__HAS_OPERATOR)

/* An ADD_K that also does the JUMP_IF_LESS or its _K form after it, and a MOVE of the sum to c. */
MPY__SPECIALISED(COUNT, ADD_K, REG, REG, REG, CONSTANT, MPY__HAS_OPERATOR)
MPY__SPECIALISED(COUNT_K, ADD_K, REG, REG, REG, CONSTANT, MPY__HAS_OPERATOR)

/* Jumps */
MPY__ROW(JUMP, NONE, NONE, JUMP, NONE, 0)
MPY__ROW(JUMP_IF_TRUE, REG, NONE, JUMP, NONE, 0)
MPY__ROW(JUMP_IF_FALSE, REG, NONE, JUMP, NONE, 0)
MPY__COMPARISON(JUMP_IF_LESS)
MPY__COMPARISON(JUMP_IF_GREATER)
MPY__COMPARISON(JUMP_IF_EQUAL)
MPY__COMPARISON(JUMP_IF_LESS_EQUAL)
MPY__COMPARISON(JUMP_IF_GREATER_EQUAL)
MPY__COMPARISON(JUMP_IF_NOT_EQUAL)
MPY__COMPARISON(JUMP_IF_IS)
MPY__COMPARISON(JUMP_IF_IS_NOT)
MPY__ROW(JUMP_IF_IN, REG, REG, JUMP, NONE, MPY__HAS_OPERATOR | MPY__IS_COSTLY)
MPY__ROW(JUMP_IF_MATCH, REG, REG, JUMP, NONE, MPY__HAS_OPERATOR | MPY__IS_COSTLY)

/* Loops */
MPY__ROW(GET_ITER, REG, REG, NONE, NONE, MPY__IS_COSTLY)   /* a = iter(b) */
MPY__ROW(START_LOOP, REG, REG, NONE, NONE, MPY__IS_COSTLY) /* The mpy__cursor at a = over b */
MPY__ROW(NEXT, REG, REG, JUMP, NONE, 0)      /* a = from the cursor at b, and jump; or fall through. */
MPY__ROW(NEXT_PAIR, REG, REG, JUMP, NONE, 0) /* It jumps to an UNPACK of two, and may do its work. */

/* Containers and functions. Those without a list take c registers from b. */
MPY__ROW(BUILD_TUPLE, REG, NONE, NUMBER, LIST, MPY__IS_COSTLY)
MPY__ROW(BUILD_LIST, REG, NONE, NUMBER, LIST, MPY__IS_COSTLY)
MPY__ROW(BUILD_LONG_TUPLE, REG, REG, NUMBER, NONE, MPY__IS_COSTLY)
MPY__ROW(BUILD_LONG_LIST, REG, REG, NUMBER, NONE, MPY__IS_COSTLY)
MPY__ROW(BUILD_SET, REG, REG, NUMBER, NONE, MPY__IS_COSTLY)
MPY__ROW(BUILD_SLICE, REG, REG, NUMBER, NONE, MPY__IS_COSTLY)
MPY__ROW(BUILD_DICT, REG, NONE, NUMBER, NONE, MPY__IS_COSTLY)     /* Empty, with room for c. */
MPY__ROW(UNPACK, NONE, REG, NUMBER, LIST, 0)                      /* The registers listed = b */
MPY__ROW(UNPACK_LONG, NONE, REG, NUMBER, NONE, MPY__IS_COSTLY)    /* c registers from b = b */
MPY__ROW(UNPACK_STARRED, NONE, REG, NUMBER, NONE, MPY__IS_COSTLY) /* c is UNPACK_EX's operand. */
MPY__ROW(APPEND, REG, REG, NONE, NONE, 0)                         /* a, to b */
MPY__ROW(ADD_TO_SET, REG, REG, NONE, NONE, MPY__IS_COSTLY)
MPY__ROW(ADD_TO_DICT, REG, REG, REG, NONE, MPY__IS_COSTLY)        /* b[c] = a */
MPY__ROW(MAKE_FUNCTION, REG, REG, NONE, CONSTANT, MPY__IS_COSTLY) /* Of the code, and cells from b. */
MPY__ROW(MAKE_FUNCTION_WITH_DEFAULTS, REG, REG, NONE, CONSTANT, MPY__IS_COSTLY)

/* a = b(...). A specialised call has the built-in function that it expects in its third unit. */
MPY__ROW(CALL, REG, REG, NUMBER, CALL, MPY__IS_COSTLY)
MPY__SPECIALISED(CALL_BUILTIN, CALL, REG, REG, NUMBER, CALL, 0)
MPY__SPECIALISED(CALL_LEN, CALL, REG, REG, NUMBER, CALL, 0)
MPY__ROW(CALL_METHOD, REG, REG, NUMBER, CALL, MPY__HAS_SELF | MPY__IS_COSTLY)
MPY__SPECIALISED(CALL_BUILTIN_METHOD, CALL_METHOD, REG, REG, NUMBER, CALL, MPY__HAS_SELF)
MPY__SPECIALISED(CALL_BUILTIN_ATTRIBUTE, CALL_METHOD, REG, REG, NUMBER, CALL, MPY__HAS_SELF)
MPY__SPECIALISED(CALL_APPEND, CALL_METHOD, REG, REG, NUMBER, CALL, MPY__HAS_SELF)
MPY__ROW(CALL_KEYWORDS, REG, REG, NUMBER, KEYWORD_CALL, MPY__IS_COSTLY)
MPY__ROW(CALL_METHOD_KEYWORDS, REG, REG, NUMBER, KEYWORD_CALL, MPY__HAS_SELF | MPY__IS_COSTLY)
MPY__ROW(CALL_SPREAD, REG, REG, NUMBER, NONE, MPY__IS_COSTLY) /* From b on; c is the opcode's operand. */
MPY__ROW(CALL_METHOD_SPREAD, REG, REG, NUMBER, NONE, MPY__IS_COSTLY)
MPY__ROW(RETURN, REG, NONE, NONE, NONE, 0)
MPY__ROW(RETURN_K, NONE, NONE, NONE, IMMEDIATE, 0)

/* Generators. Whatever resumes one puts the value that it sends in the `a` that suspended it. */
MPY__ROW(MAKE_GENERATOR, REG, NUMBER, NONE, NONE, 0)    /* Returns one with b bytes of this frame. */
MPY__ROW(YIELD, REG, REG, NONE, NONE, 0)                /* a = yield b */
MPY__ROW(YIELD_DELEGATED, REG, REG, NONE, NONE, 0)      /* The same, just before its DELEGATE. */
MPY__ROW(GET_DELEGATE, REG, REG, NONE, NONE, MPY__IS_COSTLY)  /* a = what `yield from b` drives */
MPY__ROW(GET_AWAITABLE, REG, REG, NONE, NONE, MPY__IS_COSTLY) /* a = what `await b` drives */
MPY__ROW(START_DELEGATE, REG, NONE, NONE, NONE, 0) /* a = None, and on to the DELEGATE after next. */
MPY__ROW(DELEGATE, REG, REG, JUMP, NONE, 0) /* Sends a to b. If it yields, to a, and jump; else to b. */

/* Exceptions. A block's state is NULL, the exception that it handles, or where to go when it ends. */
MPY__ROW(RAISE, REG, NONE, NONE, NONE, 0)
MPY__ROW(RAISE_FROM, REG, REG, NONE, NONE, 0)
MPY__ROW(RAISE_AGAIN, NONE, NONE, NONE, NONE, 0)
MPY__ROW(ENTER_FINALLY, REG, NONE, JUMP, NONE, 0)     /* State a = the next instruction, and jump. */
MPY__ROW(END_FINALLY, REG, REG, NONE, NONE, 0)        /* Record a, state b */
MPY__ROW(JUMP_IF_UNWINDING, REG, NONE, JUMP, NONE, 0) /* State a */
MPY__ROW(EXIT_ARGUMENTS, REG, REG, NONE, NONE, 0)     /* Three registers from a, by state b */
MPY__ROW(END_WITH, REG, REG, REG, NONE, 0) /* a = the record two above it, unless b swallows state c. */

/* Imports */
MPY__ROW(IMPORT_NAME, REG, REG, NAME, NONE, MPY__IS_COSTLY) /* At level b, with the list after it. */
MPY__ROW(IMPORT_FROM, REG, REG, NAME, NONE, MPY__IS_COSTLY) /* a = c from the module b */
MPY__ROW(IMPORT_STAR, NONE, REG, NONE, NONE, MPY__IS_COSTLY)

#undef MPY__ROW
#undef MPY__SPECIALISED
#undef MPY__OPERATION
#undef MPY__COMPARISON
#undef MPY__ATTRIBUTE
/* clang-format on */
