// Mistake: parity and balance decide, with no test that the lines are all in one piece.
#include "../parts.h"

int main() {
    Figure figure = read_figure();
    Stroke stroke;
    for (Ends ends : possible_ends(figure)) {
        Ways ways = direct(figure, ends);
        if (!ways.arcs.empty()) stroke = walk(ways, ends.first);
    }
    print(stroke);
}
