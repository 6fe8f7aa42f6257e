n m
repeat m:
    u v k d

1 <= n <= 100,000
1 <= m <= 200,000
1 <= u, v <= n
1 <= k
sum(k) <= 10^6
0 <= d <= 1

group level1:
    k = 1, d = 0

group level2:
    d = 0

group level3:
    d <= 1
