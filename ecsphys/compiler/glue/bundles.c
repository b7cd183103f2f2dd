/* `Bundle`: stands in for the dict of one entity's components. store/watch/bundles.py says why.
 *
 * It never changes. A write puts a dict in its place in the world, and goes to that.
 */

enum { READOUTS = 2, MOST_BUNDLED = 16 };

static struct {
    Object *type, *readouts[READOUTS];
    Size source, value; /* where a readout's slots are */
    void *hash, *compare; /* those of a plain class */
} bundling;

typedef struct {
    Object head;
    Size size; /* twice the number of components */
    Object *home, *entity, *source;
    Object *items[]; /* each type, and then its component: null for a readout that isn't made yet */
} Bundle;

static Object *bundle_type;

static Object *place_bundles(Object *self, Object *const *values, Size count) {
    (void)self;
    if (count != 1) return fail(PyExc_TypeError, "place_bundles takes one tuple");
    if (!PyArg_ParseTuple(*values, "OOOnn", &bundling.type, bundling.readouts,
                          bundling.readouts + 1, &bundling.source, &bundling.value)) {
        return 0;
    }
    Py_IncRef(bundling.type);
    for (int number = 0; number < READOUTS; number++) Py_IncRef(bundling.readouts[number]);
    bundling.hash = PyType_GetSlot(&PyType_Type, HASH);
    bundling.compare = PyType_GetSlot(&PyType_Type, COMPARE);
    return held(none);
}

/* Whether a dict would find a key by its identity alone. */
static int is_plain_key(Object *key) {
    return key->type == &PyType_Type || (PyType_GetSlot(key->type, HASH) == bundling.hash &&
                                         PyType_GetSlot(key->type, COMPARE) == bundling.compare);
}

/* A bundle of an entity's components and its readouts. Null with no error set means that it can't
 * have one. */
static Object *bundle_of(Object *home, Object *entity, Object *source) {
    Object *owned = PyDict_GetItemWithError(home, entity), *kind, *component;
    if (!owned || owned->type != &PyDict_Type) return 0;
    Size count = PyDict_Size(owned), place = 0, at = 0;
    if (count + READOUTS > MOST_BUNDLED) return 0;
    Bundle *bundle = (Bundle *)PyType_GenericAlloc(bundling.type, 2 * (count + READOUTS));
    if (!bundle) return 0;
    /* That may have collected garbage, whose `__del__` may have changed the entity. */
    owned = PyDict_GetItemWithError(home, entity);
    int is_sound = owned && owned->type == &PyDict_Type && PyDict_Size(owned) == count;
    while (is_sound && PyDict_Next(owned, &place, &kind, &component)) {
        is_sound = is_plain_key(kind) && kind != bundling.readouts[0] &&
                   kind != bundling.readouts[1];
        bundle->items[at++] = held(kind);
        bundle->items[at++] = held(component);
    }
    if (!is_sound) return Py_DecRef(&bundle->head), (Object *)0;
    for (int number = 0; number < READOUTS; number++) {
        bundle->items[at + 2 * number] = held(bundling.readouts[number]);
    }
    bundle->home = held(home), bundle->entity = held(entity), bundle->source = held(source);
    return &bundle->head;
}

/* Put a bundle in its world, and its entity in `lists`, the `Members` of each readout. */
static int settle_bundle(Object *self, Object *const *lists) {
    const Bundle *bundle = (Bundle *)self;
    long long id = PyLong_AsLongLong(bundle->entity);
    if (PyDict_SetItem(bundle->home, bundle->entity, self)) return -1;
    return enlist((Members *)lists[0], id) || enlist((Members *)lists[1], id) ? -1 : 0;
}

/* It takes esper's entities, the two `lists`, the readouts' source and an entity. */
static Object *bundle_entity(Object *self, Object *const *values, Size count) {
    (void)self;
    if (count != 5 || !bundling.type || values[0]->type != &PyDict_Type ||
        values[1]->type != members_type || values[2]->type != members_type) {
        return fail(PyExc_TypeError, "bundle_entity was called wrongly");
    }
    if (values[4]->type != &PyLong_Type) return held(no);
    Object *bundle = bundle_of(values[0], values[4], values[3]);
    if (bundle) settle_bundle(bundle, values + 1);
    Py_DecRef(bundle);
    return PyErr_Occurred() ? 0 : held(bundle ? yes : no);
}

/* The component of the type at a place, borrowed. */
static Object *component_at(Bundle *bundle, Size at) {
    if (bundle->items[at + 1]) return bundle->items[at + 1];
    Object *made = PyType_GenericAlloc(bundle->items[at], 0);
    if (!made) return 0;
    put(made, bundling.source, held(bundle->source));
    put(made, bundling.value, held(bundle->entity));
    if (bundle->items[at + 1]) Py_DecRef(made); /* a `__del__` has asked for it meanwhile */
    else bundle->items[at + 1] = made;
    return bundle->items[at + 1];
}

/* A type's place, or -1 if it isn't there, or -2 for an error. */
static Size place_of(const Bundle *bundle, Object *kind) {
    for (Size at = 0; at < bundle->size; at += 2) {
        if (bundle->items[at] == kind) return at;
    }
    if (is_plain_key(kind)) return -1;
    Size hash = PyObject_Hash(kind);
    for (Size at = 0; hash != -1 && at < bundle->size; at += 2) {
        if (PyObject_Hash(bundle->items[at]) != hash) continue;
        int is_equal = PyObject_RichCompareBool(bundle->items[at], kind, EQUAL);
        if (is_equal) return is_equal < 0 ? -2 : at;
    }
    return hash == -1 ? -2 : -1;
}

static int bundle_has(Object *self, Object *kind) {
    Size at = place_of((Bundle *)self, kind);
    return at == -2 ? -1 : at >= 0;
}

static Object *bundle_item(Object *self, Object *kind) {
    Size at = place_of((Bundle *)self, kind);
    if (at >= 0) return held(component_at((Bundle *)self, at));
    Object *arguments = at == -1 ? Py_BuildValue("(O)", kind) : 0;
    if (arguments) PyErr_SetObject(PyExc_KeyError, arguments);
    Py_DecRef(arguments);
    return 0;
}

static Object *bundle_get(Object *self, Object *const *values, Size count) {
    if (count != 1 && count != 2) return fail(PyExc_TypeError, "get takes a key and a default");
    Size at = place_of((Bundle *)self, *values);
    if (at >= 0) return held(component_at((Bundle *)self, at));
    return at == -2 ? 0 : held(count == 2 ? values[1] : none);
}

static Size bundle_length(Object *self) { return ((Bundle *)self)->size / 2; }

static Object *bundle_column(Bundle *bundle, int of_components) {
    Object *items[MOST_BUNDLED];
    Size count = bundle->size / 2;
    for (Size number = 0; number < count; number++) {
        Size at = 2 * number;
        items[number] = held(of_components ? component_at(bundle, at) : bundle->items[at]);
    }
    return tuple_of(items, count);
}

static Object *walk_bundle(Object *self) { return iterator_of(bundle_column((Bundle *)self, 0)); }

static Object *bundle_values(Object *self, Object *const *values, Size count) {
    (void)values, (void)count;
    return bundle_column((Bundle *)self, 1);
}

static Object *bundle_as_dict(Object *self, Object *const *values, Size count) {
    Bundle *bundle = (Bundle *)self;
    Object *owned = PyDict_New();
    (void)values, (void)count;
    for (Size at = 0; owned && at < bundle->size; at += 2) {
        Object *component = component_at(bundle, at);
        if (!component || PyDict_SetItem(owned, bundle->items[at], component)) {
            Py_DecRef(owned), owned = 0;
        }
    }
    return owned;
}

static Object *copy_bundle(Object *self, Object *const *values, Size count) {
    (void)values, (void)count;
    return held(self);
}

/* What a write goes to: a dict in this one's place, or else whatever has taken that place. */
static Object *thawed(Object *self) {
    const Bundle *bundle = (Bundle *)self;
    Object *owned = bundle_as_dict(self, 0, 0);
    Object *current = owned ? PyDict_GetItemWithError(bundle->home, bundle->entity) : 0;
    if (current == self && !PyDict_SetItem(bundle->home, bundle->entity, owned)) return owned;
    if (current != self && current) return Py_DecRef(owned), held(current);
    if (PyErr_Occurred()) Py_DecRef(owned), owned = 0;
    return owned;
}

static int set_bundle_item(Object *self, Object *kind, Object *component) {
    Object *owned = thawed(self);
    if (!owned) return -1;
    int failed =
        component ? PyObject_SetItem(owned, kind, component) : PyObject_DelItem(owned, kind);
    Py_DecRef(owned);
    return failed;
}

static Object *bundle_pop(Object *self, Object *const *values, Size count) {
    if (count != 1 && count != 2) return fail(PyExc_TypeError, "pop takes a key and a default");
    if (count == 2 && !bundle_has(self, *values)) return held(values[1]);
    Object *owned = PyErr_Occurred() ? 0 : thawed(self);
    Object *popped = owned ? PyObject_GetItem(owned, *values) : 0;
    if (popped && PyObject_DelItem(owned, *values)) Py_DecRef(popped), popped = 0;
    Py_DecRef(owned);
    return popped;
}

/* Like a tuple, it leaves the breaking of cycles to the objects that can change. */
static int traverse_bundle(Object *self, Visit visit, void *context) {
    const Bundle *bundle = (Bundle *)self;
    Object *own[] = {self->type, bundle->home, bundle->source};
    for (Size at = -3; at < bundle->size; at++) {
        Object *each = at < 0 ? own[at + 3] : bundle->items[at];
        int stop = each ? visit(each, context) : 0;
        if (stop) return stop;
    }
    return 0;
}

static void free_bundle(Object *self) {
    const Bundle *bundle = (Bundle *)self;
    PyObject_GC_UnTrack(self);
    for (Size at = 0; at < bundle->size; at++) Py_DecRef(bundle->items[at]);
    Py_DecRef(bundle->home), Py_DecRef(bundle->entity), Py_DecRef(bundle->source);
    free_tracked(self);
}

static Object *make_bundle_type(void) {
    static MethodDef methods[] = {
        {"as_dict", bundle_as_dict, FASTCALL, 0},
        {"copy", copy_bundle, FASTCALL, 0},
        {"get", bundle_get, FASTCALL, 0},
        {"pop", bundle_pop, FASTCALL, 0},
        {"values", bundle_values, FASTCALL, 0},
        {0, 0, 0, 0},
    };
    static TypeSlot slots[] = {
        {GET_ITEM, (void *)bundle_item},     {SET_ITEM, (void *)set_bundle_item},
        {CONTAINS, (void *)bundle_has},      {LENGTH, (void *)bundle_length},
        {ITERATE, (void *)walk_bundle},      {TRAVERSE, (void *)traverse_bundle},
        {DEALLOCATE, (void *)free_bundle},   {METHODS, methods},
        {0, 0},
    };
    static TypeSpec spec = {"ecsphys._native.Bundle", sizeof(Bundle), sizeof(Object *),
                            BASE_TYPE | TRACKED | NOT_CALLABLE, slots};
    return bundle_type = PyType_FromSpecWithBases(&spec, 0);
}
