/* Reads milliseconds and MiB, and uses that much CPU time and memory.
 * It prints "done", and on standard error its own figures: milliseconds of CPU time, and peak resident KiB. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

/* Not getrusage, whose peak includes that of the process which started this one. */
static long peak_kib(void) {
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];
    long kib = -1;
    while (status && fgets(line, sizeof line, status)) sscanf(line, "VmHWM: %ld", &kib);
    return kib;
}

int main(void) {
    long ms, mib;
    if (scanf("%ld %ld", &ms, &mib) != 2) return 1;
    volatile char *memory = malloc((mib << 20) + 1);
    for (long at = 0; at < mib << 20; at += 4096) memory[at] = 1;
    long peak = peak_kib();
    /* Giving pages back takes time, which the program's clock would miss if it were left to the exit. */
    free((void *)memory);
    while (cpu_ms() < ms)
        for (volatile int spin = 0; spin < 10000; spin++) {}
    puts("done");
    fprintf(stderr, "%.3f %ld\n", cpu_ms(), peak);
    return 0;
}
