/* `Process`: the systems' `process` method, which runs an everyday stage without running Python.
 *
 * To all but `esper.process` itself it gives the plain method, and it calls that too for any stage
 * that has more to do than call its entry. step/pipeline.py says what is right, and step/plain.py
 * what the everyday case is.
 */

enum { MOTION, GRID, BROAD, SAT, RESPONSE, EVENTS };
enum { BEGIN_ENTRY = EVENTS, ENTRIES, TURN_NAME = ENTRIES, REGISTRY_NAME, NAMES };
enum { PIPELINE, MOST_HOLDERS = 8, MOST_GUARDS = 16 };

/* The order of `_STATE`, in step/plain.py. */
enum {
    AT_STAGE, AT_LAST, AT_LOOP, AT_DT, AT_USUAL_DT, AT_MAX_DT, AT_BROKEN, AT_DETECTED,
    AT_RESPONDING, AT_SECONDS, AT_SYSTEMS, AT_ADDRESS, AT_DUE, AT_OPEN_STEP, AT_TRAITS,
    AT_UNSETTLED, AT_REGISTRY, AT_STEPPER, AT_PROCESSORS, AT_ORDER, STATES
};

/* A slot of the pipeline, or of one of the objects that it leads to. */
typedef struct {
    Size holder, slot;
} Path;

typedef struct {
    Size count;
    Path paths[MOST_GUARDS];
} Guards;

static struct {
    Object *plain, *pipeline_type, *loop_code, *esper, *native, *clock, *names[NAMES];
    Size spent, fault; /* where a world has two numbers that must be 0 for a step to begin */
    double least_dt;
    Object *clock_owner, *(*read_clock)(Object *, Object *); /* if the clock is a plain builtin */
    Object *functions[ENTRIES], *numbers[EVENTS + 1];
    const Entry *entries[ENTRIES];
    Size holder_count;
    Path state[STATES], holders[MOST_HOLDERS]; /* the way to each holder after the pipeline */
    Guards guards[EVENTS + 1];
} stepping;

/* The system of the latest stage, if that took the short path. It is only ever compared. */
static struct {
    Object *system;
    Size place; /* in esper's order */
    double ended;
} latest;

static Object *process_type, *bound_type;
static Object *(*bind_function)(Object *, Object *, Object *);

static Size read_paths(Object *given, Path *paths, Size room) {
    Size count = PyTuple_Size(given);
    if (count > room) return fail(PyExc_TypeError, "there are too many paths"), -1;
    for (Size at = 0; at < count; at++) {
        Object *path = PyTuple_GetItem(given, at);
        if (!PyArg_ParseTuple(path, "nn", &paths[at].holder, &paths[at].slot)) return -1;
    }
    return count;
}

static Object *place_stages(Object *self, Object *const *values, Size count) {
    Object *names, *holders, *state, *guards;
    (void)self;
    if (count != 1) return fail(PyExc_TypeError, "place_stages takes one tuple");
    if (!PyArg_ParseTuple(*values, "OOOOOOnndOOOO", &stepping.plain, &stepping.pipeline_type,
                          &stepping.loop_code, &stepping.esper, &stepping.native, &stepping.clock,
                          &stepping.spent, &stepping.fault, &stepping.least_dt,
                          &names, &holders, &state, &guards)) {
        return 0;
    }
    Py_IncRef(*values); /* which keeps all of those */
    stepping.holder_count = read_paths(holders, stepping.holders, MOST_HOLDERS - 1);
    if (stepping.holder_count < 0 || PyTuple_Size(names) != NAMES ||
        PyTuple_Size(guards) != EVENTS + 1 || read_paths(state, stepping.state, STATES) != STATES) {
        return fail(PyExc_TypeError, "step/plain.py and glue/stages.c disagree");
    }
    for (Size at = 0; at < NAMES; at++) stepping.names[at] = PyTuple_GetItem(names, at);
    for (Size at = 0; at < ENTRIES; at++) {
        Object *function = PyDict_GetItemWithError(stepping.native, stepping.names[at]);
        /* One that has been replaced by a function of Python's leaves its stage to Python. */
        if (!function || function->type != &PyCFunction_Type) continue;
        if (PyCFunction_GetFunction(function) != (void *)call_entry) continue;
        stepping.functions[at] = held(function);
        stepping.entries[at] = ecsphys_entries + PyLong_AsLongLong(PyCFunction_GetSelf(function));
        const char *takes = stepping.entries[at]->takes;
        if (takes[1] != (at < SAT ? 0 : at == BEGIN_ENTRY ? 'd' : 'b') || (takes[1] && takes[2])) {
            return fail(PyExc_TypeError, "an entry takes other values than glue/stages.c gives");
        }
    }
    for (Size stage = MOTION; stage <= EVENTS; stage++) {
        Guards *own = stepping.guards + stage;
        own->count = read_paths(PyTuple_GetItem(guards, stage), own->paths, MOST_GUARDS);
        if (own->count < 0 || !(stepping.numbers[stage] = PyLong_FromLongLong(stage))) return 0;
    }
    Object *clock = stepping.clock;
    if (clock->type == &PyCFunction_Type && PyCFunction_GetFlags(clock) == NO_ARGUMENTS) {
        stepping.clock_owner = PyCFunction_GetSelf(clock);
        stepping.read_clock = PyCFunction_GetFunction(clock);
    }
    bind_function = PyType_GetSlot(stepping.plain->type, DESCRIPTOR_GET);
    return held(none);
}

/* One system's turn. No Python runs in it, so the holders stay as they are. */
typedef struct {
    Object *system, *dt, *holders[MOST_HOLDERS];
    long long stage;
    void *world;
} Turn;

#define FOLLOW(path) AT(Object *, turn->holders[(path).holder], (path).slot)
#define STATE(name) FOLLOW(stepping.state[AT_##name])
#define SET_STATE(name, value) set_slot(&STATE(name), value)

static inline void set_slot(Object **slot, Object *value) {
    if (*slot != value) put((Object *)slot, 0, held(value));
}

static int is_empty(Object *value) {
    if (value == no || value == none) return 1;
    if (value->type == &PySet_Type) return !PySet_Size(value);
    if (value->type == &PyDict_Type) return !PyDict_Size(value);
    return value->type == &PyList_Type && !size_of(value);
}

/* The small ints of the stages, which Python makes only once. */
static int is_stage(Object *number, long long stage) { return number == stepping.numbers[stage]; }

static int has_entry(long long name) {
    Object *function = stepping.functions[name];
    return function && function == PyDict_GetItemWithError(stepping.native, stepping.names[name]);
}

static int is_in_world(const Turn *turn, Object *system) {
    Object *processors = STATE(PROCESSORS);
    return processors->type == &PyDict_Type &&
           PyDict_GetItemWithError(processors, system->type) == system;
}

/* Whether the step can begin with no Python, and will run to its response. */
static int can_begin(const Turn *turn) {
    if (AT(long long, turn->world, stepping.spent)) return 0;
    if (AT(long long, turn->world, stepping.fault)) return 0;
    Object *stepper = STATE(STEPPER), *responders = PyList_GetItem(STATE(SYSTEMS), RESPONSE);
    if (stepper == none || PyLong_AsUnsignedLong(stepper) != PyThread_get_thread_ident()) return 0;
    if (!has_entry(BEGIN_ENTRY) || !size_of(responders)) return 0;
    Object *responder = PyObject_CallNoArgs(PyList_GetItem(responders, 0));
    int can = responder && is_in_world(turn, responder) && is_in_world(turn, turn->system);
    Py_DecRef(responder);
    return can;
}

static int is_everyday(const Turn *turn) {
    long long stage = turn->stage;
    const Guards *guards = stepping.guards + stage;
    for (Size at = 0; at < guards->count; at++) {
        if (!is_empty(FOLLOW(guards->paths[at]))) return 0;
    }
    if (turn->dt->type != &PyFloat_Type) return 0;
    double dt = PyFloat_AsDouble(turn->dt);
    if (!(stepping.least_dt <= dt && dt <= PyFloat_AsDouble(STATE(MAX_DT)))) return 0;
    Object *current = PyDict_GetItemWithError(stepping.esper, stepping.names[REGISTRY_NAME]);
    if (current != STATE(REGISTRY)) return 0;
    if (stage != EVENTS && !has_entry(stage)) return 0;
    if (stage == MOTION) return can_begin(turn);
    return is_stage(STATE(STAGE), stage - 1) && is_stage(STATE(LAST), RESPONSE) &&
           (STATE(DT) == turn->dt || PyFloat_AsDouble(STATE(DT)) > 0) &&
           (stage != RESPONSE || STATE(DETECTED) == yes);
}

/* Each entry takes the world and at most one more value. It gives the fault, or -1 if it raised. */
static long long run_entry(const Turn *turn, long long name, Slot value) {
    Slot arguments[] = {{0}, value}, results[MOST_SLOTS];
    const char *error = 0;
    arguments->address = turn->world;
    stepping.entries[name]->call(arguments, results, &error);
    if (error) return fail_as_told(error), -1;
    return *stepping.entries[name]->gives ? results->whole : 0;
}

static int begin_stages(const Turn *turn) {
    Object *loop = PyEval_GetFrame();
    Slot dt = {.real = PyFloat_AsDouble(turn->dt)};
    if (run_entry(turn, BEGIN_ENTRY, dt)) return -1;
    double *seconds = PyLong_AsVoidPtr(STATE(SECONDS));
    for (Size stage = MOTION; stage <= EVENTS; stage++) seconds[stage] = 0;
    SET_STATE(DT, turn->dt), SET_STATE(LAST, stepping.numbers[RESPONSE]), SET_STATE(LOOP, loop);
    SET_STATE(BROKEN, no), SET_STATE(DETECTED, no), SET_STATE(RESPONDING, no);
    SET_STATE(UNSETTLED, yes), SET_STATE(OPEN_STEP, turn->holders[PIPELINE]);
    return 0;
}

static long long work(const Turn *turn) {
    Slot flag = {1};
    if (turn->stage == MOTION && begin_stages(turn)) return -1;
    SET_STATE(STAGE, stepping.numbers[turn->stage]);
    if (turn->stage == EVENTS) return SET_STATE(DUE, no), 0;
    if (turn->stage == SAT) SET_STATE(DUE, yes), SET_STATE(DETECTED, yes);
    if (turn->stage == RESPONSE) {
        SET_STATE(RESPONDING, yes);
        flag.whole = PyDict_Size(STATE(TRAITS)) > 0;
    }
    return run_entry(turn, turn->stage, flag);
}

/* Have Python take the step back, and raise the pending error or else the fault's. */
static Object *give_up(Object *pipeline, long long fault) {
    Object *kind, *error, *traceback;
    if (fault > 0) return PyObject_CallMethod(pipeline, "fail", "L", fault);
    PyErr_Fetch(&kind, &error, &traceback);
    Object *result = PyObject_CallMethod(pipeline, "break_off", 0);
    if (result) PyErr_Restore(kind, error, traceback);
    else Py_DecRef(kind), Py_DecRef(error), Py_DecRef(traceback);
    Py_DecRef(result);
    return 0;
}

static double read_clock(void) {
    Object *now = stepping.read_clock ? stepping.read_clock(stepping.clock_owner, 0)
                                      : PyObject_CallNoArgs(stepping.clock);
    double seconds = now ? PyFloat_AsDouble(now) : 0;
    Py_DecRef(now);
    return seconds;
}

/* A stage that runs straight after another starts as that one ends, which spares the clock. */
static double start_of(const Turn *turn, Object *previous) {
    Object *order = STATE(ORDER);
    Size count = order->type == &PyList_Type ? size_of(order) : 0;
    Size first = previous && turn->stage != MOTION ? latest.place + 1 : 0, at = first;
    while (at < count && PyList_GetItem(order, at) != turn->system) at++;
    latest.place = at;
    return first && at == first && at < count ? latest.ended : read_clock();
}

static Object *run_stage(const Turn *turn, Object *previous) {
    double started = start_of(turn, previous);
    long long fault = work(turn);
    if (fault) return give_up(turn->holders[PIPELINE], fault);
    if (turn->stage >= RESPONSE) {
        SET_STATE(OPEN_STEP, none), SET_STATE(LOOP, none), SET_STATE(UNSETTLED, no);
    }
    latest.system = turn->system, latest.ended = read_clock();
    ((double *)PyLong_AsVoidPtr(STATE(SECONDS)))[turn->stage] = latest.ended - started;
    return held(none);
}

/* A system's `_turn` is its pipeline and its stage. Null with no error set leaves it to Python. */
static Object *try_turn(Object *system, Object *own, Object *dt) {
    Object *previous = latest.system;
    latest.system = 0;
    if (own->type != &PyTuple_Type || size_of(own) != 2) return 0;
    Object *pipeline = PyTuple_GetItem(own, 0), *number = PyTuple_GetItem(own, 1);
    if (pipeline->type != stepping.pipeline_type) return 0;
    Turn whole, *turn = &whole;
    turn->system = system, turn->holders[PIPELINE] = pipeline;
    for (Size at = 0; at < stepping.holder_count; at++) {
        turn->holders[at + 1] = FOLLOW(stepping.holders[at]);
    }
    turn->dt = dt == none ? STATE(USUAL_DT) : dt;
    turn->world = PyLong_AsVoidPtr(STATE(ADDRESS));
    for (turn->stage = MOTION; turn->stage <= EVENTS; turn->stage++) {
        if (is_stage(number, turn->stage)) return is_everyday(turn) ? run_stage(turn, previous) : 0;
    }
    return 0;
}

/* What `esper.process` is given. It lasts for one call, so the garbage collector needn't know of it,
 * which makes it far cheaper than a method. */
typedef struct {
    Object head, *system;
} Bound;

static void free_bound(Object *self) {
    Object *system = ((Bound *)self)->system;
    PyObject_Free(self);
    Py_DecRef(bound_type), Py_DecRef(system);
}

static Object *process(Object *self, Object *arguments, Object *keywords) {
    Object *system = ((Bound *)self)->system;
    Object *own = PyObject_GetAttr(system, stepping.names[TURN_NAME]), *result = 0;
    if (own && !(keywords && PyDict_Size(keywords))) {
        Object *dt = size_of(arguments) ? PyTuple_GetItem(arguments, 0) : none;
        result = try_turn(system, own, dt);
    }
    Py_DecRef(own);
    if (result || PyErr_Occurred()) return result;
    Object *method = bind_function(stepping.plain, system, system->type);
    result = method ? PyObject_Call(method, arguments, keywords) : 0;
    Py_DecRef(method);
    return result;
}

static Object *get_process(Object *self, Object *system, Object *type) {
    (void)self;
    if (!bind_function) return fail(PyExc_TypeError, "call place_stages first");
    Object *caller = system && system != none ? PyEval_GetFrame() : 0;
    Object *code = caller ? PyFrame_GetCode(caller) : 0;
    Py_DecRef(code);
    if (code != stepping.loop_code) return bind_function(stepping.plain, system, type);
    Object *bound = PyType_GenericAlloc(bound_type, 0);
    if (bound) ((Bound *)bound)->system = held(system);
    return bound;
}

static Object *make_process_type(void) {
    static TypeSlot slots[] = {{DESCRIPTOR_GET, (void *)get_process}, {0, 0}};
    static TypeSpec spec = {"ecsphys._native.Process", sizeof(Object), 0, BASE_TYPE, slots};
    static TypeSlot own[] = {{CALL, (void *)process}, {DEALLOCATE, (void *)free_bound}, {0, 0}};
    static TypeSpec bound = {"ecsphys._native.BoundProcess", sizeof(Bound), 0, NOT_CALLABLE, own};
    if (!(bound_type = PyType_FromSpecWithBases(&bound, 0))) return 0;
    return process_type = PyType_FromSpecWithBases(&spec, 0);
}
