/* Makes `Hit`s of the contacts that an entry has picked. store/layouts.py gives their layout. */

static struct {
    Object *hit_type, *vector_type, *blank_hit, *blank_vector; /* a blank is what `new_tuple` takes */
    int is_bare; /* a tuple is only its items, and has no field that zeros would leave wrong */
    Size picked, size, entity, other, normal, point, depth, speed, column, tile_row, flags, time;
    int no_tile;
} contact;

static Object *(*new_tuple)(Object *, Object *, Object *);

static Object *set_hit_layout(Object *self, Object *const *values, Size count) {
    (void)self;
    if (count != 1) return fail(PyExc_TypeError, "set_hit_layout takes one tuple");
    if (!PyArg_ParseTuple(*values, "OOOOpnnnnnnnnnnnni", &contact.hit_type, &contact.vector_type,
                          &contact.blank_hit, &contact.blank_vector, &contact.is_bare,
                          &contact.picked, &contact.size, &contact.entity, &contact.other,
                          &contact.normal, &contact.point, &contact.depth, &contact.speed,
                          &contact.column, &contact.tile_row, &contact.flags, &contact.time,
                          &contact.no_tile)) {
        return 0;
    }
    Py_IncRef(*values); /* which keeps all of those */
    new_tuple = PyType_GetSlot(&PyTuple_Type, NEW);
    return held(none);
}

/* It takes the items over. If any is missing, so is the result. */
static Object *filled(Object *tuple, Object *const *items, Size count) {
    int is_whole = tuple != 0;
    for (Size index = 0; index < count; index++) {
        is_whole &= items[index] != 0;
        if (tuple) PyTuple_SetItem(tuple, index, items[index]);
        else Py_DecRef(items[index]);
    }
    if (is_whole) return tuple;
    Py_DecRef(tuple);
    return 0;
}

static Object *tuple_of(Object *const *items, Size count) {
    return filled(PyTuple_New(count), items, count);
}

/* It holds only numbers, so it can be in no cycle, and the collector is spared it. */
static Object *named_tuple_of(Object *type, Object *blank, Object *const *items, Size count) {
    Object *named = contact.is_bare ? PyType_GenericAlloc(type, count) : new_tuple(type, blank, 0);
    if (named) PyObject_GC_UnTrack(named);
    return filled(named, items, count);
}

static Object *vector_of(double x, double y) {
    Object *items[] = {PyFloat_FromDouble(x), PyFloat_FromDouble(y)};
    return named_tuple_of(contact.vector_type, contact.blank_vector, items, 2);
}

static Object *tile_of(const char *record) {
    int column = AT(int, record, contact.column), row = AT(int, record, contact.tile_row);
    if (column == contact.no_tile) return held(none);
    Object *items[] = {PyLong_FromLongLong(column), PyLong_FromLongLong(row)};
    return tuple_of(items, 2);
}

/* `named` is the viewer as an int of Python's, if there is one to share. */
static Object *hit_of(const char *record, long long viewer, Object *named, long long began) {
    long long entity = AT(long long, record, contact.entity);
    long long other = AT(long long, record, contact.other);
    const double *normal = &AT(double, record, contact.normal);
    const double *point = &AT(double, record, contact.point);
    double sign = other == viewer ? -1.0 : 1.0;
    Object *items[] = {
        named ? held(named) : PyLong_FromLongLong(other == viewer ? other : entity),
        PyLong_FromLongLong(other == viewer ? entity : other),
        vector_of(sign * normal[0] + 0.0, sign * normal[1] + 0.0), /* which turns -0.0 into 0.0 */
        PyFloat_FromDouble(AT(double, record, contact.depth)),
        vector_of(point[0], point[1]),
        PyFloat_FromDouble(AT(double, record, contact.speed)),
        held(AT(int, record, contact.flags) & began ? yes : no),
        tile_of(record),
        PyFloat_FromDouble(AT(float, record, contact.time)),
    };
    return named_tuple_of(contact.hit_type, contact.blank_hit, items, sizeof items / sizeof *items);
}

/* It takes the world's address, the entity to see the hits from or -1, and the flag of a new one. */
static Object *picked_hits(Object *self, Object *const *values, Size count) {
    long long taken[3];
    (void)self;
    if (count != 3 || !new_tuple) return fail(PyExc_TypeError, "picked_hits was called wrongly");
    for (Size index = 0; index < count; index++) {
        if ((taken[index] = PyLong_AsLongLong(values[index])) == -1 && PyErr_Occurred()) return 0;
    }
    /* A copy, since making a tuple may collect garbage whose `__del__` picks other contacts. */
    const Array *picked = &AT(Array, taken[0], contact.picked);
    Size length = (Size)picked->count;
    Object *copy = PyBytes_FromStringAndSize((char *)(Size)picked->address, length * contact.size);
    Object *hits = copy ? PyList_New(length) : 0;
    Object *named = taken[1] >= 0 && values[1]->type == &PyLong_Type ? values[1] : 0;
    const char *records = copy ? PyBytes_AsString(copy) : 0;
    for (Size index = 0; hits && index < length; index++) {
        Object *hit = hit_of(records + index * contact.size, taken[1], named, taken[2]);
        if (!hit || PyList_SetItem(hits, index, hit)) { /* which takes the hit over */
            Py_DecRef(hits);
            hits = 0;
        }
    }
    Py_DecRef(copy);
    return hits;
}
