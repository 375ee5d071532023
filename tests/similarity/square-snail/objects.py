class Snail:
    def __init__(self, size):
        self.size = size
        self.trail = {}
    def visit(self, cells):
        for cell in cells:
            self.trail.setdefault(cell, len(self.trail) + 1)
    def lap(self, near):
        far = self.size - near - 1
        span = range(near, far + 1)
        self.visit((k, near) for k in span)
        self.visit((far, k) for k in span)
        self.visit((k, far) for k in reversed(span))
        self.visit((near, k) for k in reversed(span))
    def __str__(self):
        return ",".join(str(self.trail[cell]) for cell in sorted(self.trail))
snail = Snail(int(input()))
for lap in range((snail.size + 1) // 2):
    snail.lap(lap)
print(f"[{snail}]")
