/* `Attribute`: a property that reads and writes a float in a view's row without running Python.
 *
 * It takes only the everyday case. Every other, and so every error, goes to the property's own
 * functions in components/view.py, which also say what is right. store/attributes.py makes them.
 */

/* Where the slots of a `View` and of its `Tables` are, and a row's flags. */
static struct {
    Object *tables_type;
    Size table, row, address, unsettled, maps, changes, rows, row_size, flags;
    int asleep;
} places;

enum { PLAIN, NOTED, TELEPORTS, NOT_WRITTEN };

typedef struct {
    Object *owner; /* none until `aim_attribute` */
    Size array, stride, offset, writing;
    double least, most;
} Aim;

static Object *attribute_type;
static Size aim_offset;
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

static inline int find(const Aim *aim, Object *view, Found *found) {
    if (!view || !aim->owner) return 0;
    if (view->type != aim->owner && !PyType_IsSubtype(view->type, aim->owner)) return 0;
    Object *tables = found->tables = AT(Object *, view, places.table);
    if (!tables || tables->type != places.tables_type) return 0;
    Object *row = AT(Object *, view, places.row), *world = AT(Object *, tables, places.address);
    if (AT(Object *, tables, places.unsettled) != no) return 0;
    if (!row || row->type != &PyLong_Type || !world) return 0;
    int overflow;
    if (world != viewed.object) {
        if (world->type != &PyLong_Type) return 0;
        Py_DecRef(viewed.object);
        viewed.object = held(world), viewed.value = PyLong_AsLongLongAndOverflow(world, &overflow);
    }
    found->world = viewed.value;
    found->row = PyLong_AsLongLongAndOverflow(row, &overflow);
    const Array *array = &AT(Array, found->world, aim->array);
    if (found->row < 0 || found->row >= array->count) return 0;
    found->number = &AT(double, array->address, found->row * aim->stride + aim->offset);
    return 1;
}

static Object *get_attribute(Object *self, Object *view, Object *type) {
    Found found;
    if (find(&AT(Aim, self, aim_offset), view, &found)) return PyFloat_FromDouble(*found.number);
    return property_get(self, view, type);
}

static int is_in_range(const Aim *aim, Object *value, double *number) {
    int overflow = 0;
    if (value && value->type == &PyFloat_Type) {
        *number = PyFloat_AsDouble(value);
    } else if (value && value->type == &PyLong_Type) {
        *number = (double)PyLong_AsLongLongAndOverflow(value, &overflow);
    } else {
        return 0;
    }
    return !overflow && aim->least <= *number && *number <= aim->most;
}

static int is_asleep(const Found *found) {
    const Array *rows = &AT(Array, found->world, places.rows);
    return AT(int, rows->address, found->row * places.row_size + places.flags) & places.asleep;
}

static int set_attribute(Object *self, Object *view, Object *value) {
    const Aim *aim = &AT(Aim, self, aim_offset);
    Found found;
    double number;
    if (aim->writing == NOT_WRITTEN || !is_in_range(aim, value, &number) ||
        !find(aim, view, &found) || is_asleep(&found)) {
        return property_set(self, view, value);
    }
    if (aim->writing != PLAIN) {
        Object *row = AT(Object *, view, places.row);
        Object *changes = AT(Object *, found.tables, places.changes);
        if (PyDict_Contains(AT(Object *, found.tables, places.maps), row)) {
            return property_set(self, view, value);
        }
        if (aim->writing == TELEPORTS || !PyDict_Contains(changes, row)) {
            if (PyDict_SetItem(changes, row, aim->writing == TELEPORTS ? yes : no)) return -1;
        }
    }
    *found.number = number;
    return 0;
}

static Object *place_views(Object *self, Object *const *values, Size count) {
    (void)self;
    if (count != 1) return fail(PyExc_TypeError, "place_views takes one tuple");
    if (!PyArg_ParseTuple(*values, "Onnnnnnnnni", &places.tables_type, &places.table, &places.row,
                          &places.address, &places.unsettled, &places.maps, &places.changes,
                          &places.rows, &places.row_size, &places.flags, &places.asleep)) {
        return 0;
    }
    Py_IncRef(places.tables_type);
    return held(none);
}

static Object *aim_attribute(Object *self, Object *const *values, Size count) {
    Aim aim;
    (void)self;
    if (count != 2 || !PyType_IsSubtype(values[0]->type, attribute_type)) {
        return fail(PyExc_TypeError, "aim_attribute takes an Attribute and a tuple");
    }
    if (!PyArg_ParseTuple(values[1], "Onnnndd", &aim.owner, &aim.array, &aim.stride, &aim.offset,
                          &aim.writing, &aim.least, &aim.most)) {
        return 0;
    }
    Py_IncRef(aim.owner);
    AT(Aim, values[0], aim_offset) = aim;
    return held(none);
}

/* An `Attribute` is a `property`, whose size only the running Python knows, and then an `Aim`. */
static Object *make_attribute_type(void) {
    static TypeSlot slots[] = {
        {DESCRIPTOR_GET, (void *)get_attribute}, {DESCRIPTOR_SET, (void *)set_attribute}, {0, 0}};
    static TypeSpec spec = {"ecsphys._native.Attribute", 0, 0, BASE_TYPE, slots};
    Object *size = PyObject_GetAttrString(&PyProperty_Type, "__basicsize__");
    if (!size) return 0;
    aim_offset = ((Size)PyLong_AsLongLong(size) + 7) & ~(Size)7;
    Py_DecRef(size);
    spec.size = (int)(aim_offset + sizeof(Aim));
    property_get = PyType_GetSlot(&PyProperty_Type, DESCRIPTOR_GET);
    property_set = PyType_GetSlot(&PyProperty_Type, DESCRIPTOR_SET);
    return attribute_type = PyType_FromSpecWithBases(&spec, &PyProperty_Type);
}
