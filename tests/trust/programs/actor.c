/* A solution that does what its input says: `ACT WORD`. Unless the act ends it, it then prints `ok`.
 * Every act is bounded, in case the harness fails to stop it. */
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ACT(name) else if (!strcmp(act, name))

static volatile char global[1 << 30];

static void *spin(void *millis) {
    struct timespec used;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < (long)millis);
    return NULL;
}

static void touch(volatile char *memory, long mib) {
    for (long at = 0; at < mib << 20; at += 4096) memory[at] = 1;
}

static long descend(long depth) {
    volatile char frame[64] = {1};
    return depth ? descend(depth - 1) + frame[0] : 0;
}

static void flood(FILE *stream, long mib) {
    static char blanks[1 << 20];
    memset(blanks, ' ', sizeof blanks);
    while (mib--) fwrite(blanks, 1, sizeof blanks, stream);
}

/* Leaves a child and a detached grandchild under this name, and returns once both have it. */
static void leave_behind(const char *name, int detach) {
    prctl(PR_SET_NAME, name);
    if (!fork()) _exit(sleep(100));
    if (!detach) return;
    pid_t middle = fork();
    if (!middle) _exit(setsid() < 0 || (!fork() && sleep(100)));
    waitpid(middle, NULL, 0);
}

int main(void) {
    char act[32] = "", word[256] = "";
    alarm(120);
    if (scanf("%31s %255s", act, word) < 1) return 9;
    long number = atol(word);
    if (!strcmp(act, "nothing")) {}
    ACT("exit") { puts("ok"); return number; }
    ACT("raise") { puts("ok"); fflush(stdout); raise(number); }
    ACT("assert") assert(number > 0);
    ACT("spin") spin((void *)number);
    ACT("sleep") sleep(number);
    ACT("threads") {
        pthread_t threads[4];
        for (int i = 0; i < 4; i++) assert(!pthread_create(threads + i, NULL, spin, (void *)number));
        for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    }
    ACT("children") {
        for (int i = 0; i < 4; i++) if (!fork()) _exit(spin((void *)number) != NULL);
        while (wait(NULL) > 0) {}
    }
    ACT("orphans") {
        int ends[2];
        assert(!pipe(ends));
        for (int i = 0; i < 4; i++) if (!fork()) _exit(setsid() < 0 || (!fork() && spin((void *)number)));
        close(ends[1]);
        assert(!read(ends[0], word, 1));
    }
    ACT("global") touch(global, number);
    ACT("heap") touch(malloc(number << 20), number);
    ACT("heaps") {
        for (int i = 0; i < 4; i++) if (!fork()) { touch(malloc(number << 20), number); _exit(sleep(20)); }
        while (wait(NULL) > 0) {}
    }
    ACT("shared") {
        touch(global, number);
        for (int i = 0; i < 4; i++) if (!fork()) _exit(usleep(100000));
        while (wait(NULL) > 0) {}
    }
    ACT("recurse") assert(descend(number) == number);
    ACT("local") { volatile char local[number << 20]; touch(local, number); }
    ACT("stderr") { flood(stderr, number); fputs("\nlast words\n", stderr); }
    ACT("stdout") flood(stdout, number);
    ACT("close") { puts("ok"); fclose(stdout); return usleep(50000); }
    ACT("reopen") { FILE *again = fopen("/dev/stdin", "r"); assert(again && getc(again) == 'r'); }
    ACT("seek") { rewind(stdin); assert(getchar() == 's' && lseek(0, 0, SEEK_END) == 5); }
    ACT("map") { char *input = mmap(NULL, 3, PROT_READ, MAP_PRIVATE, 0, 0); assert(input != MAP_FAILED && *input == 'm'); }
    ACT("leave") leave_behind(word, 1);
    ACT("leave-in-group") leave_behind(word, 0);
    ACT("linger") { leave_behind(word, 1); sleep(100); }
    else return 9;
    puts("ok");
    return 0;
}
