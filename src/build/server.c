/* The fork server, linked into every C, C++ and Rust program.
 *
 * It runs from .preinit_array, before any constructor. If the harness has opened descriptor 198, it stays
 * here and forks once per request; each fork returns, and goes on as the program. Otherwise it does nothing.
 *
 * A request is a 32-bit length, then arguments that each end in NUL. `main` is given its count of arguments by
 * value, so the server is started with as many empty ones, and a fork puts the request's in their places.
 * A reply is three 64-bit numbers: wait status, CPU microseconds, peak KiB.
 *
 * System calls go through syscall(), because a solution may well have globals named `read` or `fork`.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The harness's own source names the same two numbers. */
enum { CONTROL = 198, LONGEST_ARGUMENTS = 1024 };

/* MADV_POPULATE_READ is from Linux 5.14. A segment larger than this holds tables that a run may never touch. */
enum { POPULATE_READ = 22, LARGEST_MAPPED = 4 << 20 };

extern const ElfW(Ehdr) __ehdr_start;

#ifdef __GLIBC__
extern pid_t __fork(void);
#define fork __fork
#endif

static struct {
    uint32_t length;
    char words[LONGEST_ARGUMENTS];
} request;

static uint64_t microseconds(struct timeval time) { return (uint64_t)time.tv_sec * 1000000 + time.tv_usec; }

/* Spares each fork the page faults of its code and constants, which are a tenth of a short run.
 *
 * The kernel gives a fork the pages of a file's mapping only if the mapping has been written to, so one byte of each
 * is written back as it is. Returns whether they are all read-only again. */
static int map_code(void) {
    const ElfW(Phdr) *segment = (const void *)((const char *)&__ehdr_start + __ehdr_start.e_phoff);
    for (int left = __ehdr_start.e_type == ET_EXEC ? __ehdr_start.e_phnum : 0; left--; segment++) {
        if (segment->p_type != PT_LOAD || segment->p_flags & PF_W || segment->p_filesz > LARGEST_MAPPED) continue;
        volatile char *start = (char *)(segment->p_vaddr & -getauxval(AT_PAGESZ));
        size_t length = segment->p_vaddr + segment->p_filesz - (size_t)start;
        int rights = PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0);
        if (length == 0 || syscall(SYS_mprotect, start, length, rights | PROT_WRITE) != 0) continue;
        *start = *start;
        if (syscall(SYS_mprotect, start, length, rights) != 0) return 0;
        syscall(SYS_madvise, start, length, POPULATE_READ);
    }
    errno = 0;
    return 1;
}

/* A request is written at once, and so arrives whole. */
static int receive(void) {
    long got = syscall(SYS_read, CONTROL, &request, sizeof request);
    return got >= (long)sizeof request.length && got == (long)(sizeof request.length + request.length);
}

/* Returns whether each argument found its place. Only glibc tells a constructor where the arguments are. */
static int place_arguments(int count, char **arguments) {
    char *word = request.words, *end = word + request.length;
#ifdef __GLIBC__
    int empty = count;
    while (empty > 1 && !*arguments[empty - 1]) empty--;
    for (; empty < count && word < end; empty++) {
        arguments[empty] = word;
        while (*word++) {}
    }
#endif
    return word == end;
}

static void serve(int count, char **arguments) {
    /* Once it has greeted, the server is tied to one processor. Each fork takes all of them back. */
    uint64_t processors[16] = {0};
    syscall(SYS_sched_getaffinity, 0, sizeof processors, processors);
    if (syscall(SYS_write, CONTROL, "", 1) != 1) {
        errno = 0;
        return;
    }
    if (!map_code()) _exit(1);
    while (receive()) {
        pid_t child = fork();
        if (child == 0) {
            if (!place_arguments(count, arguments)) break;
            syscall(SYS_sched_setaffinity, 0, sizeof processors, processors);
            syscall(SYS_close, CONTROL);
            return;
        }
        int status;
        struct rusage usage;
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &usage) != child) break;
        uint64_t reply[] = {status, microseconds(usage.ru_utime) + microseconds(usage.ru_stime), usage.ru_maxrss};
        if (syscall(SYS_write, CONTROL, reply, sizeof reply) != sizeof reply) break;
    }
    _exit(1);
}

__attribute__((section(".preinit_array"), used)) static void (*const entry)(int, char **) = serve;
