n
repeat n - 1:
    u v

2 <= n <= 2*10^5
tree(n, u, v)
