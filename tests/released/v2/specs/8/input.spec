n q
a[n]
repeat q:
    one of:
        "1" p x
        "2" l r

1 <= n, q <= 2*10^5
0 <= a, x <= 10^9
1 <= p <= n
1 <= l <= r <= n
