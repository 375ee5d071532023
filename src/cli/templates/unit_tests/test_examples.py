import unittest

from stack import Stack


class Examples(unittest.TestCase):
    def test_example(self) -> None:
        stack = Stack()
        stack.push(1)
        stack.push(2)
        self.assertEqual(stack.pop(), 2)
