// Mistake: the search tries the moves in every order, so an impossible board costs 16! steps and not 2^16.
#include <stdio.h>

static int solves(unsigned short board, unsigned used, int moves) {
    if (moves == 0) return board == 0 || board == 0xffff;
    for (unsigned cell = 1; cell < 1 << 16; cell <<= 1) {
        unsigned turned = cell | cell << 4 | cell >> 4 | (cell & 0x7777) << 1 | (cell & 0xeeee) >> 1;
        if (!(used & cell) && solves(board ^ turned, used | cell, moves - 1)) return 1;
    }
    return 0;
}

int main(void) {
    unsigned short board = 0;
    for (char piece; scanf(" %c", &piece) == 1;) board = board << 1 | (piece == 'b');

    int moves = 0;
    while (moves <= 16 && !solves(board, 0, moves)) moves++;
    if (moves > 16) puts("Impossible");
    else printf("%d\n", moves);
}
