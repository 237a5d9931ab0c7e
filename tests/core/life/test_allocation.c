/* Counts every allocation of the process, MuJoCo's too, while lives run. */
#include "tests/core/life/lives.h"

#include <stdlib.h>

static volatile size_t allocations;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)

/* A sanitizer is the allocator, and has hooks. */
typedef void on_malloc(const volatile void *block, size_t size);
typedef void on_free(const volatile void *block);
int install_hooks(on_malloc *, on_free *) __asm__("__sanitizer_install_malloc_and_free_hooks");

static void count_one(G_GNUC_UNUSED const volatile void *block, G_GNUC_UNUSED size_t size) {
    allocations++;
}

static void ignore(G_GNUC_UNUSED const volatile void *block) {}

__attribute__((constructor)) static void start_counting(void) {
    install_hooks(count_one, ignore);
}

#else

void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *block, size_t size) __asm__("__libc_realloc");
void *libc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

void *realloc(void *ptr, size_t size) {
    allocations++;
    return libc_realloc(ptr, size);
}

void *malloc(size_t size) {
    allocations++;
    return libc_realloc(NULL, size);
}

void *calloc(size_t nmemb, size_t size) {
    allocations++;
    return libc_calloc(nmemb, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    allocations++;
    return libc_memalign(alignment, size);
}

#endif

TEST(invariant_6_nothing_allocates_in_a_tick) {
    for (const subject *const *kind = subjects; *kind; kind++) {
        size_t before = allocations;
        g_autoptr(pn_life) life = life_of(*kind, 3);
        perturb(life,
                json("[{'kind': 'sensor_delay'}, {'kind': 'sensor_noise', 'sd': 0.01}, {'kind': "
                     "'invert_actions'}, {'kind': 'silence', 'fraction': 0.1, 'for': '1h'}]"));
        assert_true(allocations > before);
        before = allocations;
        run_ticks(life, 3000);
        assert_int_equal(allocations, before);
    }
}

TEST(nothing_allocates_in_a_rebirth) {
    for (const subject *const *kind = subjects; *kind; kind++) {
        g_autoptr(pn_life) life = life_of(*kind, 3);
        run_steps(life, 20);
        size_t before = allocations;
        pn_life_rebirth(life, 4, NULL, NULL);
        assert_int_equal(allocations, before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(invariant_6_nothing_allocates_in_a_tick),
        cmocka_unit_test(nothing_allocates_in_a_rebirth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
