// Mistake: parity and balance decide, with no test that the lines are all in one piece.
#include "../parts.h"

int main() {
    Figure figure = read_figure();
    Stroke stroke;
    for (Ends ends : possible_ends(figure)) {
        std::vector<Pass> passes = direct(figure, ends);
        if (!passes.empty()) stroke = walk(ways_of(figure, passes), ends.first);
    }
    print(stroke);
}
