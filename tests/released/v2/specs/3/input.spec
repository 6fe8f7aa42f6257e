t
repeat t:
    n
    p[n]

1 <= t <= 10^4
1 <= n
sum(n) <= 2*10^5
permutation(p)

group small:
    n <= 8
