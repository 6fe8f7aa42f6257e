// Mistake: only the all-white board counts as a goal, though all black is one too.
#include <cstdio>

int main() {
    int rows[4] = {};
    for (int cell = 0; cell < 16; cell++) {
        char piece;
        if (std::scanf(" %c", &piece) == 1 && piece == 'b') rows[cell / 4] |= 1 << cell % 4;
    }

    int fewest = 17;
    for (int first = 0; first < 16; first++) {
        int above = 0, moves = first, count = 0;
        for (int row : rows) {
            count += __builtin_popcount(moves);
            int black = (row ^ above ^ moves ^ moves << 1 ^ moves >> 1) & 15;
            above = moves;
            moves = black;
        }
        if (moves == 0 && count < fewest) fewest = count;
    }
    if (fewest > 16) std::puts("Impossible");
    else std::printf("%d\n", fewest);
}
