q
repeat q:
    one of:
        "push" x
        "pop"

1 <= q <= 10^5
1 <= x <= 10^9
so_far("pop") <= so_far("push")
