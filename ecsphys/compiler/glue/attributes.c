/* `Attribute`: a property that reads and writes a float in a view's row without running Python.
 *
 * It takes only the everyday case. Every other, and so every error, goes to the property's own
 * functions in components/view.py, which also say what is right. store/layouts.py makes them.
 */

/* Where the slots of a `View` and of its `Tables` are, and a row's flags. */
static struct {
    Object *tables_type;
    Size table, row, address, in_progress, maps, changes, rows, row_size, flags;
    int asleep;
} layout;

enum { PLAIN, NOTED, TELEPORTS, NOT_WRITTEN };

typedef struct {
    Object *owner; /* none until `set_field` */
    Size array, stride, offset, writing;
    double least, most;
} Field;

static Object *attribute_type;
static Size field_offset;
static Object *(*property_get)(Object *, Object *, Object *);
static int (*property_set)(Object *, Object *, Object *);

typedef struct {
    Object *tables;
    long long world, row;
    double *number;
} Found;

/* The latest world's address, which is slow to read from its int. The int is kept alive. */
static struct {
    Object *object;
    long long value;
} viewed;

static inline int find(const Field *field, Object *view, Found *found) {
    if (!view || !field->owner) return 0;
    if (view->type != field->owner && !PyType_IsSubtype(view->type, field->owner)) return 0;
    Object *tables = found->tables = AT(Object *, view, layout.table);
    if (!tables || tables->type != layout.tables_type) return 0;
    Object *row = AT(Object *, view, layout.row), *world = AT(Object *, tables, layout.address);
    if (AT(Object *, tables, layout.in_progress) != no) return 0;
    if (!row || row->type != &PyLong_Type || !world) return 0;
    int overflow;
    if (world != viewed.object) {
        if (world->type != &PyLong_Type) return 0;
        Py_DecRef(viewed.object);
        viewed.object = held(world), viewed.value = PyLong_AsLongLongAndOverflow(world, &overflow);
    }
    found->world = viewed.value;
    found->row = PyLong_AsLongLongAndOverflow(row, &overflow);
    const Array *array = &AT(Array, found->world, field->array);
    if (found->row < 0 || found->row >= array->count) return 0;
    found->number = &AT(double, array->address, found->row * field->stride + field->offset);
    return 1;
}

static Object *get_attribute(Object *self, Object *view, Object *type) {
    Found found;
    if (find(&AT(Field, self, field_offset), view, &found)) return PyFloat_FromDouble(*found.number);
    return property_get(self, view, type);
}

static int is_in_range(const Field *field, Object *value, double *number) {
    int overflow = 0;
    if (value && value->type == &PyFloat_Type) {
        *number = PyFloat_AsDouble(value);
    } else if (value && value->type == &PyLong_Type) {
        *number = (double)PyLong_AsLongLongAndOverflow(value, &overflow);
    } else {
        return 0;
    }
    return !overflow && field->least <= *number && *number <= field->most;
}

static int is_asleep(const Found *found) {
    const Array *rows = &AT(Array, found->world, layout.rows);
    return AT(int, rows->address, found->row * layout.row_size + layout.flags) & layout.asleep;
}

static int set_attribute(Object *self, Object *view, Object *value) {
    const Field *field = &AT(Field, self, field_offset);
    Found found;
    double number;
    if (field->writing == NOT_WRITTEN || !is_in_range(field, value, &number) ||
        !find(field, view, &found) || is_asleep(&found)) {
        return property_set(self, view, value);
    }
    if (field->writing != PLAIN) {
        Object *row = AT(Object *, view, layout.row);
        Object *changes = AT(Object *, found.tables, layout.changes);
        if (PyDict_Contains(AT(Object *, found.tables, layout.maps), row)) {
            return property_set(self, view, value);
        }
        if (field->writing == TELEPORTS || !PyDict_Contains(changes, row)) {
            if (PyDict_SetItem(changes, row, field->writing == TELEPORTS ? yes : no)) return -1;
        }
    }
    *found.number = number;
    return 0;
}

static Object *set_view_layout(Object *self, Object *const *values, Size count) {
    (void)self;
    if (count != 1) return fail(PyExc_TypeError, "set_view_layout takes one tuple");
    if (!PyArg_ParseTuple(*values, "Onnnnnnnnni", &layout.tables_type, &layout.table, &layout.row,
                          &layout.address, &layout.in_progress, &layout.maps, &layout.changes,
                          &layout.rows, &layout.row_size, &layout.flags, &layout.asleep)) {
        return 0;
    }
    Py_IncRef(layout.tables_type);
    return held(none);
}

static Object *set_field(Object *self, Object *const *values, Size count) {
    Field field;
    (void)self;
    if (count != 2 || !PyType_IsSubtype(values[0]->type, attribute_type)) {
        return fail(PyExc_TypeError, "set_field takes an Attribute and a tuple");
    }
    if (!PyArg_ParseTuple(values[1], "Onnnndd", &field.owner, &field.array, &field.stride, &field.offset,
                          &field.writing, &field.least, &field.most)) {
        return 0;
    }
    Py_IncRef(field.owner);
    AT(Field, values[0], field_offset) = field;
    return held(none);
}

/* An `Attribute` is a `property`, whose size only the running Python knows, and then a `Field`. */
static Object *make_attribute_type(void) {
    static TypeSlot slots[] = {
        {DESCRIPTOR_GET, (void *)get_attribute}, {DESCRIPTOR_SET, (void *)set_attribute}, {0, 0}};
    static TypeSpec spec = {"ecsphys._native.Attribute", 0, 0, BASE_TYPE, slots};
    Object *size = PyObject_GetAttrString(&PyProperty_Type, "__basicsize__");
    if (!size) return 0;
    field_offset = ((Size)PyLong_AsLongLong(size) + 7) & ~(Size)7;
    Py_DecRef(size);
    spec.size = (int)(field_offset + sizeof(Field));
    property_get = PyType_GetSlot(&PyProperty_Type, DESCRIPTOR_GET);
    property_set = PyType_GetSlot(&PyProperty_Type, DESCRIPTOR_SET);
    return attribute_type = PyType_FromSpecWithBases(&spec, &PyProperty_Type);
}
