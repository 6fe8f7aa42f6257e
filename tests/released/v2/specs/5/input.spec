n m
repeat m:
    u v w

1 <= n <= 10^5, m <= 2*10^5
0 <= u, v < n
1 <= w <= 10^9
connected(n, u, v), simple(u, v)
