/* What the module takes from Python, all of it from the stable ABI of 3.11.
 *
 * It is declared here, and not by Python's headers, so that one machine can build for every platform.
 */

#ifdef _WIN32
#define IMPORTED __declspec(dllimport) extern
#define EXPORTED __declspec(dllexport)
#define HIDDEN
typedef long long Size;
typedef unsigned long long Unsigned;
int _fltused; /* the linker asks for this of any code with floats */
#else
#define IMPORTED extern __attribute__((visibility("default")))
#define EXPORTED __attribute__((visibility("default")))
#define HIDDEN __attribute__((visibility("hidden")))
typedef long Size;
typedef unsigned long Unsigned;
#endif

typedef struct Object {
    Size references;
    struct Object *type;
} Object;

typedef struct {
    const char *name;
    Object *(*function)(Object *self, Object *const *arguments, Size count);
    int flags;
    const char *doc;
} MethodDef;

typedef struct {
    Size references;
    void *type, *init;
    Size index;
    void *copy;
    const char *name, *doc;
    Size state_size;
    MethodDef *methods;
    void *slots, *traverse, *clear, *free;
} ModuleDef;

typedef struct {
    int number;
    void *function;
} TypeSlot;

typedef struct {
    const char *name;
    int size, item_size;
    unsigned flags;
    TypeSlot *slots;
} TypeSpec;

enum { FASTCALL = 0x80, STABLE_ABI = 3 };
enum { BASE_TYPE = 1 << 10 };                               /* a flag of a type */
enum { DESCRIPTOR_GET = 54, DESCRIPTOR_SET = 55, NEW = 65 }; /* the numbers of type slots */

IMPORTED Object PyFloat_Type;
IMPORTED Object PyLong_Type;
IMPORTED Object PyProperty_Type;
IMPORTED Object PyTuple_Type;
IMPORTED Object *PyExc_IndexError;
IMPORTED Object *PyExc_MemoryError;
IMPORTED Object *PyExc_RuntimeError;
IMPORTED Object *PyExc_TypeError;
IMPORTED int PyArg_ParseTuple(Object *, const char *, ...);
IMPORTED Object *PyBool_FromLong(long);
IMPORTED char *PyBytes_AsString(Object *);
IMPORTED Object *PyBytes_FromStringAndSize(const char *, Size);
IMPORTED Object *PyCFunction_NewEx(MethodDef *, Object *, Object *);
IMPORTED int PyDict_Contains(Object *, Object *);
IMPORTED int PyDict_SetItem(Object *, Object *, Object *);
IMPORTED Object *PyErr_Occurred(void);
IMPORTED void PyErr_SetString(Object *, const char *);
IMPORTED double PyFloat_AsDouble(Object *);
IMPORTED Object *PyFloat_FromDouble(double);
IMPORTED Object *PyList_New(Size);
IMPORTED int PyList_SetItem(Object *, Size, Object *);
IMPORTED long long PyLong_AsLongLong(Object *);
IMPORTED long long PyLong_AsLongLongAndOverflow(Object *, int *);
IMPORTED Object *PyLong_FromLongLong(long long);
IMPORTED void PyMem_Free(void *);
IMPORTED void *PyMem_Realloc(void *, Size);
IMPORTED int PyModule_AddObjectRef(Object *, const char *, Object *);
IMPORTED Object *PyModule_Create2(ModuleDef *, int);
IMPORTED void PyObject_GC_UnTrack(void *);
IMPORTED Object *PyObject_GetAttrString(Object *, const char *);
IMPORTED int PyObject_IsTrue(Object *);
IMPORTED Object *PyTuple_New(Size);
IMPORTED int PyTuple_SetItem(Object *, Size, Object *);
IMPORTED Object *PyType_FromSpecWithBases(TypeSpec *, Object *);
IMPORTED Object *PyType_GenericAlloc(Object *, Size);
IMPORTED void *PyType_GetSlot(Object *, int);
IMPORTED int PyType_IsSubtype(Object *, Object *);
IMPORTED Object *Py_BuildValue(const char *, ...);
IMPORTED void Py_DecRef(Object *);
IMPORTED void Py_IncRef(Object *);

static Object *none, *no, *yes;

static Object *held(Object *object) {
    Py_IncRef(object);
    return object;
}

static Object *fail(Object *kind, const char *message) {
    PyErr_SetString(kind, message);
    return 0;
}

/* The kernels' `Array`. Every target is little-endian, so a 32-bit address fits the first half. */
typedef struct {
    unsigned long long address;
    long long count;
} Array;

#define AT(kind, address, offset) (*(kind *)((char *)(Size)(address) + (offset)))
