// The right steps of a solution, shared by the faulty ones so that each shows only its own mistake.
// accepted/blocking_flow.rs explains the method.
#pragma once

#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>

struct Line {
    int from, to, times, arrow;
};

struct Figure {
    int points;
    std::vector<Line> lines;
};

// The first and the last point of a stroke.
using Ends = std::pair<int, int>;
// Empty if there is none.
using Stroke = std::vector<int>;

// The passes along one line in one direction. `twin` is the place of the opposite arc.
struct Arc {
    int head, twin, passes, plain;
};

// The arcs that leave point p are those from first[p] up to first[p + 1].
struct Ways {
    std::vector<int> first;
    std::vector<Arc> arcs;
};

// Every number of the input is followed by one space or line break.
inline int read_number() {
    int number = 0;
    for (int digit; (digit = getchar_unlocked()) >= '0';) number = 10 * number + digit - '0';
    return number;
}

inline Figure read_figure() {
    Figure figure{read_number(), {}};
    figure.lines.resize(read_number());
    for (Line &line : figure.lines) line = {read_number(), read_number(), read_number(), read_number()};
    return figure;
}

inline void print(const Stroke &stroke) {
    if (stroke.empty()) std::puts("Impossible");
    for (int point : stroke) {
        char digits[8], *end = digits;
        for (; point; point /= 10) *end++ = '0' + point % 10;
        while (end != digits) putchar_unlocked(*--end);
        putchar_unlocked('\n');
    }
}

inline size_t count_steps(const Figure &figure) {
    size_t steps = 0;
    for (Line line : figure.lines) steps += line.times;
    return steps;
}

// The two odd points in both orders, or any point with a line if none is odd.
inline std::vector<Ends> possible_ends(const Figure &figure) {
    std::vector<int> degree(figure.points + 1), odd;
    for (Line line : figure.lines) degree[line.from] += line.times, degree[line.to] += line.times;
    for (int point = 1; point <= figure.points; point++) {
        if (degree[point] % 2) odd.push_back(point);
    }
    if (odd.empty()) return {{figure.lines[0].from, figure.lines[0].from}};
    if (odd.size() == 2) return {{odd[0], odd[1]}, {odd[1], odd[0]}};
    return {};
}

struct Balancer {
    Ways ways;
    std::vector<int> excess, untried;

    explicit Balancer(const Figure &figure) : excess(figure.points + 1), untried(figure.points + 1) {
        ways = {std::vector<int>(figure.points + 2), std::vector<Arc>(2 * figure.lines.size())};
        for (Line line : figure.lines) ways.first[line.from]++, ways.first[line.to]++;
        for (int point = 1; point <= figure.points + 1; point++) ways.first[point] += ways.first[point - 1];
        for (auto [from, to, times, arrow] : figure.lines) {
            int there = --ways.first[from], back = --ways.first[to], returning = arrow ? 0 : times / 2;
            ways.arcs[there] = {to, back, times - returning, !arrow};
            ways.arcs[back] = {from, there, returning, !arrow};
            excess[from] += times - 2 * returning, excess[to] -= times - 2 * returning;
        }
    }

    int push(int point, int most) {
        int done = std::clamp(-excess[point] / 2, 0, most), onward = std::exchange(untried[point], 0);
        excess[point] += 2 * done;
        for (; onward && done < most; onward -= done < most) {
            Arc &arc = ways.arcs[ways.first[point] + onward - 1], &twin = ways.arcs[arc.twin];
            if (!arc.plain || !arc.passes || !untried[arc.head]) continue;
            int turned = push(arc.head, std::min(arc.passes, most - done));
            int back = untried[arc.head] ? 0 : std::clamp(excess[arc.head] / 2, 0, twin.passes);
            excess[arc.head] -= 2 * back, excess[point] += 2 * back;
            arc.passes += back - turned, twin.passes -= back - turned;
            done += turned;
        }
        untried[point] = onward;
        return done;
    }

    // Returns whether it turned anything round.
    bool round() {
        bool found = false;
        for (size_t point = 1; point < excess.size(); point++) untried[point] = ways.first[point + 1] - ways.first[point];
        for (size_t point = 1; point < excess.size(); point++) {
            int turned = excess[point] > 1 ? push(point, excess[point] / 2) : 0;
            excess[point] -= 2 * turned;
            found |= turned > 0;
        }
        return found;
    }
};

// Every pass in a direction that suits a stroke with these ends. It has no arcs if the arrows cannot balance.
inline Ways direct(const Figure &figure, Ends ends) {
    Balancer balancer(figure);
    balancer.excess[ends.first]--, balancer.excess[ends.second]++;
    while (balancer.round()) {}
    for (int left : balancer.excess) {
        if (left) return {};
    }
    return std::move(balancer.ways);
}

// Uses up a pass that leaves `point`, and returns where it leads, or 0 if none is left. The search starts at the
// arc `next`, and moves it on.
inline int take_pass(Ways &ways, int point, int &next) {
    while (next < ways.first[point + 1] && !ways.arcs[next].passes) next++;
    if (next == ways.first[point + 1]) return 0;
    ways.arcs[next].passes--;
    return ways.arcs[next].head;
}

// Hierholzer's method: every pass that can be reached from `start`, once.
inline Stroke walk(Ways ways, int start) {
    std::vector<int> next = ways.first;
    Stroke open{start}, backwards;
    while (!open.empty()) {
        if (int onward = take_pass(ways, open.back(), next[open.back()])) {
            open.push_back(onward);
        } else {
            backwards.push_back(open.back());
            open.pop_back();
        }
    }
    return {backwards.rbegin(), backwards.rend()};
}

// A stroke with the first of `choices` that has one.
inline Stroke solve(const Figure &figure, const std::vector<Ends> &choices, Stroke (*follow)(Ways, int) = walk) {
    for (Ends ends : choices) {
        Ways ways = direct(figure, ends);
        if (ways.arcs.empty()) continue;
        Stroke stroke = follow(std::move(ways), ends.first);
        if (stroke.size() == count_steps(figure) + 1) return stroke;
    }
    return {};
}
