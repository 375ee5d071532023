#include <algorithm>
#include <iostream>
#include <tuple>
#include <vector>
using namespace std;
int n;
tuple<int, int> key(int id) {
    int r = id / n, c = id % n;
    int depth = min({r, c, n - 1 - r, n - 1 - c});
    return {depth, r >= c ? r + c : 4 * n - r - c};
}
int main() {
    cin >> n;
    vector<int> order, rank(n * n);
    while (order.size() < rank.size()) order.push_back(order.size());
    sort(order.begin(), order.end(), [](int a, int b) { return key(a) < key(b); });
    int seen = 0;
    for (int id : order) rank[id] = ++seen;
    for (int v : rank) cout << (v == 1 ? "[" : ",") << v;
    cout << "]" << endl;
}
