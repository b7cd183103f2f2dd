/* Gives plain entities their rows, and takes rows away, without running Python.
 *
 * A plain entity is new, and has a `Transform`, a `Shape`, perhaps a `Body` with no rare field set,
 * and none of our other components. Every other case, and so every error, goes to store/rows.py,
 * which also says what is right. Each step here is in that file's order, so `repair` mends either.
 * store/plain.py gives the layout.
 */

enum { TRANSFORM, BODY, SHAPE, PARTS, MOST_FIELDS = 32 };

typedef struct {
    Size array, stride, offset; /* `array` is its place in the world */
} Column;

static struct {
    Object *types[PARTS], *defaults[SHAPE], *rarer, *blank;
    Size record, used, page_shift;
    long long no_shape;
    Column details, extras, entity, has_shape, has_body, shape;
    Size counts[SHAPE]; /* of each view's fields, but for the rare ones that follow */
    struct {
        Column column;
        int is_flag;
    } fields[SHAPE][MOST_FIELDS];
} plain;

/* One world's books, as `Rows` has them. */
typedef struct {
    Object *tables, *lists[PARTS], *pages, *traits, *free_rows;
    long long world;
} Books;

/* What is needed of esper and the store to take an entity in. */
typedef struct {
    Object *home, *readouts[READOUTS], *dead, *caches[2], *source, *incomplete, *unlent;
} Intake;

#define COLUMN(column) &(column).array, &(column).stride, &(column).offset

static Object *place_rows(Object *self, Object *const *values, Size count) {
    Object *fields[SHAPE];
    (void)self;
    if (count != 1) return fail(PyExc_TypeError, "place_rows takes one tuple");
    if (!PyArg_ParseTuple(*values, "(OOO)(OO)(OO)OSnnnL(nnn)(nnn)(nnn)(nnn)(nnn)(nnn)", plain.types,
                          plain.types + 1, plain.types + 2, plain.defaults, plain.defaults + 1,
                          fields, fields + 1, &plain.rarer, &plain.blank, &plain.record,
                          &plain.used, &plain.page_shift, &plain.no_shape, COLUMN(plain.details),
                          COLUMN(plain.extras), COLUMN(plain.entity), COLUMN(plain.has_shape),
                          COLUMN(plain.has_body), COLUMN(plain.shape))) {
        return 0;
    }
    Py_IncRef(*values); /* which keeps all of those */
    for (int part = 0; part < SHAPE; part++) {
        plain.counts[part] = PyTuple_Size(fields[part]);
        if (plain.counts[part] > MOST_FIELDS) return fail(PyExc_TypeError, "raise MOST_FIELDS");
        for (Size own = 0; own < plain.counts[part]; own++) {
            if (!PyArg_ParseTuple(PyTuple_GetItem(fields[part], own), "(nnn)p",
                                  COLUMN(plain.fields[part][own].column),
                                  &plain.fields[part][own].is_flag)) {
                return 0;
            }
        }
    }
    return PyErr_Occurred() ? 0 : held(none);
}

static int open_books(Object *given, Books *books) {
    if (!plain.blank) return fail(PyExc_TypeError, "call place_rows first"), 0;
    return PyArg_ParseTuple(given, "O!O!O!O!O!O!O!L", places.tables_type, &books->tables,
                            &PyList_Type, books->lists, &PyList_Type, books->lists + 1,
                            &PyList_Type, books->lists + 2, &PyDict_Type, &books->pages,
                            &PyDict_Type, &books->traits, &PyList_Type, &books->free_rows,
                            &books->world);
}

static char *cell(const Books *books, const Column *column, Size row) {
    const Array *array = &AT(Array, books->world, column->array);
    return &AT(char, array->address, row * column->stride + column->offset);
}

/* The size of a row's `Extra`, which is 0 in a world with none. */
static Size extra_size(const Books *books) {
    return AT(Array, books->world, plain.extras.array).count ? plain.extras.stride : 0;
}

static int has_rare_values(const Books *books, Size row) {
    char any = 0;
    for (Size at = extra_size(books); at--;) any |= cell(books, &plain.extras, row)[at];
    return any;
}

/* The memory of an array or a record, which stays where it is while its owner lives. */
static void *memory_of(Object *owner) {
    Buffer buffer;
    if (PyObject_GetBuffer(owner, &buffer, 0)) return 0;
    PyBuffer_Release(&buffer);
    return buffer.start;
}

/* An entity's place in `RowIndex`. With no page, `row` and `count` are null. */
typedef struct {
    long long id;
    int *row, *count;
} Listing;

static int look_up(const Books *books, Object *entity, Listing *listing) {
    if ((listing->id = PyLong_AsLongLong(entity)) == -1 && PyErr_Occurred()) return -1;
    Object *number = PyLong_FromLongLong(listing->id >> plain.page_shift);
    Object *page = number ? PyDict_GetItemWithError(books->pages, number) : 0;
    Py_DecRef(number);
    int *rows = page ? memory_of(page) : 0, length = 1 << plain.page_shift;
    listing->row = rows ? rows + (listing->id & (length - 1)) : 0;
    listing->count = rows ? rows + length : 0;
    return rows || !PyErr_Occurred() ? 0 : -1;
}

/* The functions below give 1 when they are done, 0 to leave it to Python, and -1 for an error. */

static int call_python(Object *function, Object *argument) {
    Object *result = PyObject_CallFunctionObjArgs(function, argument, (Object *)0);
    Py_DecRef(result);
    return result ? 1 : -1;
}

static int unbind_view(const Books *books, int part, Object *view, Size row) {
    if (view == none) return 1;
    if (view->type != plain.types[part]) return 0;
    if (AT(Object *, view, places.table) != books->tables) return 1;
    if (PyLong_AsLongLong(AT(Object *, view, places.row)) != row) return PyErr_Occurred() ? -1 : 1;
    Object *values = PyList_GetSlice(plain.defaults[part], 0, PyList_Size(plain.defaults[part]));
    for (Size own = 0; values && own < plain.counts[part]; own++) {
        const char *at = cell(books, &plain.fields[part][own].column, row);
        Object *value = plain.fields[part][own].is_flag ? held(*at ? yes : no)
                                                        : PyFloat_FromDouble(*(double *)at);
        if (!value || PyList_SetItem(values, own, value)) Py_DecRef(values), values = 0;
    }
    if (!values) return -1;
    put(view, places.table, held(none));
    put(view, places.row, values);
    return 1;
}

/* It takes the books, a list of entities and `Rows.unbind`, and gives how many had rows. */
static Object *unbind_entities(Object *self, Object *const *values, Size count) {
    Books books;
    Listing listing;
    Size known = 0;
    (void)self;
    if (count != 3) return fail(PyExc_TypeError, "unbind_entities was called wrongly");
    if (!open_books(*values, &books)) return 0;
    for (Size at = 0; at < PyList_Size(values[1]); at++) {
        if (look_up(&books, PyList_GetItem(values[1], at), &listing)) return 0;
        if (!listing.row || *listing.row < 0) continue;
        Size row = *listing.row;
        Object *number = PyLong_FromLongLong(row);
        if (!number) return 0;
        int done = !PyDict_Contains(books.traits, number) && !has_rare_values(&books, row);
        for (int part = 0; part < SHAPE && done > 0; part++) {
            Object *view = PyList_GetItem(books.lists[part], row);
            done = view ? unbind_view(&books, part, view, row) : -1;
        }
        if (!done) done = call_python(values[2], number);
        Py_DecRef(number);
        if (done < 0) return 0;
        known++;
    }
    return PyErr_Occurred() ? 0 : PyLong_FromLongLong(known);
}

static void blank_detail(const Books *books, Size row) {
    const char *blank = PyBytes_AsString(plain.blank);
    char *detail = cell(books, &plain.details, row);
    for (Size at = PyBytes_Size(plain.blank); at--;) detail[at] = blank[at];
}

static int note_teleport(const Books *books, Object *row) {
    return PyDict_SetItem(AT(Object *, books->tables, places.changes), row, yes);
}

static int drop_row(const Books *books, const Listing *listing, Object *number, Size *shapes) {
    Size row = *listing->row;
    if (PyDict_Contains(books->traits, number)) return 0;
    if (PyDict_Contains(AT(Object *, books->tables, places.maps), number)) return 0;
    *listing->row = -1;
    if (!--*listing->count) {
        Object *page = PyLong_FromLongLong(listing->id >> plain.page_shift);
        int failed = !page || PyDict_DelItem(books->pages, page);
        Py_DecRef(page);
        if (failed) return -1;
    }
    blank_detail(books, row);
    *(long long *)cell(books, &plain.entity, row) = -1;
    *(long long *)cell(books, &plain.shape, row) = plain.no_shape;
    for (Size at = extra_size(books); at--;) cell(books, &plain.extras, row)[at] = 0;
    if (note_teleport(books, number) || PyList_Append(books->free_rows, number)) return -1;
    *shapes -= PyList_GetItem(books->lists[SHAPE], row) != none;
    for (int part = 0; part < PARTS; part++) {
        if (PyList_SetItem(books->lists[part], row, held(none))) return -1;
    }
    return 1;
}

/* Whether a view is unbound, and holds only what `write_view` can write. */
static int is_plain_view(int part, Object *view) {
    if (view->type != plain.types[part] || AT(Object *, view, places.table) != none) return 0;
    Object *values = AT(Object *, view, places.row);
    Size count = PyList_Size(plain.defaults[part]);
    if (!values || values->type != &PyList_Type || PyList_Size(values) != count) return 0;
    for (Size own = 0; own < count; own++) {
        Object *value = PyList_GetItem(values, own);
        if (own >= plain.counts[part]) {
            if (value != PyList_GetItem(plain.defaults[part], own)) return 0;
        } else if (value->type != (plain.fields[part][own].is_flag ? yes->type : &PyFloat_Type)) {
            return 0;
        }
    }
    return 1;
}

static void write_view(const Books *books, int part, Object *values, Size row) {
    for (Size own = 0; own < plain.counts[part]; own++) {
        char *at = cell(books, &plain.fields[part][own].column, row);
        Object *value = PyList_GetItem(values, own);
        if (plain.fields[part][own].is_flag) *at = value == yes;
        else *(double *)at = PyFloat_AsDouble(value);
    }
}

/* Whether an entity is plain. If so, `parts` are its components. */
static int find_parts(const Bundle *bundle, Object **parts) {
    for (Size at = 0; at < bundle->size - 2 * READOUTS; at += 2) {
        int part = 0;
        while (part < PARTS && plain.types[part] != bundle->items[at]) part++;
        if (part < PARTS) parts[part] = bundle->items[at + 1];
        else if (PySet_Contains(plain.rarer, bundle->items[at])) return 0;
    }
    return parts[TRANSFORM] && is_plain_view(TRANSFORM, parts[TRANSFORM]) &&
           (!parts[BODY] || is_plain_view(BODY, parts[BODY])) && parts[SHAPE] &&
           parts[SHAPE]->type == plain.types[SHAPE] && AT(Object *, parts[SHAPE], plain.record);
}

/* As `Tables.new_row`. Null with no error set leaves it to Python. */
static Object *new_row(const Books *books) {
    Size free_count = PyList_Size(books->free_rows);
    Object *number = free_count ? PyList_GetItem(books->free_rows, free_count - 1)
                                : AT(Object *, books->tables, plain.used);
    Size row = (Size)PyLong_AsLongLong(number);
    if (row < 0 || row >= AT(Array, books->world, plain.details.array).count) return 0;
    if (has_rare_values(books, row)) return 0;
    Object *used = free_count ? 0 : PyLong_FromLongLong(row + 1);
    if (!free_count && !used) return 0;
    Py_IncRef(number);
    if (used) put(books->tables, plain.used, used);
    int failed = free_count && PyList_SetSlice(books->free_rows, free_count - 1, free_count, 0);
    for (int part = 0; part < PARTS && !failed; part++) {
        failed = PyList_Size(books->lists[part]) == row && PyList_Append(books->lists[part], none);
    }
    return failed ? Py_DecRef(number), (Object *)0 : number;
}

static int bind_row(const Books *books, Object *entity, Object *const *parts) {
    Listing listing;
    if (look_up(books, entity, &listing)) return -1;
    if (!listing.row || *listing.row >= 0) return 0;
    void *shape = memory_of(AT(Object *, parts[SHAPE], plain.record));
    Object *number = shape ? new_row(books) : 0;
    if (!number) return PyErr_Occurred() ? -1 : 0;
    Size row = (Size)PyLong_AsLongLong(number);
    *listing.row = (int)row, ++*listing.count;
    int failed = note_teleport(books, number);
    if (!failed) {
        blank_detail(books, row);
        *(long long *)cell(books, &plain.entity, row) = listing.id;
        *cell(books, &plain.has_shape, row) = 1;
        *cell(books, &plain.has_body, row) = parts[BODY] != 0;
        *(unsigned long long *)cell(books, &plain.shape, row) = (Unsigned)shape;
    }
    for (int part = 0; part < PARTS && !failed; part++) {
        Object *own = parts[part];
        failed = PyList_SetItem(books->lists[part], row, held(own ? own : none));
        if (failed || part == SHAPE) break;
        write_view(books, part, own ? AT(Object *, own, places.row) : plain.defaults[part], row);
        if (own) put(own, places.table, held(books->tables)), put(own, places.row, held(number));
    }
    Py_DecRef(number);
    return failed ? -1 : 1;
}

static int drop_entity(const Books *books, Object *entity, Size *shapes) {
    Listing listing;
    if (look_up(books, entity, &listing)) return -1;
    if (!listing.row || *listing.row < 0) return 1;
    Object *number = PyLong_FromLongLong(*listing.row);
    int done = number ? drop_row(books, &listing, number, shapes) : -1;
    Py_DecRef(number);
    return done;
}

static int take_entity(const Books *books, const Intake *intake, Object *entity, Size *shapes) {
    if (entity->type != &PyLong_Type || PyDict_Contains(intake->incomplete, entity) ||
        PySet_Contains(intake->unlent, entity)) {
        return 0;
    }
    if (PySet_Contains(intake->dead, entity) || !PyDict_Contains(intake->home, entity)) {
        return drop_entity(books, entity, shapes);
    }
    /* Making the bundle may run any `__del__`, so it comes first. None runs in the binding. */
    Object *parts[PARTS] = {0}, *bundle = bundle_of(intake->home, entity, intake->source);
    if (!bundle) return PyErr_Occurred() ? -1 : 0;
    int done = find_parts((Bundle *)bundle, parts) ? bind_row(books, entity, parts) : 0;
    if (done > 0 && settle_bundle(bundle, intake->readouts)) done = -1;
    if (done) PyDict_Clear(intake->caches[0]), PyDict_Clear(intake->caches[1]);
    Py_DecRef(bundle);
    *shapes += done > 0;
    return done;
}

/* It takes the books, the intake, a list of unbound entities and the function for one that isn't
 * plain. It gives how many more shapes there are, but for those that the function has counted. */
static Object *take_entities(Object *self, Object *const *values, Size count) {
    Books books;
    Intake intake;
    Size shapes = 0;
    (void)self;
    if (count != 4 || !bundling.type) {
        return fail(PyExc_TypeError, "take_entities was called wrongly");
    }
    if (!open_books(*values, &books) ||
        !PyArg_ParseTuple(values[1], "O!O!O!O!O!O!OO!O!", &PyDict_Type, &intake.home, members_type,
                          intake.readouts, members_type, intake.readouts + 1, &PySet_Type,
                          &intake.dead, &PyDict_Type, intake.caches, &PyDict_Type,
                          intake.caches + 1, &intake.source, &PyDict_Type, &intake.incomplete,
                          &PySet_Type, &intake.unlent)) {
        return 0;
    }
    for (Size at = 0; at < PyList_Size(values[2]); at++) {
        Object *entity = PyList_GetItem(values[2], at);
        int done = take_entity(&books, &intake, entity, &shapes);
        if (done < 0 || (!done && call_python(values[3], entity) < 0)) return 0;
    }
    return PyErr_Occurred() ? 0 : PyLong_FromLongLong(shapes);
}
