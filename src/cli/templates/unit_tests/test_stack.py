import unittest

from stack import Stack


class TestStack(unittest.TestCase):
    def test_empty_stack_refuses_to_pop(self) -> None:
        with self.assertRaises(IndexError):
            Stack().pop()

    def test_length_follows_the_items(self) -> None:
        stack = Stack()
        stack.push(7)
        self.assertEqual(len(stack), 1)
        stack.pop()
        self.assertEqual(len(stack), 0)

    def test_items_come_back_in_reverse(self) -> None:
        stack = Stack()
        for item in range(100):
            stack.push(item)
        self.assertEqual([stack.pop() for _ in range(100)], list(range(99, -1, -1)))
