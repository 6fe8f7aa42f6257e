// Mistake: a plain line is traced only from u to v, as if it were an arrow.
#include "../parts.h"

int main() {
    Figure figure = read_figure();
    for (Line &line : figure.lines) line.arrow = 1;
    print(solve(figure, possible_ends(figure)));
}
