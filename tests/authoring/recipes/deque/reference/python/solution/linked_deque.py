class Node:
    def __init__(self, item):
        self.item = item
        self.before = self.after = self


class LinkedDeque:
    def __init__(self):
        self._ends, self._size = Node(None), 0

    def size(self):
        return self._size

    def add_first(self, item):
        self._link(Node(item), self._ends)

    def add_last(self, item):
        self._link(Node(item), self._ends.before)

    def remove_first(self):
        return self._unlink(self._ends.after)

    def remove_last(self):
        return self._unlink(self._ends.before)

    def _link(self, node, before):
        node.before, node.after = before, before.after
        node.after.before = before.after = node
        self._size += 1

    def _unlink(self, node):
        if not self._size:
            raise IndexError("the deque is empty")
        node.before.after = node.after
        node.after.before = node.before
        self._size -= 1
        return node.item

    def __iter__(self):
        at = self._ends
        while (at := at.after) is not self._ends:
            yield at.item
