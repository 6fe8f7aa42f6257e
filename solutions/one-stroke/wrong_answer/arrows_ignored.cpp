// Mistake: an arrow is taken as a plain line. That is enough for levels 1 and 2.
#include "../parts.h"

int main() {
    Figure figure = read_figure();
    for (Line &line : figure.lines) line.arrow = 0;
    print(solve(figure, possible_ends(figure)));
}
