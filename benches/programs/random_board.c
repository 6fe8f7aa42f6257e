/* Prints a board for the seed in its argument. oj gives no seed, so the process id stands in. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    srand(argc > 1 ? strtoul(argv[1], NULL, 10) : (unsigned long)getpid());
    for (int cell = 0; cell < 16; cell++) printf(cell % 4 == 3 ? "%c\n" : "%c", "bw"[rand() >> 8 & 1]);
    return 0;
}
