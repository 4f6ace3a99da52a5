class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        if not self.items:
            raise RuntimeError("empty")
        return self.items.pop()

    def size(self):
        return len(self.items)

    def copy(self):
        other = Stack()
        other.items = list(self.items)
        return other
