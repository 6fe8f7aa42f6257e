// Each pass is an edge of its own. Depth-first trails of plain passes are turned round until every point
// balances, and Hierholzer's walk then follows the passes.
#include <cstdio>
#include <utility>
#include <vector>

struct Pass {
    int from, to, arrow;
};

std::vector<Pass> passes;
std::vector<std::vector<int>> touching;
// How much more often a point is left than entered.
std::vector<int> excess;

// Turns round trails that lead from a point with excess to a point that is short. The trails of one round share
// their place in each point's list, so a round takes linear time. Returns whether it found any.
bool turn_trails() {
    std::vector<unsigned> tried(touching.size());
    // The points on the trail, and the dead ends.
    std::vector<char> closed(touching.size());
    bool found = false;
    for (unsigned source = 1; source < touching.size(); source++) {
        std::vector<Pass *> trail;
        while (excess[source] > 1) {
            int point = trail.empty() ? source : trail.back()->to;
            closed[point] = true;
            if (excess[point] < -1) {
                for (Pass *pass : trail) {
                    closed[pass->from] = closed[pass->to] = false;
                    std::swap(pass->from, pass->to);
                }
                trail.clear();
                excess[source] -= 2;
                excess[point] += 2;
                found = true;
            } else if (tried[point] < touching[point].size()) {
                Pass &pass = passes[touching[point][tried[point]++]];
                if (!pass.arrow && pass.from == point && !closed[pass.to]) trail.push_back(&pass);
            } else if (trail.empty()) {
                break;
            } else {
                // The point stays closed for this round, so its excess goes back with the trail.
                for (int number : touching[point]) {
                    Pass &pass = passes[number];
                    if (excess[point] < 2 || pass.arrow || pass.to != trail.back()->from) continue;
                    excess[point] -= 2, excess[pass.to] += 2;
                    std::swap(pass.from, pass.to);
                }
                trail.pop_back();
            }
        }
    }
    return found;
}

// Prints a stroke from `start` to `end`, if there is one.
bool draw(int start, int end) {
    excess.assign(touching.size(), 0);
    for (Pass pass : passes) excess[pass.from]++, excess[pass.to]--;
    excess[start]--, excess[end]++;
    while (turn_trails()) {}
    for (int left : excess) {
        if (left) return false;
    }

    // Walking backwards from the end makes the points come off the stack in order.
    std::vector<std::vector<int>> entering(touching.size());
    for (Pass pass : passes) entering[pass.to].push_back(pass.from);
    std::vector<int> open{end}, stroke;
    while (!open.empty()) {
        std::vector<int> &ways = entering[open.back()];
        if (ways.empty()) {
            stroke.push_back(open.back());
            open.pop_back();
        } else {
            open.push_back(ways.back());
            ways.pop_back();
        }
    }
    // A walk that misses a pass has met only one piece of the figure.
    if (stroke.size() <= passes.size()) return false;
    for (int point : stroke) std::printf("%d\n", point);
    return true;
}

int main() {
    int points, lines;
    std::scanf("%d %d", &points, &lines);
    touching.resize(points + 1);
    for (int from, to, times, arrow; std::scanf("%d %d %d %d", &from, &to, &times, &arrow) != EOF;) {
        while (times--) {
            for (int point : {from, to}) touching[point].push_back(passes.size());
            passes.push_back({from, to, arrow});
            // Plain passes that start out to and fro leave little to turn.
            if (!arrow) std::swap(from, to);
        }
    }

    std::vector<int> ends;
    for (int point = 1; point <= points; point++) {
        if (touching[point].size() % 2) ends.push_back(point);
    }
    if (ends.empty()) ends.push_back(passes.front().from);
    if (!draw(ends.front(), ends.back()) && !draw(ends.back(), ends.front())) std::puts("Impossible");
}
