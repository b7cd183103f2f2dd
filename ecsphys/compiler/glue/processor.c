/* Chooses between the two copies of each @wide kernel. They give the same bits. */

HIDDEN char ecsphys_wide;

#if defined(__x86_64__)
typedef struct { unsigned a, b, c, d; } Leaf;

static Leaf cpuid(unsigned number) {
    Leaf leaf;
    __asm__("cpuid" : "=a"(leaf.a), "=b"(leaf.b), "=c"(leaf.c), "=d"(leaf.d) : "a"(number), "c"(0));
    return leaf;
}

/* The processor must have the instructions, and the system must save their registers. */
static int has_wide(void) {
    const unsigned osxsave_avx = 1u << 27 | 1u << 28, bmi_avx2_bmi2 = 1u << 3 | 1u << 5 | 1u << 8;
    unsigned saved, unused;
    if (cpuid(0).a < 7 || (cpuid(1).c & osxsave_avx) != osxsave_avx) return 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(unused) : "c"(0));
    return (saved & 6) == 6 && (cpuid(7).b & bmi_avx2_bmi2) == bmi_avx2_bmi2;
}
#else
static int has_wide(void) { return 0; }
#endif

/* allow_wide(allowed) says whether the wide copies are now in use. */
static Object *allow_wide(Object *self, Object *const *values, Size count) {
    (void)self;
    if (count != 1) return fail(PyExc_TypeError, "allow_wide takes one bool");
    ecsphys_wide = *values == yes && has_wide();
    return PyBool_FromLong(ecsphys_wide);
}
