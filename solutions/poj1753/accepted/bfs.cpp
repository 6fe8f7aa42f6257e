// Breadth-first search over boards as bitmasks, with a table of the boards already seen.
#include <cstdio>

// Moves have rank 12, so a board leads to 2^12 boards.
unsigned short queue[4096];
bool seen[65536];

int main() {
    int start = 0;
    for (char piece; std::scanf(" %c", &piece) != EOF;) start = start * 2 + (piece == 'b');

    unsigned short *head = queue, *tail = queue;
    *tail++ = start;
    seen[start] = true;
    for (int moves = 0; head != tail; moves++) {
        for (unsigned short *last = tail; head != last; head++) {
            if (*head == 0 || *head == 0xffff) {
                std::printf("%d\n", moves);
                return 0;
            }
            for (unsigned short cell = 1; cell; cell *= 2) {
                // The two masks keep a move from reaching round the end of a row.
                unsigned short next = *head ^ cell ^ cell << 4 ^ cell >> 4 ^ (cell & 0x7777) << 1 ^ (cell & 0xeeee) >> 1;
                if (seen[next]) continue;
                seen[next] = true;
                *tail++ = next;
            }
        }
    }
    std::puts("Impossible");
}
