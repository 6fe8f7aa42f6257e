// POJ 1753 in microseconds, so that what is measured is the cost of judging: try each first row, and chase down.
#include <algorithm>
#include <iostream>
#include <string>

static int moves_to_clear(const int (&rows)[4], int first) {
    int moves = 0, above = 0, pressed = first;
    for (int row : rows) {
        moves += __builtin_popcount(pressed);
        int left_black = (row ^ above ^ pressed ^ (pressed << 1) ^ (pressed >> 1)) & 15;
        above = pressed;
        pressed = left_black;
    }
    return pressed == 0 ? moves : 99;
}

int main() {
    int black[4] = {}, white[4] = {}, best = 99;
    for (int row = 0; row < 4; row++) {
        std::string line;
        std::cin >> line;
        for (char piece : line) black[row] = 2 * black[row] + (piece == 'b');
        white[row] = black[row] ^ 15;
    }
    for (int first = 0; first < 16; first++)
        best = std::min({best, moves_to_clear(black, first), moves_to_clear(white, first)});
    std::cout << (best == 99 ? "Impossible" : std::to_string(best)) << '\n';
}
