/* The extension module: it gives Python a function for each row of `ecsphys_entries`. */

#include "glue/abi.h"
#include "glue/attributes.c"
#include "glue/hits.c"
#include "glue/processor.c"
#include "glue/tables.c"

enum { MOST_SLOTS = 16 };

/* Every target is little-endian, so a byte or a 32-bit address is the start of its slot. */
typedef union {
    long long whole;
    double real;
    void *address;
} Slot;

/* `takes` and `gives` have a letter for each value: p an address, i int, d float and b bool. */
typedef struct {
    MethodDef method;
    const char *takes, *gives;
    void (*call)(const Slot *arguments, Slot *results);
} Entry;

extern HIDDEN Entry ecsphys_entries[];
extern HIDDEN const char ecsphys_stamp[];

static Object *fail_as_told(const char *error) {
    const char *message = error;
    while (*message++ != ' ') {}
    if (*error == 'M') return fail(PyExc_MemoryError, message);
    return fail(*error == 'I' ? PyExc_IndexError : PyExc_RuntimeError, message);
}

static int take(char code, Object *value, Slot *slot) {
    if (code == 'd') {
        slot->real = PyFloat_AsDouble(value);
        return slot->real != -1 || !PyErr_Occurred();
    }
    slot->whole = code == 'b' ? PyObject_IsTrue(value) : PyLong_AsLongLong(value);
    return slot->whole != -1 || !PyErr_Occurred();
}

static Object *give(char code, Slot slot) {
    return code == 'd' ? PyFloat_FromDouble(slot.real) : PyLong_FromLongLong(slot.whole);
}

static Object *give_all(const char *codes, const Slot *results) {
    Size count = 0;
    while (codes[count]) count++;
    if (count == 1) return give(*codes, *results);
    if (count == 0) return held(none);
    Object *tuple = PyTuple_New(count);
    for (Size index = 0; tuple && index < count; index++) {
        Object *item = give(codes[index], results[index]);
        if (!item || PyTuple_SetItem(tuple, index, item)) {
            Py_DecRef(tuple);
            return 0;
        }
    }
    return tuple;
}

/* `self` is the entry's number. The GIL is held throughout. */
static Object *call_entry(Object *self, Object *const *values, Size count) {
    const Entry *entry = ecsphys_entries + PyLong_AsLongLong(self);
    Slot arguments[MOST_SLOTS], results[MOST_SLOTS];
    Size taken = 0;
    for (; taken < count && entry->takes[taken]; taken++) {
        if (!take(entry->takes[taken], values[taken], arguments + taken)) return 0;
    }
    if (taken < count || entry->takes[taken]) {
        return fail(PyExc_TypeError, "a kernel was given the wrong number of arguments");
    }
    ecsphys_error = 0;
    entry->call(arguments, results);
    return ecsphys_error ? fail_as_told(ecsphys_error) : give_all(entry->gives, results);
}

static Object *free_memory(Object *self, Object *const *values, Size count) {
    Slot items;
    (void)self;
    if (count != 1) return fail(PyExc_TypeError, "free takes one address");
    if (!take('p', *values, &items)) return 0;
    PyMem_Free(block_of(items.address));
    return give_all("", 0);
}

static MethodDef methods[] = {
    {"set_field", set_field, FASTCALL, 0},
    {"picked_hits", picked_hits, FASTCALL, 0},
    {"set_hit_layout", set_hit_layout, FASTCALL, 0},
    {"set_view_layout", set_view_layout, FASTCALL, 0},
    {"allow_wide", allow_wide, FASTCALL, 0},
    {"free", free_memory, FASTCALL, 0},
    {0, 0, 0, 0},
};
static ModuleDef definition = {1, 0, 0, 0, 0, "_native", ecsphys_stamp, -1, methods, 0, 0, 0, 0};

EXPORTED Object *PyInit__native(void) {
    ecsphys_wide = has_wide();
    none = Py_BuildValue("");
    no = PyBool_FromLong(0);
    yes = PyBool_FromLong(1);
    if (!attribute_type && !make_attribute_type()) return 0;
    Object *module = PyModule_Create2(&definition, STABLE_ABI);
    if (module && PyModule_AddObjectRef(module, "Attribute", attribute_type)) {
        Py_DecRef(module);
        return 0;
    }
    for (Entry *entry = ecsphys_entries; module && entry->call; entry++) {
        entry->method.function = call_entry;
        entry->method.flags = FASTCALL;
        Object *number = PyLong_FromLongLong(entry - ecsphys_entries);
        Object *function = number ? PyCFunction_NewEx(&entry->method, number, 0) : 0;
        if (PyModule_AddObjectRef(module, entry->method.name, function)) {
            Py_DecRef(module);
            module = 0;
        }
        Py_DecRef(number);
        Py_DecRef(function);
    }
    return module;
}
