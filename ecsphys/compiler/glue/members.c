/* `Members`: stands in for esper's set of the entities that have one type of component.
 *
 * It holds a bit for each, and notes those that pass through it. store/watch/hooks.py says why.
 */

/* Where the slots of a `Notes` are. */
static struct {
    Object *type;
    Size changed, dead, latest, writer, room;
} noting;

typedef struct {
    long long number; /* its first id, over 64 */
    unsigned long long bits;
} Page;

typedef struct {
    Object head, *notes;
    Page *pages; /* ascending */
    Size used, room, empty, count;
    int shrunk;
} Members;

static Object *members_type;

static Object *place_notes(Object *self, Object *const *values, Size count) {
    (void)self;
    if (count != 1) return fail(PyExc_TypeError, "place_notes takes one tuple");
    if (!PyArg_ParseTuple(*values, "Onnnnn", &noting.type, &noting.changed, &noting.dead,
                          &noting.latest, &noting.writer, &noting.room)) {
        return 0;
    }
    Py_IncRef(noting.type);
    return held(none);
}

/* The int that a dict would take a value for. Null with no error set means that it is no id. */
static Object *as_entity(Object *value, long long *id) {
    int overflow;
    if (value->type == &PyLong_Type) {
        *id = PyLong_AsLongLongAndOverflow(value, &overflow);
        return overflow ? 0 : held(value);
    }
    if ((*id = PyObject_Hash(value)) == -1) return 0;
    Object *entity = PyLong_FromLongLong(*id);
    if (entity && PyObject_RichCompareBool(entity, value, EQUAL) > 0) return entity;
    Py_DecRef(entity);
    return 0;
}

static int note(Object *notes, Object *entity) {
    Object *writer = PyLong_FromUnsignedLong(PyThread_get_thread_ident());
    if (!writer) return -1;
    put(notes, noting.writer, writer);
    put(notes, noting.latest, held(entity));
    return PySet_Add(AT(Object *, notes, noting.changed), entity);
}

static int prune_if_full(Object *notes) {
    Size noted = PySet_Size(AT(Object *, notes, noting.changed));
    if (noted <= PyLong_AsLongLong(AT(Object *, notes, noting.room))) return 0;
    Object *result = PyObject_CallMethod(notes, "prune", 0);
    Py_DecRef(result);
    return result ? 0 : -1;
}

/* The first page that isn't before an id's. */
static Size page_for(const Members *members, long long id) {
    Size low = 0, high = members->used;
    while (low < high) {
        Size middle = (low + high) / 2;
        if (members->pages[middle].number < id >> 6) low = middle + 1;
        else high = middle;
    }
    return low;
}

static int enlist(Members *members, long long id) {
    Size place = page_for(members, id);
    if (place == members->used || members->pages[place].number != id >> 6) {
        if (members->used == members->room) {
            Size room = 2 * members->room + 4;
            Page *pages = PyMem_Realloc(members->pages, room * (Size)sizeof(Page));
            if (!pages) return PyErr_NoMemory(), -1;
            members->pages = pages, members->room = room;
        }
        for (Size at = members->used++; at > place; at--) {
            members->pages[at] = members->pages[at - 1];
        }
        members->pages[place].number = id >> 6, members->pages[place].bits = 0;
        members->empty++;
    }
    Page *page = members->pages + place;
    members->empty -= !page->bits;
    members->count += !(page->bits >> (id & 63) & 1);
    page->bits |= 1ULL << (id & 63);
    return 0;
}

/* Empty pages are swept out once they are the greater part, so that no removal moves them all. */
static void strike_off(Members *members, long long id) {
    Size place = page_for(members, id), kept = 0;
    if (place == members->used) return;
    Page *page = members->pages + place;
    if (page->number != id >> 6 || !(page->bits >> (id & 63) & 1)) return;
    members->count--;
    page->bits ^= 1ULL << (id & 63);
    if (page->bits || ++members->empty <= members->used / 2) return;
    for (place = 0; place < members->used; place++) {
        if (members->pages[place].bits) members->pages[kept++] = members->pages[place];
    }
    members->used = kept, members->empty = 0;
}

enum { ADD, ADD_QUIETLY, DISCARD };

/* What is no id is let by, and esper then raises its own KeyError. */
static Object *change_members(Object *self, Object *const *values, Size count, int change) {
    Members *members = (Members *)self;
    Object *notes = members->notes;
    long long id;
    int failed;
    if (count != 1) return fail(PyExc_TypeError, "it takes one entity");
    Object *entity = as_entity(*values, &id);
    if (!entity) return PyErr_Occurred() ? 0 : held(none);
    if (change == DISCARD) {
        /* The going of a dead entity has been noted. */
        int is_dead = PySet_Contains(AT(Object *, notes, noting.dead), entity);
        failed = is_dead < 0 || (!is_dead && note(notes, entity));
        if (!failed) strike_off(members, id), members->shrunk = 1;
    } else if (change == ADD) {
        failed = note(notes, entity) || enlist(members, id) || prune_if_full(notes);
    } else {
        failed = enlist(members, id);
    }
    Py_DecRef(entity);
    return failed ? 0 : held(none);
}

static Object *add_member(Object *self, Object *const *values, Size count) {
    return change_members(self, values, count, ADD);
}

static Object *add_member_quietly(Object *self, Object *const *values, Size count) {
    return change_members(self, values, count, ADD_QUIETLY);
}

static Object *discard_member(Object *self, Object *const *values, Size count) {
    return change_members(self, values, count, DISCARD);
}

/* It takes an entity, its components and one more, which it adds with no note. */
static Object *give_member(Object *self, Object *const *values, Size count) {
    if (count != 3) return fail(PyExc_TypeError, "give takes an entity, a mapping and a component");
    if (PyObject_SetItem(values[1], values[2]->type, values[2])) return 0;
    return add_member_quietly(self, values, 1);
}

/* It takes a `Notes` and an entity. */
static Object *note_entity(Object *self, Object *const *values, Size count) {
    long long id;
    (void)self;
    if (count != 2 || values[0]->type != noting.type) {
        return fail(PyExc_TypeError, "note_entity takes a Notes and an entity");
    }
    Object *entity = as_entity(values[1], &id);
    if (entity && !note(*values, entity)) prune_if_full(*values);
    Py_DecRef(entity);
    return PyErr_Occurred() ? 0 : held(none);
}

static Size count_members(Object *self) { return ((Members *)self)->count; }

/* esper throws a type's set away if it is false just after a `discard`. Then this never is. */
static int has_members(Object *self) {
    Members *members = (Members *)self;
    int shrunk = members->shrunk;
    members->shrunk = 0;
    return shrunk || members->count;
}

/* It walks a copy, in ascending order. */
static Object *walk_members(Object *self) {
    const Members *members = (Members *)self;
    Object *listed = PyList_New(0);
    for (Size place = 0; listed && place < members->used; place++) {
        unsigned long long bits = members->pages[place].bits;
        for (long long id = members->pages[place].number * 64; bits && listed; bits >>= 1, id++) {
            if (!(bits & 1)) continue;
            Object *entity = PyLong_FromLongLong(id);
            if (!entity || PyList_Append(listed, entity)) Py_DecRef(listed), listed = 0;
            Py_DecRef(entity);
        }
    }
    return iterator_of(listed);
}

static Object *new_members(Object *type, Object *arguments, Object *keywords) {
    Object *notes;
    (void)keywords;
    if (!noting.type) return fail(PyExc_TypeError, "call place_notes first");
    if (!PyArg_ParseTuple(arguments, "O!", noting.type, &notes)) return 0;
    Object *self = PyType_GenericAlloc(type, 0);
    if (self) ((Members *)self)->notes = held(notes);
    return self;
}

/* Pickles and copies are plain sets. */
static Object *reduce_members(Object *self, Object *const *values, Size count) {
    (void)values, (void)count;
    return Py_BuildValue("O(N)", &PySet_Type, PySequence_List(self));
}

static int traverse_members(Object *self, Visit visit, void *context) {
    Object *notes = ((Members *)self)->notes;
    int stop = notes ? visit(notes, context) : 0;
    return stop ? stop : visit(self->type, context);
}

static void free_members(Object *self) {
    PyObject_GC_UnTrack(self);
    PyMem_Free(((Members *)self)->pages);
    Py_DecRef(((Members *)self)->notes);
    free_tracked(self);
}

static Object *make_members_type(void) {
    static MethodDef methods[] = {
        {"add", add_member, FASTCALL, 0},
        {"add_quietly", add_member_quietly, FASTCALL, 0},
        {"discard", discard_member, FASTCALL, 0},
        {"give", give_member, FASTCALL, 0},
        {"__reduce__", reduce_members, FASTCALL, 0},
        {0, 0, 0, 0},
    };
    static TypeSlot slots[] = {
        {NEW, (void *)new_members},       {DEALLOCATE, (void *)free_members},
        {TRUTH, (void *)has_members},     {LENGTH, (void *)count_members},
        {ITERATE, (void *)walk_members},  {TRAVERSE, (void *)traverse_members},
        {METHODS, methods},               {0, 0},
    };
    static TypeSpec spec = {"ecsphys._native.Members", sizeof(Members), 0, TRACKED, slots};
    return members_type = PyType_FromSpecWithBases(&spec, 0);
}
