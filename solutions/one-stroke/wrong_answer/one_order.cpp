// Mistake: the stroke always starts at the lower odd point. Without arrows either would do.
#include "../parts.h"

int main() {
    Figure figure = read_figure();
    std::vector<Ends> choices = possible_ends(figure);
    if (choices.size() == 2) choices.pop_back();
    print(solve(figure, choices));
}
