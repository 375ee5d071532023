// Mistake: keeps a copy of the whole route to every pose, which is quadratic in a long corridor.
#include <iostream>
#include <queue>
#include <vector>

struct Pose {
    long long row, column, facing;
};

const int DOWN[] = {0, 0, 0, 1, -1}, RIGHT[] = {0, 1, -1, 0, 0};
bool is_free[102][102];
std::vector<Pose> routes[102][102][5];

std::vector<Pose> &route(Pose pose) { return routes[pose.row][pose.column][pose.facing]; }

int main() {
    int rows, columns;
    std::cin >> rows >> columns;
    for (int row = 1; row <= rows; row++)
        for (int column = 1; column <= columns; column++) {
            int blocked;
            std::cin >> blocked;
            is_free[row][column] = !blocked;
        }
    Pose start, goal;
    std::cin >> start.row >> start.column >> start.facing >> goal.row >> goal.column >> goal.facing;

    std::queue<Pose> queue;
    route(start) = {start};
    for (queue.push(start); !queue.empty(); queue.pop()) {
        Pose at = queue.front(), ahead = at;
        auto visit = [&](Pose next) {
            if (!route(next).empty()) return;
            route(next).reserve(route(at).size() + 1);
            route(next) = route(at);
            route(next).push_back(next);
            queue.push(next);
        };
        for (int k = 1; k <= 3; k++) {
            ahead.row += DOWN[at.facing];
            ahead.column += RIGHT[at.facing];
            if (!is_free[ahead.row][ahead.column]) break;
            visit(ahead);
        }
        visit({at.row, at.column, at.facing <= 2 ? 3 : 1});
        visit({at.row, at.column, at.facing <= 2 ? 4 : 2});
    }
    std::cout << route(goal).size() - 1 << '\n';
}
