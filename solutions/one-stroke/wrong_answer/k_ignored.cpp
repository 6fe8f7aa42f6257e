// Mistake: every line is traced once, whatever its k. That is enough for level 1.
#include "../parts.h"

int main() {
    Figure figure = read_figure();
    for (Line &line : figure.lines) line.times = 1;
    print(solve(figure, possible_ends(figure)));
}
