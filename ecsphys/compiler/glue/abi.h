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

typedef struct {
    void *start;
    Object *owner;
    Size length, item_size;
    int is_read_only, dimensions;
    void *format, *shape, *strides, *suboffsets, *internal;
} Buffer;

typedef int (*Visit)(Object *, void *);

enum { NO_ARGUMENTS = 4, FASTCALL = 0x80, STABLE_ABI = 3, EQUAL = 2 };
enum { NOT_CALLABLE = 1 << 7, BASE_TYPE = 1 << 10, TRACKED = 1 << 14 }; /* the flags of a type */

/* The numbers of type slots. */
enum { SET_ITEM = 3, LENGTH = 4, GET_ITEM = 5, TRUTH = 9, CONTAINS = 41, CALL = 50 };
enum { DEALLOCATE = 52, DESCRIPTOR_GET = 54, DESCRIPTOR_SET = 55, HASH = 59, ITERATE = 62 };
enum { METHODS = 64, NEW = 65, COMPARE = 67, TRAVERSE = 71 };

IMPORTED Object PyCFunction_Type;
IMPORTED Object PyDict_Type;
IMPORTED Object PyFloat_Type;
IMPORTED Object PyList_Type;
IMPORTED Object PyLong_Type;
IMPORTED Object PyProperty_Type;
IMPORTED Object PySet_Type;
IMPORTED Object PyTuple_Type;
IMPORTED Object PyType_Type;
IMPORTED Object *PyExc_IndexError;
IMPORTED Object *PyExc_KeyError;
IMPORTED Object *PyExc_MemoryError;
IMPORTED Object *PyExc_RuntimeError;
IMPORTED Object *PyExc_TypeError;
IMPORTED int PyArg_ParseTuple(Object *, const char *, ...);
IMPORTED Object *PyBool_FromLong(long);
IMPORTED void PyBuffer_Release(Buffer *);
IMPORTED char *PyBytes_AsString(Object *);
IMPORTED Object *PyBytes_FromStringAndSize(const char *, Size);
IMPORTED Size PyBytes_Size(Object *);
IMPORTED int PyCFunction_GetFlags(Object *);
IMPORTED void *PyCFunction_GetFunction(Object *);
IMPORTED Object *PyCFunction_GetSelf(Object *);
IMPORTED Object *PyCFunction_NewEx(MethodDef *, Object *, Object *);
IMPORTED void PyDict_Clear(Object *);
IMPORTED int PyDict_Contains(Object *, Object *);
IMPORTED int PyDict_DelItem(Object *, Object *);
IMPORTED Object *PyDict_GetItemWithError(Object *, Object *);
IMPORTED Object *PyDict_New(void);
IMPORTED int PyDict_Next(Object *, Size *, Object **, Object **);
IMPORTED int PyDict_SetItem(Object *, Object *, Object *);
IMPORTED Size PyDict_Size(Object *);
IMPORTED void PyErr_Fetch(Object **, Object **, Object **);
IMPORTED Object *PyErr_NoMemory(void);
IMPORTED Object *PyErr_Occurred(void);
IMPORTED void PyErr_Restore(Object *, Object *, Object *);
IMPORTED void PyErr_SetObject(Object *, Object *);
IMPORTED void PyErr_SetString(Object *, const char *);
IMPORTED Object *PyEval_GetFrame(void);
IMPORTED double PyFloat_AsDouble(Object *);
IMPORTED Object *PyFloat_FromDouble(double);
IMPORTED Object *PyFrame_GetCode(Object *);
IMPORTED int PyList_Append(Object *, Object *);
IMPORTED Object *PyList_GetItem(Object *, Size);
IMPORTED Object *PyList_GetSlice(Object *, Size, Size);
IMPORTED Object *PyList_New(Size);
IMPORTED int PyList_SetItem(Object *, Size, Object *);
IMPORTED int PyList_SetSlice(Object *, Size, Size, Object *);
IMPORTED Size PyList_Size(Object *);
IMPORTED long long PyLong_AsLongLong(Object *);
IMPORTED long long PyLong_AsLongLongAndOverflow(Object *, int *);
IMPORTED unsigned long PyLong_AsUnsignedLong(Object *);
IMPORTED void *PyLong_AsVoidPtr(Object *);
IMPORTED Object *PyLong_FromLongLong(long long);
IMPORTED Object *PyLong_FromUnsignedLong(unsigned long);
IMPORTED void PyMem_Free(void *);
IMPORTED void *PyMem_Realloc(void *, Size);
IMPORTED int PyModule_AddObjectRef(Object *, const char *, Object *);
IMPORTED Object *PyModule_Create2(ModuleDef *, int);
IMPORTED Object *PyObject_Call(Object *, Object *, Object *);
IMPORTED Object *PyObject_CallFunctionObjArgs(Object *, ...);
IMPORTED Object *PyObject_CallMethod(Object *, const char *, const char *, ...);
IMPORTED Object *PyObject_CallNoArgs(Object *);
IMPORTED int PyObject_DelItem(Object *, Object *);
IMPORTED void PyObject_Free(void *);
IMPORTED void PyObject_GC_Del(void *);
IMPORTED void PyObject_GC_UnTrack(void *);
IMPORTED Object *PyObject_GetAttr(Object *, Object *);
IMPORTED Object *PyObject_GetAttrString(Object *, const char *);
IMPORTED int PyObject_GetBuffer(Object *, Buffer *, int);
IMPORTED Object *PyObject_GetItem(Object *, Object *);
IMPORTED Object *PyObject_GetIter(Object *);
IMPORTED Size PyObject_Hash(Object *);
IMPORTED int PyObject_IsTrue(Object *);
IMPORTED int PyObject_RichCompareBool(Object *, Object *, int);
IMPORTED int PyObject_SetItem(Object *, Object *, Object *);
IMPORTED Object *PySequence_List(Object *);
IMPORTED int PySet_Add(Object *, Object *);
IMPORTED int PySet_Contains(Object *, Object *);
IMPORTED Size PySet_Size(Object *);
IMPORTED unsigned long PyThread_get_thread_ident(void);
IMPORTED Object *PyTuple_GetItem(Object *, Size);
IMPORTED Object *PyTuple_New(Size);
IMPORTED int PyTuple_SetItem(Object *, Size, Object *);
IMPORTED Size PyTuple_Size(Object *);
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

/* `Py_SIZE`: the length of a list or a tuple. */
static Size size_of(const Object *sequence) { return *(const Size *)(sequence + 1); }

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

/* Set a slot. It takes the value over. */
static void put(Object *object, Size slot, Object *value) {
    Object *old = AT(Object *, object, slot);
    AT(Object *, object, slot) = value;
    Py_DecRef(old);
}

/* It takes the sequence over, which may be missing. */
static Object *iterator_of(Object *sequence) {
    Object *iterator = sequence ? PyObject_GetIter(sequence) : 0;
    Py_DecRef(sequence);
    return iterator;
}

/* The end of an instance of a `TRACKED` type. */
static void free_tracked(Object *self) {
    Object *type = self->type;
    PyObject_GC_Del(self);
    Py_DecRef(type);
}
