// Mistake: breadth-first search with no table of boards seen, so each level is 16 times the one before.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    unsigned short *level = calloc(1, sizeof *level);
    for (char piece; scanf(" %c", &piece) == 1;) *level = *level << 1 | (piece == 'b');

    for (size_t moves = 0, count = 1; moves <= 16; moves++, count *= 16) {
        for (size_t i = 0; i < count; i++) {
            if (level[i] == 0 || level[i] == 0xffff) {
                printf("%zu\n", moves);
                return 0;
            }
        }
        unsigned short *next = malloc(16 * count * sizeof *next);
        for (size_t i = 0; i < 16 * count; i++) {
            unsigned cell = 1 << i % 16;
            next[i] = level[i / 16] ^ cell ^ cell << 4 ^ cell >> 4 ^ (cell & 0x7777) << 1 ^ (cell & 0xeeee) >> 1;
        }
        free(level);
        level = next;
    }
    puts("Impossible");
}
