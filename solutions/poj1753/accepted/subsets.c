// All 2^16 subsets of the moves: their order does not matter, and a repeated move cancels.
#include <stdio.h>

int main(void) {
    unsigned short board = 0;
    for (char piece; scanf(" %c", &piece) == 1;) board = board << 1 | (piece == 'b');

    int fewest = 17;
    for (unsigned cells = 0; cells < 1 << 16; cells++) {
        // The two masks keep a move from reaching round the end of a row.
        unsigned short end = board ^ cells ^ cells << 4 ^ cells >> 4 ^ (cells & 0x7777) << 1 ^ (cells & 0xeeee) >> 1;
        if ((end == 0 || end == 0xffff) && __builtin_popcount(cells) < fewest) fewest = __builtin_popcount(cells);
    }
    if (fewest > 16) puts("Impossible");
    else printf("%d\n", fewest);
}
