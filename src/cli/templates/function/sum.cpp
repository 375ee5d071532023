#include <vector>

long long solution(std::vector<int> numbers) {
    long long sum = 0;
    for (int number : numbers) sum += number;
    return sum;
}
